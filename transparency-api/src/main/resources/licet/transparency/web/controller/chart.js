import { json, withQuery } from "../api.js";
import { element } from "../dom.js";
import { count, formatNumber, TIME_ZONE } from "../format.js";
import { dataTable, disclosure } from "../widgets.js";

/** @import { Bucket } from "../types.js" */
/** @typedef {{ interval: string, buckets: Bucket[] }} Series */

const MOST_DATES = 8;

/**
 * For each interval: how its start is written, and the finer one to use where the events fill only a few.
 * @type {Record<string, { format: Intl.DateTimeFormatOptions, finer?: string, few: number }>}
 */
const INTERVALS = {
  year: { format: { year: "numeric" }, finer: "month", few: 4 },
  month: { format: { year: "numeric", month: "short" }, finer: "day", few: 2 },
  day: { format: { month: "short", day: "numeric" }, finer: "hour", few: 3 },
  hour: { format: { weekday: "short", hour: "numeric", minute: "2-digit" }, finer: "minute", few: 2 },
  minute: { format: { hour: "numeric", minute: "2-digit" }, few: 0 },
};

/**
 * The counts from the first event to the last, in the browser's time zone.
 * @param {Record<string, string>} filter
 * @param {string} interval the coarsest to use
 * @returns {Promise<Series>}
 */
export async function loadSeries(filter, interval) {
  /** @type {{ series: Bucket[] }} */
  const { series } = await json(withQuery("v1/stats", filter, { interval, timeZone: TIME_ZONE }));
  /** @param {Bucket} bucket */
  const used = (bucket) => bucket.events > 0;
  const last = series.findLastIndex(used);
  const buckets = series.slice(series.findIndex(used), last + 1);
  const { finer, few } = INTERVALS[interval];
  if (!finer || buckets.length === 0 || buckets.length > few) {
    return { interval, buckets };
  }
  const from = new Date(Math.max(buckets[0].start, Date.parse(filter.from) || -Infinity)).toISOString();
  const to = series[last + 1] ? new Date(series[last + 1].start).toISOString() : (filter.to ?? "");
  return loadSeries({ ...filter, from, to }, finer);
}

/**
 * Stacked bars, and the same figures as a table for those who cannot see or point at them.
 * @param {Series} series
 */
export function chart({ interval, buckets }) {
  const dates = new Intl.DateTimeFormat(undefined, INTERVALS[interval].format);
  const top = ceiling(Math.max(...buckets.map(({ events }) => events)));
  /** @type {(tone: string, events: number) => HTMLElement | false} */
  const piece = (tone, events) => {
    const node = element("span", { class: tone });
    node.style.height = `${(100 * events) / top}%`;
    return events > 0 && node;
  };
  const bars = buckets.map(({ start, passed, failed }) =>
    element(
      "div",
      { title: `${dates.format(start)}: ${formatNumber(passed)} compliant, ${count(failed, "violation")}` },
      piece("passed", passed),
      piece("failed", failed),
    ),
  );
  const step = Math.ceil(buckets.length / MOST_DATES);
  const ticks = buckets.flatMap(({ start }, index) => {
    const tick = element("span", {}, dates.format(start));
    tick.style.left = `${(100 * (index + 0.5)) / buckets.length}%`;
    return index % step === Math.floor(step / 2) ? [tick] : [];
  });
  return [
    element(
      "p",
      { class: "legend corner" },
      element("span", { class: "passed" }, "Compliant"),
      element("span", { class: "failed" }, "Violations"),
    ),
    element(
      "div",
      { class: "chart", role: "img", "aria-label": `Events by ${interval}. The figures follow as a table.` },
      element(
        "div",
        { class: "scale" },
        [top, top / 2, 0].map((mark) => element("span", {}, formatNumber(mark))),
      ),
      element("div", { class: "bars" }, bars),
      element("div", { class: "dates" }, ticks),
    ),
    disclosure([element("small", {}, `Events by ${interval}, as a table`)], () => table(buckets, dates)),
  ];
}

/** @param {number} most which is rounded up to a number whose half is whole */
function ceiling(most) {
  const step = Math.max(2, 2 * 10 ** Math.floor(Math.log10(most / 3)));
  return Math.ceil(most / step) * step;
}

/**
 * @param {Bucket[]} buckets
 * @param {Intl.DateTimeFormat} dates
 */
function table(buckets, dates) {
  return dataTable(
    ["From", "Compliant", "Violations"],
    buckets.map(({ start, passed, failed }) => [dates.format(start), formatNumber(passed), formatNumber(failed)]),
  );
}
