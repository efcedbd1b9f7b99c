// What the server makes of the draft's text, which it reads as it would a file.

import * as api from "./api.js";
import { need, sleep } from "./redraw.js";
import { explain, waiting } from "./wording.js";

/** @import { Version } from "./draft.js" */
/** @import { Problem } from "./types.js" */

/**
 * @typedef {object} Reading
 * @property {"blank" | "unread" | "too long" | "read"} state
 * @property {string[]} [rows] the first board
 * @property {number} [cases]
 * @property {Problem} [fault]
 * @property {string[]} [warnings]
 * @property {string} [delay] why it is still unread
 */

/** How long the user must pause, in milliseconds, before the server reads the text. */
const typingPause = 150;

/**
 * @param {Version} version
 * @returns {Reading}
 */
export function readingOf({ text, drawn }) {
  if (!text.trim()) return { state: "blank" };
  const { value, error, fault } = need(["text", text], (signal) => sleep(typingPause).then(() => api.readText(text, signal)));
  if (value) return { state: "read", rows: value.board, cases: value.cases, fault: value.fault, warnings: value.warnings };
  if (drawn) return { state: "read", rows: text.split("\n"), cases: 1 };
  if (error?.status === 400) return { state: "read", fault: error.problem };
  if (error?.status === 413) return { state: "too long", fault: { error: "the text is too long for this box: solve it as a batch" } };
  return { state: "unread", delay: fault ? `Could not read the text. ${explain(fault)}` : waiting("") };
}
