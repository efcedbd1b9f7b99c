// The view of one batch.

import { Actions } from "./actions.js";
import * as api from "./api.js";
import { Cases } from "./cases.js";
import { fill, h, refresh } from "./dom.js";
import { ago, count, duration, percent, plural } from "./format.js";
import { Notice, warning } from "./notice.js";
import { poll } from "./poll.js";
import { batchRate, holdups, noneCanWork, progressBar, stalled, stateBadges, timeLeft } from "./progress.js";
import { empty, figure, loading } from "./widgets.js";
import { reason, remark } from "./wording.js";

/** @import { Standing } from "./progress.js" */
/** @import { Batch, Settings } from "./types.js" */

/** @param {Standing} batch */
function heading(batch) {
  const moves = batch.max_moves ? `up to ${plural(batch.max_moves, "move")}` : "any number of moves";
  const time = batch.timeout_seconds ? `${duration(batch.timeout_seconds)} a board` : "no time limit";
  return [
    h("div", { class: "row" }, h("h1", {}, batch.name || `Batch ${batch.id}`), ...stateBadges(batch)),
    h("p", { class: "hint" }, h("code", {}, batch.id), ` · submitted ${ago(batch.created)} · ${moves} · ${time}`),
  ];
}

/** @param {Standing} batch */
function figures(batch) {
  const { finished, memo_hits, total, created, ended } = batch;
  const whole = !!batch.files;
  const share = (/** @type {number} */ part) => (whole ? `${percent(part, total)} of ${plural(total, "case")}` : `of ${plural(total, "case")} read so far`);
  const pace = stalled(batch) ? "it is waiting" : "lately";
  return h("dl", { class: "figures" },
    figure("Finished", count(finished), share(finished)),
    figure("Rate", batchRate(batch), ended ? "from submission to end" : pace),
    figure("Memo hits", count(memo_hits), share(memo_hits)),
    ended
      ? figure("Took", duration((Date.parse(ended) - Date.parse(created)) / 1000), `ended ${ago(ended)}`)
      : figure("Time left", timeLeft(batch), whole ? `${count(total - finished)} to go` : "the file is still being read"));
}

/** @param {Batch} batch */
function warnings({ id, invalid, failures = [], files = [], warnings = [] }) {
  const seeCases = (/** @type {string} */ status, /** @type {string} */ key) => h("a", { href: `#/batches/${id}?status=${status}`, "data-key": key }, "See which");
  // The warnings tell of missing boards too, but not every stored batch has them.
  const lacking = warnings.length > 0 ? [] : files.filter(({ missing }) => missing > 0);
  return [
    invalid > 0 && warning(`${plural(invalid, "case")} could not be read as a board. `, seeCases("invalid", "invalid"), ", and fix the file."),
    ...failures.map((failure) =>
      warning(`Gave up on ${plural(failure.cases, "case")}: ${reason(failure.reason)}. `, seeCases("gave-up", failure.reason), ", or press Retry.")),
    ...lacking.map(({ name, missing }) => warning(`The count in ${name} promises ${plural(missing, "board")} more than it holds. Check that the file is whole.`)),
    warnings.length > 0 && warning(h("strong", {}, "Noticed while reading"), ...warnings.map((text) => h("p", {}, remark(text)))),
  ];
}

/**
 * @param {string} id
 * @param {URLSearchParams} query says which cases to show
 * @param {Settings} settings
 * @param {AbortSignal} signal
 */
export function batchView(id, query, settings, signal) {
  const notice = new Notice();
  const title = h("div", { id: "title" });
  const summary = h("div", { id: "summary", class: "stack live" }, loading());
  const actions = new Actions(settings, () => reload());
  const view = h("div", { class: "stack" },
    h("a", { class: "crumb", href: "#/batches" }, "← All batches"),
    h("div", { class: "row spread" }, title, actions.element), notice.element, actions.notice.element, summary);
  /** @type {Cases | undefined} */
  let cases;

  /** @param {AbortSignal} run */
  async function load(run) {
    const batch = await api.batch(id, run);
    const cluster = batch.state === "running" && settings.mode === "cluster" && (await api.status(run));
    const noWorkers = cluster && noneCanWork(cluster.workers);
    const standing = { ...batch, noWorkers, missing: batch.files?.reduce((sum, file) => sum + file.missing, 0) ?? 0 };
    refresh(title, ...heading(standing));
    refresh(summary, progressBar(standing), ...(cluster ? holdups(cluster, true) : []), ...warnings(batch), figures(standing));
    actions.update(batch);
    if (!cases) {
      cases = new Cases(batch, query, signal);
      view.append(cases.element);
    }
    cases.update(batch);
    return batch.ended ? 3000 : 700;
  }

  const reload = poll(signal, (run) => load(run).catch((error) => {
    if (!(error instanceof api.APIError && error.status === 404)) throw error;
    fill(view, empty("There is no such batch", "It may have been deleted. ", h("a", { href: "#/batches" }, "See all batches"), "."));
    return 60_000;
  }), notice);
  return view;
}
