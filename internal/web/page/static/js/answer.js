// The Solve view's answer: the verdict, then the figures of the board's analysis.

import * as api from "./api.js";
import { directions } from "./board.js";
import { button, fill, h, set } from "./dom.js";
import { count, percent, plural } from "./format.js";
import { health } from "./health.js";
import { Notice } from "./notice.js";
import { verdict } from "./verdict.js";
import { badge } from "./widgets.js";
import { explain, reason, sentence } from "./wording.js";

/** @import { Child } from "./dom.js" */
/** @import { Analysis, Answer, Move, Point } from "./types.js" */

const sources = { inspection: "Inspection, with no search", memo: "The memo", search: "A search" };

/**
 * @param {string} term
 * @param {...Child} value
 */
const fact = (term, ...value) => [h("dt", {}, term), h("dd", {}, ...value)];

/** @param {Record<Move, number | null>} next */
function firstMoves(next) {
  const moves = /** @type {Move[]} */ (Object.keys(next));
  return moves.map((move) => {
    const left = next[move];
    return h("div", {}, `${directions[move]}: ${left === null ? "a dead end" : `${plural(left + 1, "move")} in all`}`);
  });
}

/**
 * @param {Answer} answer
 * @param {Analysis} analysis which had no move limit
 */
function solutionFacts(answer, { status, length, solutions, next, error }) {
  const facts = [];
  if (answer.status === "beyond-limit" && status !== "gave-up") {
    facts.push(fact("With no limit", length === undefined ? "Unsolvable" : plural(length, "move")));
  }
  if (solutions) facts.push(fact("Shortest solutions", Number.isSafeInteger(solutions) ? count(solutions) : `About ${solutions.toPrecision(3)}`));
  if (next && length) facts.push(fact("First move", ...firstMoves(next)));
  if (error) facts.push(fact("Left out", sentence(reason(error))));
  return facts.flat();
}

/** @param {Analysis} analysis */
function positionFacts({ positions, dead = 0, error = "" }) {
  if (!positions) return fact("Positions", reason(error).replace("too many positions: the board has more", "More"));
  return [...fact("Positions", count(positions)), ...fact("Dead ends", `${count(dead)} (${percent(dead, positions)})`)];
}

/**
 * Lists the figures as they come. Counting every position can take far longer than the rest.
 * @param {string[]} rows
 * @param {Answer} answer
 * @param {AbortSignal} signal
 */
function factList(rows, answer, signal) {
  const list = h("dl", { class: "facts" });
  const origin = [...fact("From", sources[answer.source]), ...fact("Key", h("code", {}, answer.key))];
  /** @type {HTMLElement[]} */
  let known = [];
  const show = (/** @type {HTMLElement[]} */ latest) => fill(list, ...known, ...latest, ...origin);

  async function analyze() {
    show(fact("Figures", "Counting…"));
    known = solutionFacts(answer, await api.analyze(rows, ["length", "solutions", "next"], signal));
    show(fact("Positions", "Counting…"));
    show(positionFacts(await api.analyze(rows, ["positions", "dead"], signal)));
  }
  analyze().catch((error) => show(fact("Figures", `Could not count them all. ${explain(error)}`)));
  return list;
}

export class AnswerCard {
  element = h("section", { id: "answer", class: "card stack", "aria-label": "Answer", "aria-live": "polite" });
  #mark;

  /** @param {(points: Point[]) => void} mark rings some squares of the board */
  constructor(mark) {
    this.#mark = mark;
  }

  idle(text = "Each move blows every piece one way, and touching gems of one colour vanish. Solve finds the shortest way to clear them all.") {
    fill(this.element, h("h2", {}, "Answer"), h("p", { class: "muted" }, text));
  }

  /**
   * @param {() => void} stop
   * @param {AbortSignal} signal
   */
  searching(stop, signal) {
    const doing = h("p", { class: "muted" });
    const describe = () => fill(doing, health.outage ? "Waiting for the service to come back…" : "Searching…");
    health.addEventListener("change", describe, { signal });
    describe();
    fill(this.element, h("div", { class: "row spread" }, h("h2", {}, "Answer"), button({ id: "stop" }, stop, "Stop")), doing);
    this.reveal();
  }

  /** @param {string} why the board was not searched */
  refused(why) {
    const notice = new Notice();
    notice.error(why);
    fill(this.element, h("h2", {}, "No answer"), notice.element);
    // The view is not yet in the page when a link is opened.
    queueMicrotask(() => notice.reveal());
  }

  /** @param {unknown} error */
  failed(error) {
    const notice = new Notice();
    fill(this.element, h("h2", {}, "No answer"), notice.element);
    notice.failed("solve the board", error);
  }

  /**
   * @param {string[]} rows
   * @param {Answer} answer
   * @param {number} maxMoves
   * @param {AbortSignal} signal ends the analysis
   */
  show(rows, answer, maxMoves, signal) {
    fill(this.element,
      h("div", { class: "row spread" }, h("h2", {}, "Answer"), badge(answer.status)),
      verdict(answer, maxMoves),
      !!answer.length && this.#spareControl(rows, signal),
      answer.status !== "gave-up" && factList(rows, answer, signal));
  }

  /** Scrolls no further than shows the verdict, so that the board stays in sight too. */
  reveal() {
    this.element.querySelector(".verdict, .muted")?.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {string[]} rows
   * @param {AbortSignal} signal
   */
  #spareControl(rows, signal) {
    const found = h("p", { class: "hint" });
    const notice = new Notice();
    /** @type {Promise<Analysis> | undefined} */
    let asked;

    const markSpare = async () => {
      fill(found, "Trying the board without each wall and flyer…");
      asked ??= api.analyze(rows, ["spare"], signal);
      const { spare, error = "" } = await asked;
      if (!spare) throw new Error(reason(error));
      if (toggle.ariaPressed !== "true") return;
      this.#mark(spare.map(([row, column]) => [row - 1, column - 1]));
      fill(found, spare.length === 0 ? "Nothing is spare: the answer needs every wall and flyer."
        : `${plural(spare.length, "spare piece")} ringed. Remove any one, and the answer stays the same.`);
    };
    const clear = () => {
      set(toggle, { "aria-pressed": "false" });
      fill(found);
      notice.clear();
      this.#mark([]);
    };
    const toggle = button({ id: "spare", "aria-pressed": "false" }, async () => {
      const wanted = toggle.ariaPressed !== "true";
      clear();
      if (!wanted) return;
      set(toggle, { "aria-pressed": "true" });
      try {
        await markSpare();
      } catch (error) {
        if (signal.aborted) return;
        asked = undefined;
        clear();
        notice.failed("find the spare pieces", error);
      }
    }, "Mark spare pieces");
    return h("div", { class: "stack tight" }, toggle, found, notice.element);
  }
}
