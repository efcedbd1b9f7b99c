// How a batch stands, as the list and the batch's own view both show it.

import { server } from "./api.js";
import { h } from "./dom.js";
import { count, duration, rate } from "./format.js";
import { badge, warning } from "./widgets.js";
import { sentence } from "./wording.js";

/** @import { Batch, Worker } from "./types.js" */

/**
 * A batch, with what its own reply does not say: the boards that its file lacks, and
 * whether it is held up by a lack of workers, or of news.
 * @typedef {Batch & {missing: number, heldUp: boolean}} Standing
 */

/** @param {Standing} batch */
const tone = ({ state, invalid, gave_up, missing }) => (state === "done" && invalid + gave_up + missing > 0 ? "gave-up" : state);

/**
 * A batch that waits for a service or a worker has no rate, whatever it had a moment ago.
 * @param {Standing} batch
 */
export const stalled = ({ ended, heldUp }) => !ended && (heldUp || !!server.outage);

/**
 * The state, any unusual kind, and a link for each kind of case that has no answer.
 * @param {Standing} batch
 */
export function stateBadges(batch) {
  const troubles = [
    { cases: batch.invalid, word: "invalid", tone: "invalid", query: "?status=invalid" },
    { cases: batch.gave_up, word: "given up", tone: "gave-up", query: "?status=gave-up" },
    { cases: batch.missing, word: "missing", tone: "invalid", query: "" },
  ];
  const links = troubles.filter(({ cases }) => cases > 0).map(({ cases, word, tone, query }) =>
    h("a", { class: "badge", "data-tone": tone, "data-key": `${batch.id} ${word}`, href: `#/batches/${batch.id}${query}` }, `${count(cases)} ${word}`));
  return [badge(batch.state, tone(batch)), batch.kind !== "solve" && badge(batch.kind), ...links];
}

/**
 * A batch that is still loading has no known size, so its bar has no value.
 * @param {Standing} batch
 */
export function progressBar(batch) {
  const { state, finished, total } = batch;
  if (state === "loading") return h("progress", { "data-tone": state, "aria-label": `${count(total)} cases read so far` });
  return h("progress", {
    "data-tone": tone(batch),
    "aria-label": `${count(finished)} of ${count(total)} cases finished`,
    max: total || 1,
    value: state === "done" ? total || 1 : finished,
  });
}

/** @param {Standing} batch */
export const batchRate = (batch) => (stalled(batch) ? "–" : rate(batch.rate));

/** @param {Standing} batch */
export const timeLeft = (batch) => (batch.seconds_left && !stalled(batch) ? duration(Math.max(batch.seconds_left, 1)) : "–");

/**
 * Says so if a batch's name does not lead to it alone.
 * @param {Batch} batch
 * @param {Batch[]} batches all that there are
 */
export function nameInUse({ id, name }, batches) {
  const shared = !!name && batches.some((other) => other.id !== id && (other.name === name || other.id === name));
  return shared && h("p", { class: "hint" }, "Its name is in use by another batch, so refer to this one by its ID, ", h("code", {}, id), ".");
}

/** @param {Worker[]} workers */
export const noneCanWork = (workers) => workers.every(({ trouble }) => trouble);

/**
 * What keeps a cluster from its work. During an outage the page's banner says it instead.
 * @param {{workers: Worker[], warnings?: string[]}} cluster
 * @param {boolean} needed the lack of a worker is worth saying
 */
export function holdups({ workers, warnings = [] }, needed) {
  if (server.outage) return [];
  return [
    needed && workers.length === 0 &&
      warning("No worker is running, so boards that need a search are waiting. Start one with ", h("code", {}, "fangems worker"), "."),
    ...workers.map(({ host, pid, trouble }) => trouble && warning(sentence(`The worker on ${host} (pid ${pid}) gets no tasks: ${trouble}`))),
    ...warnings.map((text) => warning(sentence(text))),
  ];
}
