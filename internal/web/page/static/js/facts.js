// The figures of a board's analysis, which are listed under its answer as they come.

import * as api from "./api.js";
import { directions } from "./board.js";
import { h } from "./dom.js";
import { count, percent, plural } from "./format.js";
import { need } from "./redraw.js";
import { explain, reason, sentence, waiting } from "./wording.js";

/** @import { Child } from "./dom.js" */
/** @import { Remote } from "./redraw.js" */
/** @import { Analysis, Answer, Move } from "./types.js" */

const sources = { inspection: "Inspection, with no search", memo: "The memo", search: "A search" };

/**
 * @param {string} term
 * @param {...Child} value
 */
const fact = (term, ...value) => [h("dt", {}, term), h("dd", {}, ...value)];

/**
 * @param {string} term
 * @param {Remote<Analysis>} asked
 */
const awaitedFact = (term, { fault }) => fact(term, fault ? `Could not count them. ${explain(fault)}` : waiting("Counting…"));

/** @param {Record<Move, number | null>} next */
function firstMoves(next) {
  const moves = /** @type {Move[]} */ (Object.keys(next));
  return moves.map((move) => {
    const left = next[move];
    return h("div", {}, `${directions[move]}: ${left === null ? "a dead end" : `${plural(left + 1, "move")} in all`}`);
  });
}

/** @param {Remote<Analysis>} asked */
function solutionFacts(asked) {
  if (!asked.value) return awaitedFact("Figures", asked);
  const { length, solutions, next, error } = asked.value;
  const facts = [];
  if (solutions) facts.push(fact("Shortest solutions", Number.isSafeInteger(solutions) ? count(solutions) : `About ${solutions.toPrecision(3)}`));
  if (next && length) facts.push(fact("First move", ...firstMoves(next)));
  if (error) facts.push(fact("Left out", sentence(reason(error))));
  return facts.flat();
}

/** @param {Remote<Analysis>} asked */
function positionFacts(asked) {
  if (!asked.value) return awaitedFact("Positions", asked);
  const { positions, dead = 0, error = "" } = asked.value;
  if (!positions) return fact("Positions", reason(error).replace("too many positions: the board has more", "More"));
  return [...fact("Positions", count(positions)), ...fact("Dead ends", `${count(dead)} (${percent(dead, positions)})`)];
}

/**
 * It also returns what a search with no move limit found, once that is known.
 * @param {string[]} rows
 * @param {Answer} answer
 */
export function factList(rows, answer) {
  const solutions = need(["solutions", rows], (signal) => api.analyze(rows, ["length", "solutions", "next"], signal));
  // Counting every position can take far longer than the rest.
  const positions = solutions.value && need(["positions", rows], (signal) => api.analyze(rows, ["positions", "dead"], signal));
  const list = h("dl", { class: "facts" },
    ...solutionFacts(solutions), ...(positions ? positionFacts(positions) : []),
    ...fact("From", sources[answer.source]), ...fact("Key", h("code", {}, answer.key)));
  return { list, unlimited: solutions.value };
}
