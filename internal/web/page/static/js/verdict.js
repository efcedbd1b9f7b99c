// Puts an answer into words.

import { h } from "./dom.js";
import { plural } from "./format.js";
import { reason, sentence } from "./wording.js";

/** @import { Answer } from "./types.js" */

/** @param {string} error why a search was given up */
const advice = (error) => (error.startsWith("out of time") ? "Try a lower move limit, or give it more time in a batch." : "Try a lower move limit.");

/**
 * @param {Answer} answer
 * @param {number} maxMoves
 * @returns {[headline: string, explanation: string]}
 */
function words({ status, length, error }, maxMoves) {
  switch (status) {
    case "solved":
      return length ? [`Solved in ${plural(length, "move")}`, ""] : ["Nothing to solve", "The board has no gems."];
    case "unsolvable":
      return ["Unsolvable", "No sequence of moves clears this board, however long."];
    case "beyond-limit":
      return [`No solution within ${plural(maxMoves, "move")}`, "There may be a longer one. Raise the move limit, or set it to 0 for none."];
    case "gave-up":
      return ["Gave up", `${sentence(reason(error ?? ""))} Nothing is known of this board. ${advice(error ?? "")}`];
    case "pending":
      return ["Not searched", "This case has no answer yet."];
    case "invalid":
      return ["Not a board", sentence(error ?? "")];
  }
}

/**
 * @param {Answer} answer
 * @param {number} maxMoves
 */
export function verdict(answer, maxMoves) {
  const [headline, explanation] = words(answer, maxMoves);
  return h("div", { class: "stack tight" },
    h("p", { class: "verdict" }, headline),
    answer.moves && h("p", { class: "solution" }, answer.moves),
    explanation && h("p", { class: "muted" }, explanation));
}
