import { readLines, send } from "../api.js";
import { element, fill } from "../dom.js";
import { resultCaption } from "../results/list.js";
import { verdict } from "../results/reasons.js";
import { action, badge, card, empty, failure, row } from "../widgets.js";

const SHOWN = 6;
const REPAINT_MILLISECONDS = 400;
const RECONNECT_MILLISECONDS = 3_000;

/**
 * The latest results as they are judged. It repaints at its own pace, however fast they come.
 * @param {AbortSignal} signal ends the feed
 */
export function liveFeed(signal) {
  const state = element("span", { role: "status" }, badge("Connecting…", "plain"));
  const list = element("div", { class: "entries" }, empty("Results appear here as they are judged."));
  /** @type {string[]} */
  let latest = [];
  let fresh = false;
  let paused = false;

  const pause = action("Pause", () => {
    paused = !paused;
    pause.textContent = paused ? "Resume" : "Pause";
  });
  const paint = async () => {
    let wait = REPAINT_MILLISECONDS;
    if (fresh && !paused) {
      fresh = false;
      const results = latest.map((data) => JSON.parse(data));
      try {
        const captions = await Promise.all(results.map((result) => resultCaption(result, false)));
        if (!paused) {
          fill(
            list,
            results.map((result, index) => element("div", { class: "line" }, captions[index], verdict(result))),
          );
        }
        fresh ||= paused;
      } catch (error) {
        fill(list, failure(error));
        wait = RECONNECT_MILLISECONDS;
        fresh = true;
      }
    }
    if (!signal.aborted) {
      setTimeout(paint, wait);
    }
  };
  paint();

  follow(
    signal,
    (connected) => fill(state, connected ? badge("Connected", "good") : badge("Reconnecting…", "bad")),
    (data) => {
      latest = [data, ...latest.slice(0, SHOWN - 1)];
      fresh = true;
    },
  );
  return card("Live", element("div", { class: "corner" }, row(state, pause)), list);
}

/**
 * Reads the server-sent events with fetch, since EventSource cannot send a token.
 * @param {AbortSignal} signal
 * @param {(connected: boolean) => void} report
 * @param {(data: string) => void} take
 */
async function follow(signal, report, take) {
  while (!signal.aborted) {
    let type = "";
    try {
      const response = await send("v1/events/stream", { signal });
      report(true);
      await readLines(response, (line) => {
        if (line === "" || line.startsWith("event:")) {
          type = line.slice("event:".length).trim();
        } else if (type === "result" && line.startsWith("data:")) {
          take(line.slice("data:".length));
        }
      });
    } catch {
      // Whatever ended the stream, the answer is to say so and connect again.
    }
    report(false);
    await new Promise((resolve) => setTimeout(resolve, RECONNECT_MILLISECONDS));
  }
}
