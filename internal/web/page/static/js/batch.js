// The view of one batch.

import { Actions } from "./actions.js";
import * as api from "./api.js";
import { Cases } from "./cases.js";
import { h, refresh, region } from "./dom.js";
import { ago, count, duration, percent, plural } from "./format.js";
import { batchRate, holdups, nameInUse, noneCanWork, progressBar, stalled, stateBadges, timeLeft } from "./progress.js";
import { need } from "./redraw.js";
import { empty, figure, loading, trouble, warning } from "./widgets.js";
import { explain, forMemory, moreMemory, reason, remark } from "./wording.js";

/** @import { Standing } from "./progress.js" */
/** @import { Remote } from "./redraw.js" */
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
    batch.kind === "generate"
      ? figure("Made", count(finished - batch.gave_up), `of ${plural(total, "board")}`)
      : figure("Finished", count(finished), share(finished)),
    figure("Rate", batchRate(batch), ended ? "from submission to end" : pace),
    batch.kind === "solve" && figure("Memo hits", count(memo_hits), share(memo_hits)),
    ended
      ? figure("Took", duration((Date.parse(ended) - Date.parse(created)) / 1000), `ended ${ago(ended)}`)
      : figure("Time left", timeLeft(batch), whole ? `${count(total - finished)} to go` : "the file is still being read"));
}

/** @param {string} why some cases were given up */
const remedy = (why) => (forMemory(why)
  ? `More time will not help: send them with a lower move limit, or ${moreMemory(why)}, and retry.`
  : "Press Retry to search again.");

/** @param {Batch} batch */
function warnings({ id, kind, invalid, failures = [], files = [], warnings = [] }) {
  const seeCases = (/** @type {string} */ status, /** @type {string} */ key) =>
    kind === "solve" && h("a", { href: `#/batches/${id}?status=${status}`, "data-key": key }, "See which");
  // The warnings tell of missing boards too, but not every stored batch has them.
  const lacking = warnings.length > 0 ? [] : files.filter(({ missing }) => missing > 0);
  return [
    invalid > 0 && warning(`${plural(invalid, "case")} could not be read as a board, so the file needs fixing. `, seeCases("invalid", "invalid")),
    ...failures.map(({ cases, reason: why }) => (kind === "generate"
      ? warning(`The set is short: ${reason(why)}.`)
      : warning(`Gave up on ${plural(cases, "case")}: ${reason(why)}. ${remedy(why)} `, seeCases("gave-up", why)))),
    ...lacking.map(({ name, missing }) => warning(`The count in ${name} promises ${plural(missing, "board")} more than it holds. Check that the file is whole.`)),
    warnings.length > 0 && warning(h("strong", {}, "Noticed while reading"), ...warnings.map((text) => h("p", {}, remark(text)))),
  ];
}

/**
 * What takes the place of a batch that cannot be shown.
 * @param {Remote<Batch>} asked
 */
function absence({ value, fault }) {
  const seeAll = h("a", { href: "#/batches" }, "See all batches");
  // The server deletes such a batch within moments.
  if (value && !value.files && (value.state === "cancelled" || fault?.status === 404)) {
    return empty("The batch was not stored", "It was stopped before its file was read to the end, so none of it is kept. ", seeAll, ".");
  }
  if (fault?.status === 404) return empty("There is no such batch", "It may have been deleted. ", seeAll, ".");
  if (value) return undefined;
  return fault ? empty("The batch cannot be shown", `${explain(fault)} `, seeAll, ".") : loading();
}

export class BatchView {
  #address;
  #settings;
  #actions;
  #cases = new Cases();
  /** @type {Remote<Batch> | undefined} */
  #asked;

  #absence = region();
  #heading = h("div", { id: "title" });
  #summary = h("div", { id: "summary", class: "stack live" });
  #body;

  /**
   * @param {string} idOrName
   * @param {Settings} settings
   */
  constructor(idOrName, settings) {
    this.title = `Batch ${idOrName}`;
    this.#address = idOrName;
    this.#settings = settings;
    this.#actions = new Actions(settings, () => this.#asked?.start());
    this.#body = h("div", { class: "stack" },
      h("div", { class: "row spread" }, this.#heading, this.#actions.element), this.#actions.notice, this.#summary, this.#cases.element);
    this.element = h("div", { class: "stack" }, h("a", { class: "crumb", href: "#/batches" }, "← All batches"), this.#absence, this.#body);
  }

  draw() {
    // A name is looked up once, since another batch may take it too.
    this.#asked = need(["batch", this.#address],
      (signal, /** @type {Batch | undefined} */ last) => api.batch(last?.id ?? this.#address, signal), ({ ended }) => (ended ? 3000 : 700));
    const { value: batch, error, fault } = this.#asked;
    const absent = absence(this.#asked);
    refresh(this.#absence, absent);
    this.#body.hidden = !!absent;
    if (absent || !batch) return;

    const onWorkers = batch.state === "running" && this.#settings.mode === "cluster";
    const all = need(["all batches", String(onWorkers)], api.status, () => (onWorkers ? 1000 : 10_000)).value;
    const cluster = onWorkers ? all : undefined;
    const heldUp = !!error || (!!cluster && noneCanWork(cluster.workers));
    const standing = { ...batch, heldUp, missing: batch.files?.reduce((sum, file) => sum + file.missing, 0) ?? 0 };
    const hasCases = batch.kind === "solve";
    refresh(this.#heading, ...heading(standing), nameInUse(batch, all?.batches ?? []));
    refresh(this.#summary,
      progressBar(standing), trouble("bring this up to date", fault), ...(cluster ? holdups(cluster, true) : []), ...warnings(batch), figures(standing));
    this.#actions.draw(batch);
    this.#cases.element.hidden = !hasCases;
    if (hasCases) this.#cases.draw(batch);
  }
}
