// Puts an answer into words.

import { h } from "./dom.js";
import { plural } from "./format.js";
import { forMemory, moreMemory, reason, sentence } from "./wording.js";

/** @import { Analysis, Answer } from "./types.js" */

/** @param {string} error why a search was given up */
const advice = (error) => (forMemory(error)
  ? `Try a lower move limit, or ${moreMemory(error)}.`
  : "Try a lower move limit, or give it more time in a batch.");

/** @param {Analysis | undefined} unlimited */
function beyondLimit(unlimited) {
  if (unlimited?.status === "unsolvable") return "Nor is there a longer one: the board is unsolvable.";
  const known = unlimited?.length ? `The shortest has ${plural(unlimited.length, "move")}.` : "There may be a longer one.";
  return `${known} Raise the move limit, or set it to 0 for none.`;
}

/**
 * @param {Answer} answer
 * @param {number} maxMoves
 * @param {Analysis | undefined} unlimited
 * @returns {[headline: string, explanation: string]}
 */
function words({ status, length, error }, maxMoves, unlimited) {
  switch (status) {
    case "solved":
      return length ? [`Solved in ${plural(length, "move")}`, ""] : ["Nothing to solve", "The board has no gems."];
    case "unsolvable":
      return ["Unsolvable", "No sequence of moves clears this board, however long."];
    case "beyond-limit":
      return [`No solution within ${plural(maxMoves, "move")}`, beyondLimit(unlimited)];
    case "gave-up":
      return ["Gave up", `${sentence(reason(error ?? ""))} ${advice(error ?? "")}`];
    case "pending":
      return ["Not searched", "This case has no answer yet."];
    case "invalid":
      return ["Not a board", sentence(error ?? "")];
  }
}

/**
 * @param {Answer} answer
 * @param {number} maxMoves
 * @param {Analysis} [unlimited] what a search with no move limit found
 */
export function verdict(answer, maxMoves, unlimited) {
  const [headline, explanation] = words(answer, maxMoves, unlimited);
  return h("div", { class: "stack tight" },
    h("p", { class: "verdict" }, headline),
    answer.moves && h("p", { class: "solution" }, answer.moves),
    explanation && h("p", { class: "muted" }, explanation));
}
