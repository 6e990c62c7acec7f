import { json, withQuery } from "./api.js";
import { element } from "./dom.js";
import { formatNumber } from "./format.js";
import { t } from "./language.js";
import { action, empty, note, region, row } from "./widgets.js";

/**
 * A list that grows by a page at a time.
 * @template Item
 * @param {string} path of a route that answers with items, a total and a cursor
 * @param {URLSearchParams | Record<string, string>} filter
 * @param {(item: Item) => HTMLElement | Promise<HTMLElement>} entry
 * @param {string} none what to say if there are no items
 */
export function pagedList(path, filter, entry, none) {
  return region(async () => {
    const list = element("div", { class: "entries" });
    const progress = note();
    const more = action(t("Show more"), async () => {
      const first = await addPage();
      (first?.querySelector("summary") ?? first)?.focus();
    });
    let cursor = "";
    const addPage = async () => {
      /** @type {{ items: Item[], total: number, next: string | null }} */
      const page = await json(withQuery(path, filter, { limit: "25", cursor }));
      const entries = await Promise.all(page.items.map(entry));
      list.append(...entries);
      cursor = page.next ?? "";
      more.hidden = page.next === null;
      progress.textContent = t("Showing {0} of {1}", formatNumber(list.childElementCount), formatNumber(page.total));
      return entries.at(0);
    };
    return (await addPage()) ? [list, row(progress, more)] : empty(none);
  });
}
