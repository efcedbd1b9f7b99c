// The Solve view's answer: the search, its verdict, and the board's spare pieces.

import * as api from "./api.js";
import { button, h, refresh } from "./dom.js";
import { factList } from "./facts.js";
import { count, plural } from "./format.js";
import { linkedBoard } from "./link.js";
import { need, redraw } from "./redraw.js";
import { verdict } from "./verdict.js";
import { alarm, badge, isMoveLimit } from "./widgets.js";
import { explain, reason, sentence, waiting } from "./wording.js";

/** @import { Child } from "./dom.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Reading } from "./reading.js" */
/** @import { Remote } from "./redraw.js" */
/** @import { Analysis, Answer, Frames, Point } from "./types.js" */

/**
 * @param {string[]} rows
 * @param {number} maxMoves
 * @param {AbortSignal} signal
 */
async function solve(rows, maxMoves, signal) {
  const answer = await api.solve(rows, maxMoves, signal);
  return { answer, frames: answer.moves ? await api.frames(rows, answer.moves, signal) : undefined };
}

/** @param {Draft} draft */
function whyNoAnswer({ work }) {
  const limit = linkedBoard()?.limit;
  if (limit !== undefined && !isMoveLimit(limit)) {
    return alarm(`The link's move limit, “${limit.slice(0, 40)}”, is not a number of moves. Check the limit here, and press Solve.`);
  }
  return h("p", { class: "muted" }, work.search === "stopped"
    ? "You stopped the search, so nothing is known of this board. Press Solve to search again."
    : "Each move blows every piece one way, and touching gems of one colour vanish. Solve finds the shortest way to clear them all.");
}

/** @param {Remote<Analysis>} asked */
function spareWords({ value, fault }) {
  if (fault) return `Could not find the spare pieces. ${explain(fault)}`;
  if (!value) return waiting("Trying the board without each wall and flyer…");
  if (!value.spare) return `Could not find the spare pieces. ${sentence(reason(value.error ?? ""))}`;
  if (value.spare.length === 0) return "Nothing is spare: the answer needs every wall and flyer.";
  return `${plural(value.spare.length, "spare piece")} ringed. Remove any one, and the answer stays the same.`;
}

export class AnswerCard {
  element = h("section", { id: "answer", class: "card stack", "aria-label": "Answer", "aria-live": "polite" });
  #draft;
  #searching = false;
  /** Counts the times that the user has asked again. */
  #round = 0;
  /** The answer whose spare pieces the user wants ringed. @type {Answer | undefined} */
  #marked;

  /** @param {Draft} draft */
  constructor(draft) {
    this.#draft = draft;
  }

  /** The verdict, or what stands in its place during a search. */
  get headline() {
    return this.element.querySelector(".verdict, #searching, .notice");
  }

  /** Has the next drawing search again, unless a search is under way. */
  renew() {
    if (!this.#searching) this.#round++;
  }

  /**
   * Returns what the board's screens are to show of the answer.
   * @param {Reading} reading
   * @returns {{frames?: Frames, spare?: Point[]}}
   */
  draw({ rows, cases = 1 }) {
    const { present, search } = this.#draft.work;
    const maxMoves = Number(present.limit);
    const heading = (/** @type {Child} */ corner) =>
      h("div", { class: "row spread" }, h("h2", {}, cases > 1 ? `Answer for board 1 of ${count(cases)}` : "Answer"), corner);
    this.#searching = false;
    if (!rows || search !== "wanted") {
      refresh(this.element, heading(undefined), whyNoAnswer(this.#draft));
      return {};
    }
    const { value, fault } = need(["solve", rows, maxMoves, this.#round], (signal) => solve(rows, maxMoves, signal));
    if (!value) {
      this.#searching = !fault;
      refresh(this.element,
        heading((!fault || fault.mayPass) && button({ id: "stop" }, () => this.#draft.set({ search: "stopped" }), "Stop")),
        fault ? alarm(`Could not solve the board. ${explain(fault)}`) : h("p", { id: "searching", class: "muted" }, waiting("Searching…")));
      return {};
    }
    const { answer, frames } = value;
    const facts = answer.status === "gave-up" ? undefined : factList(rows, answer);
    const spare = this.#marked === answer ? need(["spare", rows], (signal) => api.analyze(rows, ["spare"], signal)) : undefined;
    refresh(this.element,
      heading(badge(answer.status)),
      verdict(answer, maxMoves, facts?.unlimited),
      frames && h("div", { class: "stack tight" },
        button({ id: "spare", "aria-pressed": String(!!spare) }, () => this.#toggleSpare(answer), "Mark spare pieces"),
        spare && h("p", { class: "hint" }, spareWords(spare))),
      facts?.list);
    return { frames, spare: spare?.value?.spare?.map(([row, column]) => [row - 1, column - 1]) };
  }

  /** @param {Answer} answer */
  #toggleSpare(answer) {
    this.#marked = this.#marked === answer ? undefined : answer;
    if (this.#marked) this.#draft.set({ screen: "draw" });
    else redraw();
  }
}
