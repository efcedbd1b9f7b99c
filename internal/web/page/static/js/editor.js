// Draws a board by pointer or by keyboard. The border stays wall, so whatever
// is drawn is a valid board.

import { BoardView, shape, squareNames } from "./board.js";
import { button, h, refresh, reveal, s, set } from "./dom.js";
import { drawing } from "./draft.js";
import { clamp, SizeFields, walled } from "./size.js";
import { iconButton } from "./widgets.js";

/** @import { Child } from "./dom.js" */
/** @import { Draft } from "./draft.js" */
/** @import { Point } from "./types.js" */

const brushes = ["#", " ", "1", "2", "3", "@"];

/** @type {Record<string, Point>} */
const arrows = { ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0] };

/** @type {Record<string, string>} */
const typed = { "#": "#", w: "#", 1: "1", 2: "2", 3: "3", "@": "@", f: "@", ".": " ", Delete: " ", Backspace: " " };

/**
 * The squares on a straight line, both ends included.
 * @param {Point} from
 * @param {Point} to
 * @returns {Point[]}
 */
function line(from, to) {
  const steps = Math.max(Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1]), 1);
  const along = (/** @type {0 | 1} */ axis, /** @type {number} */ step) => Math.round(from[axis] + ((to[axis] - from[axis]) * step) / steps);
  return Array.from({ length: steps + 1 }, (_, step) => [along(0, step), along(1, step)]);
}

export class Editor {
  #draft;
  #rows = walled(8, 8, () => " ");
  /** The drawing is not all that the text holds, so a change to it would lose the rest. */
  #locked = true;
  #brush = "#";
  /** @type {Point} */
  #at = [1, 1];
  /** The drag under way. @type {{last: Point, square: string} | undefined} */
  #stroke;
  #pointerType = "";
  #marked = "";

  #view = new BoardView();
  #cursor = s("rect", { class: "cursor", width: 1, height: 1, rx: 0.12 });
  #veil = h("div", { class: "veil stack tight", role: "status" });
  #spoken = h("p", { class: "unseen", "aria-live": "polite" });
  #size = new SizeFields((rows, gesture) => this.#draft.change(drawing(rows), gesture));
  #clear = button({ id: "clear" }, () => this.#redraw(() => " "), "Clear");
  #undo = iconButton("undo", "Undo", () => this.#draft.undo());
  #redo = iconButton("redo", "Redo", () => this.#draft.redo());
  #palette = brushes.map((square) =>
    button({ title: squareNames[square], "aria-label": `Draw ${squareNames[square]}` }, () => this.#choose(square),
      s("svg", { viewBox: "-.5 -.5 1 1", "aria-hidden": "true" }, shape(square))));

  /** @param {Draft} draft */
  constructor(draft) {
    this.#draft = draft;
    const board = this.#view.element;
    set(board, { class: "board editable", role: "application", tabindex: 0, "aria-describedby": "editor-keys" });
    board.append(this.#cursor);
    board.addEventListener("keydown", (event) => this.#key(event));
    board.addEventListener("pointerdown", (event) => this.#press(event));
    board.addEventListener("pointermove", (event) => this.#drag(event));
    board.addEventListener("lostpointercapture", () => {
      this.#stroke = undefined;
    });
    board.addEventListener("click", (event) => this.#tap(event));
    board.addEventListener("contextmenu", (event) => event.preventDefault());
    this.#choose(this.#brush);
    this.#view.draw(this.#rows);

    /** @param {string} name */
    const key = (name) => h("kbd", {}, name);
    this.element = h("div", { class: "stack" },
      h("div", { class: "stage" }, board, this.#veil),
      h("div", { class: "row spread" },
        h("div", { class: "row palette", role: "group", "aria-label": "Brush" }, ...this.#palette),
        h("div", { class: "row" }, ...this.#size.elements),
        h("div", { class: "row" }, this.#undo, this.#redo, this.#clear)),
      h("p", { id: "editor-keys", class: "hint for-keys" }, "Drag to draw, or use the arrow keys and type ",
        key("#"), " ", key("1"), " ", key("2"), " ", key("3"), " ", key("@"), ". ", key("Space"), " paints, ", key("Delete"), " erases and ",
        key("Ctrl+Z"), " undoes."),
      h("p", { class: "hint for-touch" }, "Choose a brush, and tap a square to draw."),
      this.#spoken);
  }

  /**
   * Shows a board that may be drawn on.
   * @param {string[]} rows
   */
  show(rows = this.#rows) {
    this.#present(rows, false);
    refresh(this.#veil);
  }

  /**
   * Shows a board that may not be drawn on.
   * @param {string[] | undefined} rows or none, to keep the last
   * @param {...Child} why
   */
  lock(rows, ...why) {
    this.#present(rows ?? this.#rows, true);
    refresh(this.#veil, ...why);
  }

  /** @param {Point[]} points the squares to ring */
  mark(points) {
    if (String(points) === this.#marked) return;
    this.#marked = String(points);
    this.#view.mark(points);
    if (points.length > 0) reveal(this.#view.element);
  }

  /** Applies a size that is still being typed. */
  settle() {
    this.#size.settle();
  }

  /**
   * @param {string[]} rows
   * @param {boolean} locked
   */
  #present(rows, locked) {
    const { past, future } = this.#draft.work;
    if (String(rows) !== String(this.#rows)) this.#view.draw(rows);
    this.#rows = rows;
    this.#locked = locked;
    this.#size.show(rows, locked);
    this.#clear.disabled = locked;
    set(this.#view.element, { "aria-disabled": String(locked) });
    set(this.#undo, { "aria-disabled": String(past.length === 0) });
    set(this.#redo, { "aria-disabled": String(future.length === 0) });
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
    else if (square) this.#paint([this.#at], square);
    else return;
    event.preventDefault();
    const [row, column] = this.#at;
    this.#spoken.textContent = `Row ${row + 1}, column ${column + 1}: ${squareNames[this.#rows[row]?.[column] ?? "#"]}`;
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  #squareUnder(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.#view.element.getScreenCTM()?.inverse());
    return [Math.floor(y), Math.floor(x)];
  }

  /**
   * Only a mouse draws by dragging. A finger or a pen that moves is scrolling or zooming the page.
   * @param {PointerEvent} event
   */
  #press(event) {
    this.#pointerType = event.pointerType;
    const point = this.#squareUnder(event);
    this.settle();
    if (event.pointerType !== "mouse" || event.button === 1) return;
    this.#view.element.setPointerCapture(event.pointerId);
    this.#stroke = { last: point, square: event.button === 2 ? " " : this.#brush };
    this.#paint([point], this.#stroke.square, this.#stroke);
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const point = this.#squareUnder(event);
    this.#moveTo(point);
    if (!this.#stroke) return;
    this.#paint(line(this.#stroke.last, point), this.#stroke.square, this.#stroke);
    this.#stroke.last = point;
  }

  /** @param {MouseEvent} event */
  #tap(event) {
    if (this.#pointerType !== "mouse") this.#paint([this.#squareUnder(event)], this.#brush);
  }

  /**
   * @param {Point[]} points
   * @param {string} square
   * @param {object} [gesture]
   */
  #paint(points, square, gesture) {
    const painted = new Set(points.map(String));
    this.#redraw((row, column) => (painted.has(String([row, column])) ? square : this.#rows[row][column]), gesture);
  }

  /**
   * @param {(row: number, column: number) => string} squareAt
   * @param {object} [gesture]
   */
  #redraw(squareAt, gesture) {
    if (this.#locked) return;
    const rows = walled(this.#rows.length, this.#rows[0].length, squareAt);
    if (String(rows) !== String(this.#rows)) this.#draft.change(drawing(rows), gesture);
  }
}
