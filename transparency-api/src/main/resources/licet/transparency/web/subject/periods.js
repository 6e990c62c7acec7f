import { field, select } from "../forms.js";

const DAY = 86_400_000;

const PERIODS = [
  ["30", "Last 30 days"],
  ["7", "Last 7 days"],
  ["365", "Last 12 months"],
  ["all", "All time"],
];

/**
 * A choice of period, and the filter that it stands for.
 * @param {string} chosen a number of days, or "all"
 */
export function periodField(chosen) {
  const list = select("period", PERIODS, PERIODS.some(([days]) => days === chosen) ? chosen : "all");
  const filter = () => ({
    from: list.value === "all" ? "" : new Date(Date.now() - Number(list.value) * DAY).toISOString(),
  });
  return { node: field("Period", list), list, filter };
}
