// Draws a board as SVG, one unit to a square. It knows how things look and
// nothing of the rules.

import { fill, s, set } from "./dom.js";

/** @import { Move, Point, Step } from "./types.js" */

/** @type {Record<Move, string>} */
export const directions = { D: "down", L: "left", R: "right", U: "up" };

export const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {Record<string, string>} */
export const squareNames = { "#": "wall", " ": "floor", 1: "gem 1", 2: "gem 2", 3: "gem 3", "@": "flyer" };

/** Outlines around the origin. Gems differ in shape as well as in colour. @type {Record<string, string>} */
const outlines = {
  1: "M-.31 0a.31 .31 0 1 0 .62 0a.31 .31 0 1 0 -.62 0Z",
  2: "M0 -.31L.33 .28H-.33Z",
  3: "M0 -.36L.31 0L0 .36L-.31 0Z",
};

/**
 * The picture of a square's content, centred on the origin.
 * @param {string} square
 */
export function shape(square) {
  const tile = { x: -0.42, y: -0.42, width: 0.84, height: 0.84, rx: 0.1 };
  if (square === "#") return s("rect", { class: "wall", ...tile });
  if (square === " ") return s("rect", { class: "floor-swatch", ...tile });
  if (square === "@") return s("g", { class: "piece-flyer" }, s("rect", { class: "ring", x: -0.25, y: -0.25, width: 0.5, height: 0.5, rx: 0.03 }));
  const d = outlines[square];
  return s("g", { class: `piece-${square}` }, s("path", { class: "body", d }), s("path", { class: "facet", d, transform: "scale(.55)" }));
}

/**
 * The CSS transform that puts a piece on a square.
 * @param {Point} point
 */
const place = ([row, column]) => `translate(${column + 0.5}px, ${row + 0.5}px)`;

export class BoardView {
  #ground = s("g");
  #layer = s("g");
  #marks = s("g");
  /** @type {Map<string, SVGGElement>} */
  #pieces = new Map();
  element = s("svg", { class: "board", role: "img" }, this.#ground, this.#layer, this.#marks);

  /** @param {string[]} rows */
  draw(rows) {
    const height = rows.length;
    const width = rows[0].length;
    let walls = "";
    let grid = "";
    this.#pieces.clear();
    rows.forEach((squares, row) => {
      [...squares].forEach((square, column) => {
        if (square === "#") {
          walls += `M${column} ${row}h1v1h-1z`;
          return;
        }
        grid += `M${column} ${row}h1m-1 0v1`;
        if (square === " ") return;
        const piece = s("g", { class: "piece" }, shape(square));
        piece.style.transform = place([row, column]);
        this.#pieces.set(String([row, column]), piece);
      });
    });
    set(this.element, { viewBox: `0 0 ${width} ${height}`, "aria-label": `A board of ${height} rows and ${width} columns` });
    fill(this.#ground,
      s("rect", { class: "floor", x: 0.5, y: 0.5, width: width - 1, height: height - 1 }),
      s("path", { class: "grid", d: grid }),
      s("path", { class: "wall", d: walls }));
    fill(this.#layer, ...this.#pieces.values());
  }

  /** @param {Point[]} points the squares to ring */
  mark(points) {
    fill(this.#marks, ...points.map(([row, column]) => s("circle", { class: "mark", cx: column + 0.5, cy: row + 0.5, r: 0.44 })));
  }

  /**
   * Animates a step on the board as it is drawn, unless the user has asked for
   * less motion. Every piece falls at the same pace, so none passes through another.
   * @param {Step} step
   */
  async animate({ slides, vanished }) {
    if (reducedMotion.matches) return;
    const pieceAt = (/** @type {Point} */ point) => this.#pieces.get(String(point));
    const landed = new Map(slides.map(({ from, to }) => [String(to), pieceAt(from)]));
    const doomed = vanished.map((point) => landed.get(String(point)) ?? pieceAt(point));
    await Promise.all(slides.map(({ from, to }) => {
      const distance = Math.abs(to[0] - from[0]) + Math.abs(to[1] - from[1]);
      // The easing is the parabola of a steady acceleration.
      return pieceAt(from)?.animate({ transform: place(to) },
        { duration: 150 * Math.sqrt(distance), easing: "cubic-bezier(.333, 0, .667, .333)", fill: "forwards" }).finished;
    }));
    await Promise.all(doomed.map((piece) =>
      piece?.firstElementChild?.animate({ transform: ["scale(1)", "scale(1.35)", "scale(0)"], opacity: [1, 1, 0] },
        { duration: 420, easing: "ease-in-out", fill: "forwards" }).finished));
  }
}
