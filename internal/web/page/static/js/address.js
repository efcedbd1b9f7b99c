// Ties the draft to the browser's history. Each solved board has an entry, whose
// address is its link. The first change after that starts an entry for the draft.

import { boardLink, boardText } from "./link.js";
import { mostMoves } from "./widgets.js";

/** @import { Draft, Version } from "./draft.js" */
/** @typedef {{solved?: Version, editing?: boolean} | null} Entry */

const entry = () => /** @type {Entry} */ (history.state);

/** The address of the entry that the view shows. */
let shown = "";

/**
 * Back and Forward change the address a moment before the view, and the entry that they reach is not the old view's to change.
 * @param {"pushState" | "replaceState"} how
 * @param {Entry} state
 * @param {string} address
 */
function record(how, state, address) {
  if (location.href !== shown) return;
  history[how](state, "", address);
  shown = location.href;
}

/**
 * Gives the draft what the address stands for. It returns whether to solve that, or else any fault of the link.
 * @param {Draft} draft
 * @param {URLSearchParams} query
 * @param {string} usualLimit
 * @returns {{solve: boolean, fault?: string}}
 */
export function openAddress(draft, query, usualLimit) {
  shown = location.href;
  const board = query.get("board");
  if (!board) {
    if (entry()?.editing) draft.open(draft.own);
    return { solve: false };
  }
  const limit = query.get("max-moves") ?? usualLimit;
  const valid = /^\d+$/.test(limit) && Number(limit) <= mostMoves;
  // A link holds one bare board, and the entry holds the text that it came from.
  draft.open(entry()?.solved ?? { text: boardText(board), drawn: false, limit: valid ? limit : usualLimit });
  if (valid) return { solve: true };
  return { solve: false, fault: `The link's move limit, “${limit.slice(0, 40)}”, is not a number of moves. Check the limit here, and press Solve.` };
}

export function noteEdit() {
  if (location.hash.includes("board=")) record("pushState", { editing: true }, "#/solve");
  else if (!entry()?.editing) record("replaceState", { editing: true }, "#/solve");
}

/**
 * @param {Version} version
 * @param {string[]} rows its first board
 */
export function noteSolve(version, rows) {
  record("replaceState", { solved: version }, boardLink(rows, Number(version.limit)));
}
