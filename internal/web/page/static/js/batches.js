// The Batches view: a place to drop files, and the list of what was submitted.

import * as api from "./api.js";
import { h, refresh } from "./dom.js";
import { ago, count, percent, rate } from "./format.js";
import { poll } from "./poll.js";
import { noWorkers, progressBar, timeLeft } from "./progress.js";
import { uploader } from "./upload.js";
import { badge, empty, notice, table } from "./widgets.js";

/** @import { Batch, Settings } from "./types.js" */

/** @param {Batch} batch */
function batchRow(batch) {
  const link = h("a", { href: `#/batches/${batch.id}`, "data-key": batch.id }, batch.name || batch.id);
  const row = h("tr", { class: "opens" },
    h("td", { class: "wraps" }, link),
    h("td", {}, badge(batch.state)),
    h("td", { class: "progress" }, progressBar(batch)),
    h("td", { class: "number optional" }, count(batch.total)),
    h("td", { class: "number optional" }, percent(batch.memo_hits, batch.total)),
    h("td", { class: "number optional" }, rate(batch.rate)),
    h("td", { class: "number optional" }, timeLeft(batch)),
    h("td", { class: "number optional muted" }, ago(batch.created)));
  row.addEventListener("click", (event) => event.target === link || link.click());
  return row;
}

/** @param {Batch[]} batches */
function batchTable(batches) {
  if (batches.length === 0) return empty("No batches yet", "A batch is one file of boards. It goes on after you close this page, and after the server restarts.");
  return table([
    h("th", {}, "Name"), h("th", {}, "State"), h("th", {}, "Progress"),
    ...["Cases", "Memo hits", "Rate", "Time left", "Submitted"].map((heading) => h("th", { class: "number optional" }, heading)),
  ], batches.map(batchRow));
}

/**
 * @param {Settings} settings
 * @param {AbortSignal} signal
 */
export function batchesView(settings, signal) {
  const fault = notice();
  const list = h("section", { id: "batches", class: "card stack", "aria-label": "Batches" }, h("p", { class: "muted" }, "Loading…"));
  poll(signal, fault, async (signal) => {
    const { batches, workers } = await api.status(signal);
    // A row that is replaced between the press and the release gets no click.
    if (list.matches(":active")) return 200;
    refresh(list, workers.length === 0 && batches.some(({ state }) => state === "running") && noWorkers(), batchTable(batches));
    return 1000;
  });
  return h("div", { class: "stack" }, h("h1", {}, "Batches"), fault, uploader(settings, signal), list);
}
