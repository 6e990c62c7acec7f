import { element } from "../dom.js";
import { capitalise, count, formatTime } from "../format.js";
import { pagedList } from "../paging.js";
import { caption, card, disclosure, facts, heading } from "../widgets.js";

/**
 * @typedef {{ reason: string, rejectedAt: number, topic: string, partition: number, offset: number, size: number,
 *   key: string | null, value: string | null }} Rejection
 */

export function refused() {
  return [
    heading("Refused records", "Records on Kafka that could not be used. Over HTTP, the sender is told instead."),
    card("Newest first", pagedList("v1/rejected", {}, entry, "No record has been refused.")),
  ];
}

/** @param {Rejection} record */
function entry(record) {
  return disclosure([caption(capitalise(record.reason), record.topic, formatTime(record.rejectedAt))], () => [
    facts([
      ["Position", `Partition ${record.partition}, offset ${record.offset}`],
      ["Key", record.key],
      ["Size", count(record.size, "byte")],
    ]),
    record.value && element("pre", {}, record.value),
  ]);
}
