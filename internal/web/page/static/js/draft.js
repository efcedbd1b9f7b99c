// All that the user has done in the Solve view, at one entry of the history.
// Every control changes it and shows it.

import { keep, latestWork, ownWork } from "./entries.js";
import { linkedBoard, setAddress } from "./link.js";
import { redraw } from "./redraw.js";
import { isMoveLimit } from "./widgets.js";

/**
 * @typedef {object} Version
 * @property {string} text
 * @property {boolean} drawn the text is the rows of one valid board, and nothing else
 * @property {string} limit as it was typed
 */

/** @typedef {{past: Version[], present: Version, future: Version[]}} Versions */

/**
 * What the user is doing with the present version.
 * @typedef {object} Activity
 * @property {"draw" | "play" | "replay"} screen the editor stands in until the chosen one can be shown
 * @property {"none" | "wanted" | "stopped"} search
 * @property {string[][]} game the position after each move that was played
 */

/** @typedef {Versions & Activity} Work */

const mostUndos = 500;

/** @type {Activity} */
const idle = { screen: "draw", search: "none", game: [] };

/** @param {string[]} rows */
export const drawing = (rows) => ({ text: rows.join("\n"), drawn: true });

/** @type {(a: Version, b: Version) => boolean} */
const alike = (a, b) => a.text === b.text && a.limit === b.limit;

/**
 * @param {Versions} versions
 * @param {Version} next
 * @returns {Versions}
 */
const advanced = ({ past, present }, next) => ({ past: [...past, present].slice(-mostUndos), present: next, future: [] });

/**
 * A new entry goes on from the last one. What a link replaces can be had back by undoing.
 * @param {Version} first applies if the tab has no work yet
 * @returns {Work}
 */
function newWork(first) {
  const last = latestWork() ?? { past: [], present: first, future: [], ...idle };
  const link = linkedBoard();
  if (!link) return last;
  const { text, play, limit = first.limit } = link;
  const valid = isMoveLimit(limit);
  const linked = { text, drawn: false, limit: valid ? limit : first.limit };
  const work = { ...(alike(linked, last.present) ? last : advanced(last, linked)), ...idle };
  if (play) return { ...work, screen: "play" };
  return valid ? { ...work, screen: "replay", search: "wanted" } : work;
}

export class Draft {
  /** @type {object | undefined} */
  #gesture;

  /** @param {Version} first */
  constructor(first) {
    /** @type {Readonly<Work>} */
    this.work = ownWork() ?? newWork(first);
    keep(this.work);
  }

  /** @param {Partial<Work>} parts */
  set(parts) {
    this.work = { ...this.work, ...parts };
    keep(this.work);
    redraw();
  }

  /**
   * @param {Partial<Version>} parts
   * @param {object} [gesture] successive changes with the same one are undone together
   */
  change(parts, gesture) {
    const { past, present } = this.work;
    const next = { ...present, ...parts };
    if (alike(next, present)) return;
    const continues = gesture && gesture === this.#gesture;
    this.#edit(continues ? { past, present: next, future: [] } : advanced(this.work, next), gesture);
  }

  undo() {
    const { past, present, future } = this.work;
    const last = past.at(-1);
    if (last) this.#edit({ past: past.slice(0, -1), present: last, future: [present, ...future] });
  }

  redo() {
    const { past, present, future: [next, ...future] } = this.work;
    if (next) this.#edit({ past: [...past, present], present: next, future });
  }

  /**
   * An answer holds for one version, and a game for one text. An edit that ends
   * either starts a new entry in the history, so that Back returns to it.
   * @param {Versions} versions
   * @param {object} [gesture]
   */
  #edit(versions, gesture) {
    const { present, screen, search, game } = this.work;
    const sameText = versions.present.text === present.text;
    if (linkedBoard() && (!sameText || search !== "none")) history.pushState(null, "", "#/solve");
    else setAddress("#/solve");
    this.#gesture = gesture;
    this.set({ ...versions, ...idle, ...(sameText && { game, screen: screen === "play" ? "play" : "draw" }) });
  }
}
