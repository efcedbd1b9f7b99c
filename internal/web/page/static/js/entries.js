// Keeps the Solve view's work for each entry in the browser's history, through
// Back, Forward and a reload. An entry itself holds only a key, since browsers
// limit how often it may be rewritten.

import { load, save } from "./storage.js";

/** @import { Work } from "./draft.js" */

/** @type {Map<string, Work>} */
const kept = new Map();

/** The entry that was last shown. A reload keeps the undo of this one alone. @type {{key: string, work: Work} | null} */
let latest = JSON.parse(load("sessionStorage", "latest") ?? "null");
if (latest) kept.set(latest.key, latest.work);

/** @returns {string} */
function entryKey() {
  if (!history.state?.key) history.replaceState({ key: Math.random().toString(36).slice(2) }, "");
  return history.state.key;
}

/**
 * The work of the present entry, unless that is new.
 * @returns {Work | null}
 */
export const ownWork = () => kept.get(entryKey()) ?? JSON.parse(load("sessionStorage", `entry.${entryKey()}`) ?? "null");

export const latestWork = () => latest?.work;

/** @param {Work} work of the present entry */
export function keep(work) {
  const key = entryKey();
  const withoutUndo = { ...work, past: [], future: [] };
  kept.set(key, work);
  latest = { key, work };
  const fits = save("sessionStorage", "latest", JSON.stringify(latest));
  if (!fits) save("sessionStorage", "latest", JSON.stringify({ key, work: withoutUndo }));
  save("sessionStorage", `entry.${key}`, JSON.stringify(withoutUndo));
}
