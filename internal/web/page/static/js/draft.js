// The Solve view's work: the board's text and the move limit, with all that can
// be undone and redone. Every control changes it and shows it, and none keeps a
// copy. It is saved for the tab, so it outlives the view and a reload.

import { load, save } from "./storage.js";

/**
 * @typedef {object} Version
 * @property {string} text
 * @property {boolean} drawn the text is the rows of one valid board, and nothing else
 * @property {string} limit as it was typed
 */

/**
 * @typedef {object} Versions
 * @property {Version[]} past
 * @property {Version} present
 * @property {Version[]} future
 * @property {Version} own the last that the user made, which a link may since have replaced
 */

const mostUndos = 500;

/** @param {string[]} rows */
export const drawing = (rows) => ({ text: rows.join("\n"), drawn: true });

/** @type {Versions | undefined} */
let versions = JSON.parse(load("sessionStorage", "draft") ?? "null") ?? undefined;

export class Draft {
  #versions;
  #changed;
  /** @type {object | undefined} */
  #gesture;

  /**
   * @param {Version} first applies if the tab has no draft yet
   * @param {() => void} changed hears of each change by the user
   */
  constructor(first, changed) {
    versions ??= { past: [], present: first, future: [], own: first };
    this.#versions = versions;
    this.#changed = changed;
  }

  get present() {
    return this.#versions.present;
  }

  get own() {
    return this.#versions.own;
  }

  get canUndo() {
    return this.#versions.past.length > 0;
  }

  get canRedo() {
    return this.#versions.future.length > 0;
  }

  /**
   * @param {Partial<Version>} parts
   * @param {object} [gesture] successive changes with the same one are undone together
   */
  change(parts, gesture) {
    const differs = this.#advance({ ...this.present, ...parts }, gesture);
    if (differs) this.#announce();
  }

  /**
   * Takes the version that an address stands for. What it replaces can be had back by undoing.
   * @param {Version} version
   */
  open(version) {
    this.#advance(version);
    this.#save();
  }

  undo() {
    this.#travel(this.#versions.past, this.#versions.future);
  }

  redo() {
    this.#travel(this.#versions.future, this.#versions.past);
  }

  /**
   * @param {Version} next
   * @param {object} [gesture]
   */
  #advance(next, gesture) {
    const { past, present } = this.#versions;
    if (next.text === present.text && next.limit === present.limit) return false;
    if (!gesture || gesture !== this.#gesture) past.push(present);
    if (past.length > mostUndos) past.shift();
    this.#gesture = gesture;
    this.#versions.present = next;
    this.#versions.future = [];
    return true;
  }

  /**
   * @param {Version[]} from
   * @param {Version[]} to
   */
  #travel(from, to) {
    const next = from.pop();
    if (!next) return;
    to.push(this.present);
    this.#gesture = undefined;
    this.#versions.present = next;
    this.#announce();
  }

  #announce() {
    this.#versions.own = this.present;
    this.#save();
    this.#changed();
  }

  /** If the storage has no room for every version, a reload keeps only the latest. */
  #save() {
    const saved = save("sessionStorage", "draft", JSON.stringify(this.#versions));
    if (!saved) save("sessionStorage", "draft", JSON.stringify({ ...this.#versions, past: [], future: [] }));
  }
}
