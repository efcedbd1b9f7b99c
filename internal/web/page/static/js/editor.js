// Draws a board by pointer or by keyboard. The border stays wall, so whatever
// is drawn is a valid board.

import { BoardView, shape, squareNames } from "./board.js";
import { button, h, s, set } from "./dom.js";
import { field } from "./widgets.js";

/** @import { Point } from "./types.js" */

const shortSide = 18;
const longSide = 34;
const brushes = ["#", " ", "1", "2", "3", "@"];

/** @type {Record<string, Point>} */
const arrows = { ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0] };

/** @type {Record<string, string>} */
const typed = { "#": "#", w: "#", 1: "1", 2: "2", 3: "3", "@": "@", f: "@", ".": " ", Delete: " ", Backspace: " " };

/**
 * @param {number} n
 * @param {number} least
 * @param {number} most
 */
const clamp = (n, least, most) => Math.max(least, Math.min(n, most));

export class Editor {
  #rows = ["###", "# #", "###"];
  #brush = "#";
  /** @type {Point} */
  #at = [1, 1];
  #view = new BoardView();
  #cursor = s("rect", { class: "cursor", width: 1, height: 1, rx: 0.12 });
  #spoken = h("p", { class: "unseen", "aria-live": "polite" });
  #height = h("input", { type: "number", name: "rows", min: 3 });
  #width = h("input", { type: "number", name: "columns", min: 3 });
  #palette = brushes.map((square) =>
    button({ title: squareNames[square], "aria-label": `Draw ${squareNames[square]}` }, () => this.#choose(square),
      s("svg", { viewBox: "-.5 -.5 1 1", "aria-hidden": "true" }, shape(square))));
  #changed;

  /** @param {(rows: string[]) => void} changed hears of each edit by the user */
  constructor(changed) {
    this.#changed = changed;
    const board = this.#view.element;
    set(board, { class: "board editable", role: "application", tabindex: 0, "aria-describedby": "editor-keys" });
    board.append(this.#cursor);
    board.addEventListener("keydown", (event) => this.#key(event));
    board.addEventListener("pointerdown", (event) => this.#point(event));
    board.addEventListener("pointermove", (event) => this.#point(event));
    board.addEventListener("contextmenu", (event) => event.preventDefault());
    for (const input of [this.#height, this.#width]) input.addEventListener("change", () => this.#resize(input));
    this.#choose(this.#brush);

    /** @param {string} name */
    const key = (name) => h("kbd", {}, name);
    this.element = h("div", { class: "stack" },
      h("div", { class: "stage" }, board),
      h("div", { class: "row spread" },
        h("div", { class: "row palette", role: "group", "aria-label": "Brush" }, ...this.#palette),
        h("div", { class: "row" }, field("Rows", this.#height), field("Columns", this.#width), button({}, () => this.#edit(() => " "), "Clear"))),
      h("p", { id: "editor-keys", class: "hint" }, "Drag to draw, or use the arrow keys and type ",
        key("#"), " ", key("1"), " ", key("2"), " ", key("3"), " ", key("@"), ". ", key("Space"), " paints and ", key("Delete"), " erases."),
      this.#spoken);
  }

  /** @param {string[]} rows */
  show(rows) {
    this.#rows = rows;
    this.#view.draw(rows);
    this.#height.value = String(rows.length);
    this.#width.value = String(rows[0].length);
    this.#height.max = String(rows[0].length > shortSide ? shortSide : longSide);
    this.#width.max = String(rows.length > shortSide ? shortSide : longSide);
    this.#moveTo(this.#at);
  }

  /** @param {string} square */
  #choose(square) {
    this.#brush = square;
    this.#palette.forEach((choice, i) => set(choice, { "aria-pressed": String(brushes[i] === square) }));
  }

  /** @param {Point} point */
  #moveTo([row, column]) {
    this.#at = [clamp(row, 1, this.#rows.length - 2), clamp(column, 1, this.#rows[0].length - 2)];
    set(this.#cursor, { y: this.#at[0], x: this.#at[1] });
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    // Some layouts type # and @ with AltGr, which reads as Ctrl and Alt together.
    if (event.metaKey || (event.ctrlKey && !event.altKey)) return;
    const step = arrows[event.key];
    const square = event.key === " " || event.key === "Enter" ? this.#brush : typed[event.key];
    if (step) this.#moveTo([this.#at[0] + step[0], this.#at[1] + step[1]]);
    else if (square) this.#paint(square);
    else return;
    event.preventDefault();
    const [row, column] = this.#at;
    this.#spoken.textContent = `Row ${row + 1}, column ${column + 1}: ${squareNames[this.#rows[row]?.[column] ?? "#"]}`;
  }

  /** @param {PointerEvent} event */
  #point(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.#view.element.getScreenCTM()?.inverse());
    /** @type {Point} */
    const point = [Math.floor(y), Math.floor(x)];
    this.#moveTo(point);
    if (event.buttons && String(point) === String(this.#at)) this.#paint(event.buttons & 2 ? " " : this.#brush);
  }

  /** @param {string} square */
  #paint(square) {
    const [row, column] = this.#at;
    this.#edit((r, c) => (r === row && c === column ? square : this.#rows[r][c]));
  }

  /** @param {HTMLInputElement} input */
  #resize(input) {
    input.value = String(clamp(Math.round(Number(input.value)), 3, Number(input.max)));
    const inside = this.#rows.slice(0, -1).map((row) => row.slice(0, -1));
    this.#edit((r, c) => inside[r]?.[c] ?? " ", Number(this.#height.value), Number(this.#width.value));
  }

  /** @param {(row: number, column: number) => string} squareAt gives each square inside the border */
  #edit(squareAt, height = this.#rows.length, width = this.#rows[0].length) {
    const rows = Array.from({ length: height }, (_, r) =>
      Array.from({ length: width }, (_, c) => (r % (height - 1) && c % (width - 1) ? squareAt(r, c) : "#")).join(""));
    if (String(rows) === String(this.#rows)) return;
    this.show(rows);
    this.#changed(rows);
  }
}
