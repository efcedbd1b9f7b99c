// The editor's fields for rows and columns. A size applies as it is typed.

import { h } from "./dom.js";
import { field } from "./widgets.js";

const leastSide = 3;
const shortSide = 18;
const longSide = 34;

/**
 * @param {number} n
 * @param {number} least
 * @param {number} most
 */
export const clamp = (n, least, most) => Math.max(least, Math.min(n, most));

/**
 * Makes a board with a border of wall.
 * @param {number} height
 * @param {number} width
 * @param {(row: number, column: number) => string} squareAt gives each square inside the border
 */
export const walled = (height, width, squareAt) =>
  Array.from({ length: height }, (_, row) =>
    Array.from({ length: width }, (_, column) => (row % (height - 1) && column % (width - 1) ? squareAt(row, column) : "#")).join(""));

export class SizeFields {
  #height = h("input", { type: "number", name: "rows", min: leastSide });
  #width = h("input", { type: "number", name: "columns", min: leastSide });
  elements = [field("Rows", this.#height), field("Columns", this.#width)];
  #rows = [""];
  /** The board before a run of resizing, so that growing again brings back what shrinking cut off. */
  #uncut = [""];
  /** Lasts while the focus is in one field. */
  #gesture = {};
  #resized;

  /** @param {(rows: string[], gesture: object) => void} resized */
  constructor(resized) {
    this.#resized = resized;
    for (const input of [this.#height, this.#width]) {
      input.addEventListener("focus", () => {
        this.#gesture = {};
      });
      input.addEventListener("input", () => input.value && input.validity.valid && this.#apply());
      input.addEventListener("change", () => this.settle());
    }
  }

  /**
   * @param {string[]} rows
   * @param {boolean} locked
   */
  show(rows, locked) {
    this.#height.disabled = locked;
    this.#width.disabled = locked;
    if (String(rows) === String(this.#rows)) return;
    this.#rows = rows;
    this.#uncut = rows;
    this.#showSize();
  }

  /** Finishes what was being typed: a number takes the nearest size that is allowed, and a blank changes nothing. */
  settle() {
    if (this.#height.disabled) return;
    this.#apply();
    this.#showSize();
  }

  #showSize() {
    this.#height.value = String(this.#rows.length);
    this.#width.value = String(this.#rows[0].length);
    this.#showLimits();
  }

  #showLimits() {
    this.#height.max = String(this.#rows[0].length > shortSide ? shortSide : longSide);
    this.#width.max = String(this.#rows.length > shortSide ? shortSide : longSide);
  }

  #apply() {
    const height = wanted(this.#height, this.#rows.length);
    const width = wanted(this.#width, this.#rows[0].length);
    if (height === this.#rows.length && width === this.#rows[0].length) return;
    const inside = this.#uncut.slice(0, -1).map((row) => row.slice(0, -1));
    this.#rows = walled(height, width, (row, column) => inside[row]?.[column] ?? " ");
    this.#showLimits();
    this.#resized(this.#rows, this.#gesture);
  }
}

/**
 * @param {HTMLInputElement} input
 * @param {number} now
 */
function wanted(input, now) {
  if (!input.value || input.valueAsNumber === now) return now;
  return clamp(Math.round(input.valueAsNumber), leastSide, Number(input.max));
}
