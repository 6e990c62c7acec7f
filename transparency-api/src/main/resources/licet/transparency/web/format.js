/** @import { Time } from "./types.js" */

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

/** @param {Time} time */
export function formatTime(time) {
  return TIME.format(new Date(time));
}

/** @param {number} number */
export function formatNumber(number) {
  return number.toLocaleString();
}

/**
 * @param {number} number
 * @param {string} one
 * @param {string} [many]
 */
export function count(number, one, many = `${one}s`) {
  return `${formatNumber(number)} ${number === 1 ? one : many}`;
}

/**
 * Rounds down, so that 100% means that nothing failed.
 * @param {number | null} percent
 */
export function formatPercent(percent) {
  return percent === null ? "–" : `${formatNumber(Math.floor(percent * 10) / 10)}%`;
}

/** @param {string} text */
export function capitalise(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
