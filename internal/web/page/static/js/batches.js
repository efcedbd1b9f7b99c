// The Batches view: a place to drop files, and the list of what was submitted.

import * as api from "./api.js";
import { h, refresh } from "./dom.js";
import { ago, count, percent } from "./format.js";
import { batchRate, holdups, noneCanWork, progressBar, stateBadges, timeLeft } from "./progress.js";
import { need } from "./redraw.js";
import { Uploader } from "./uploader.js";
import { uploads } from "./uploads.js";
import { empty, loading, table, trouble } from "./widgets.js";

/** @import { Standing } from "./progress.js" */
/** @import { Settings, View } from "./types.js" */

/** @param {Standing} batch */
function batchRow(batch) {
  const href = `#/batches/${batch.id}`;
  const row = h("tr", { class: "opens", "data-key": `row ${batch.id}` },
    h("td", { class: "wraps" }, h("a", { href, "data-key": batch.id }, batch.name || batch.id)),
    h("td", {}, h("div", { class: "row tight" }, ...stateBadges(batch))),
    h("td", { class: "progress" }, progressBar(batch)),
    h("td", { class: "number optional" }, count(batch.total)),
    h("td", { class: "number optional" }, batch.state === "loading" || batch.kind !== "solve" ? "–" : percent(batch.memo_hits, batch.total)),
    h("td", { class: "number optional" }, batchRate(batch)),
    h("td", { class: "number optional" }, timeLeft(batch)),
    h("td", { class: "number optional muted" }, ago(batch.created)));
  row.onclick = ({ target }) => {
    if (!(target instanceof HTMLAnchorElement)) location.assign(href);
  };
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
 * The list of batches, and the uploads whose batches were stored before it was asked for, and are not in it.
 * @param {AbortSignal} signal
 */
async function loadList(signal) {
  const stored = uploads.all.filter(({ batch }) => batch);
  const status = await api.status(signal);
  const ids = new Set(status.batches.map(({ id }) => id));
  return { ...status, deleted: stored.filter(({ batch }) => batch && !ids.has(batch.id)) };
}

/**
 * @param {Settings} settings
 * @param {AbortSignal} signal
 * @returns {View}
 */
export function batchesView(settings, signal) {
  const uploader = new Uploader(settings, signal);
  const list = h("section", { id: "batches", class: "card stack live", "aria-label": "Batches" });

  function draw() {
    const { value, fault } = need(["batches"], loadList, () => 1000);
    uploader.draw(uploads.all.filter((upload) => !upload.batch || (value && !value.deleted.includes(upload))), value?.batches ?? []);
    const failed = trouble("bring this up to date", fault);
    if (!value) return refresh(list, failed ?? loading());
    const { batches, workers, missing } = value;
    const heldUp = !!fault || noneCanWork(workers);
    refresh(list, failed,
      ...holdups(value, batches.some(({ state }) => state === "running")),
      batchTable(batches.map((batch) => ({ ...batch, heldUp, missing: missing?.[batch.id] ?? 0 }))));
  }
  return { title: "Batches", element: h("div", { class: "stack" }, h("h1", {}, "Batches"), uploader.element, list), draw };
}
