// The view of one batch.

import { Actions } from "./actions.js";
import * as api from "./api.js";
import { Cases } from "./cases.js";
import { fill, h, refresh } from "./dom.js";
import { ago, count, duration, percent, plural, rate } from "./format.js";
import { poll } from "./poll.js";
import { noWorkers, progressBar, timeLeft } from "./progress.js";
import { badge, empty, figure, notice } from "./widgets.js";

/** @import { Batch, Settings } from "./types.js" */

/** @param {Batch} batch */
function heading(batch) {
  const moves = batch.max_moves ? `up to ${plural(batch.max_moves, "move")}` : "any number of moves";
  const time = batch.timeout_seconds ? `${duration(batch.timeout_seconds)} a board` : "no time limit";
  return [
    h("div", { class: "row" }, h("h1", {}, batch.name || `Batch ${batch.id}`), badge(batch.state)),
    h("p", { class: "hint" }, h("code", {}, batch.id), ` · submitted ${ago(batch.created)} · ${moves} · ${time}`),
  ];
}

/** @param {Batch} batch */
const figures = (batch) =>
  h("dl", { class: "figures" },
    figure("Finished", count(batch.finished), `${percent(batch.finished, batch.total)} of ${plural(batch.total, "case")}`),
    figure("Rate", rate(batch.rate), batch.ended ? "overall" : "lately"),
    figure("Memo hits", count(batch.memo_hits), `${percent(batch.memo_hits, batch.total)} of all cases`),
    batch.ended
      ? figure("Took", duration((Date.parse(batch.ended) - Date.parse(batch.created)) / 1000), `ended ${ago(batch.ended)}`)
      : figure("Time left", timeLeft(batch), `${count(batch.total - batch.finished)} to go`));

/** @param {Batch} batch */
function warnings({ failures = [], files = [] }) {
  return [
    ...failures.map(({ cases, reason }) => `Gave up on ${plural(cases, "case")}: ${reason}.`),
    ...files.flatMap(({ name, missing }) => (missing ? [`The count in ${name} promises ${plural(missing, "board")} more than it holds.`] : [])),
  ].map((text) => h("p", { class: "notice gentle" }, text));
}

/**
 * @param {string} id
 * @param {Settings} settings
 * @param {AbortSignal} signal
 */
export function batchView(id, settings, signal) {
  const fault = notice();
  const actionFault = notice();
  const title = h("div", { id: "title" });
  const summary = h("div", { id: "summary", class: "stack" });
  const actions = new Actions(settings, actionFault, () => reload());
  const view = h("div", { class: "stack" },
    h("a", { class: "crumb", href: "#/batches" }, "← All batches"),
    h("div", { class: "row spread" }, title, actions.element), fault, actionFault, summary);
  /** @type {Cases | undefined} */
  let cases;

  /** @param {AbortSignal} run */
  async function load(run) {
    const batch = await api.batch(id, run);
    const idle = batch.state === "running" && settings.mode === "cluster" && (await api.status(run)).workers.length === 0;
    refresh(title, ...heading(batch));
    refresh(summary, progressBar(batch), idle && noWorkers(), ...warnings(batch), figures(batch));
    actions.update(batch);
    if (cases) cases.update(batch);
    else view.append((cases = new Cases(batch, signal)).element);
    return batch.ended ? 3000 : 700;
  }

  const reload = poll(signal, fault, (run) => load(run).catch((error) => {
    if (!(error instanceof api.APIError && error.status === 404)) throw error;
    fill(view, empty("There is no such batch", "It may have been deleted. ", h("a", { href: "#/batches" }, "See all batches"), "."));
    return 60_000;
  }));
  return view;
}
