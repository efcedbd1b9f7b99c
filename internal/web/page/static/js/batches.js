// The Batches view: a place to drop files, and the list of what was submitted.

import * as api from "./api.js";
import { h, refresh } from "./dom.js";
import { ago, count, percent } from "./format.js";
import { Notice } from "./notice.js";
import { poll } from "./poll.js";
import { batchRate, holdups, noneCanWork, progressBar, stateBadges, timeLeft } from "./progress.js";
import { uploader } from "./uploader.js";
import { empty, loading, table } from "./widgets.js";

/** @import { Standing } from "./progress.js" */
/** @import { Settings } from "./types.js" */

/** @param {Standing} batch */
function batchRow(batch) {
  const link = h("a", { href: `#/batches/${batch.id}`, "data-key": batch.id }, batch.name || batch.id);
  const row = h("tr", { class: "opens" },
    h("td", { class: "wraps" }, link),
    h("td", {}, h("div", { class: "row tight" }, ...stateBadges(batch))),
    h("td", { class: "progress" }, progressBar(batch)),
    h("td", { class: "number optional" }, count(batch.total)),
    h("td", { class: "number optional" }, batch.state === "loading" ? "–" : percent(batch.memo_hits, batch.total)),
    h("td", { class: "number optional" }, batchRate(batch)),
    h("td", { class: "number optional" }, timeLeft(batch)),
    h("td", { class: "number optional muted" }, ago(batch.created)));
  row.addEventListener("click", ({ target }) => target instanceof HTMLAnchorElement || link.click());
  return row;
}

/** @param {Standing[]} batches */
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
  const notice = new Notice();
  const list = h("section", { id: "batches", class: "card stack live", "aria-label": "Batches" }, loading());
  poll(signal, async (signal) => {
    const status = await api.status(signal);
    const { batches, workers, missing } = status;
    // A row that is replaced between the press and the release gets no click.
    if (list.matches(":active")) return 200;
    const noWorkers = noneCanWork(workers);
    refresh(list,
      ...holdups(status, batches.some(({ state }) => state === "running")),
      batchTable(batches.map((batch) => ({ ...batch, noWorkers, missing: missing?.[batch.id] ?? 0 }))));
    return 1000;
  }, notice);
  return h("div", { class: "stack" }, h("h1", {}, "Batches"), notice.element, ...uploader(settings, signal), list);
}
