// Lets the user play a board. The server makes each move, and searches each position.

import * as api from "./api.js";
import { BoardView, directions } from "./board.js";
import { button, fill, h, set } from "./dom.js";
import { count, plural } from "./format.js";
import { Notice } from "./notice.js";
import { iconButton } from "./widgets.js";
import { reason, sentence } from "./wording.js";

/** @import { Analysis, Move } from "./types.js" */

/**
 * @typedef {object} Position
 * @property {string[]} rows
 * @property {Analysis} [outlook] its shortest solution, or that it has none, once that is known
 */

/** @type {Record<string, Move>} */
const arrows = { ArrowLeft: "L", ArrowUp: "U", ArrowDown: "D", ArrowRight: "R" };

/** The least length of a swipe, in pixels. */
const leastSwipe = 24;

/**
 * What a position's outlook says of the next, with no search.
 * @param {Analysis | undefined} outlook
 * @param {Move} move
 * @returns {Analysis | undefined}
 */
function inherit(outlook, move) {
  if (outlook?.status === "unsolvable") return outlook;
  if (outlook?.moves?.startsWith(move)) return { status: "solved", moves: outlook.moves.slice(1) };
  return undefined;
}

export class Game {
  /** From the start to the present position. @type {Position[]} */
  #path;
  #signal;
  /** The user's commands run in turn, so a quick hand loses none. */
  #commands = Promise.resolve();
  #waiting = 0;
  #search = new AbortController();
  #hinting = false;
  /** @type {PointerEvent | undefined} */
  #swipeStart;

  #view = new BoardView();
  #score = h("p", { id: "score", class: "caption" });
  #outlook = h("p", { id: "outlook", role: "status" });
  #notice = new Notice();
  #undo = button({ id: "take-back" }, () => this.undo(), "Undo");
  #restart = button({ id: "restart" }, () => this.#goBack(() => 1), "Restart");
  #pad = Object.values(arrows).map((move) => iconButton(move, `Move ${directions[move]}`, () => this.#move(move)));

  /**
   * @param {string[]} rows
   * @param {AbortSignal} signal
   */
  constructor(rows, signal) {
    this.#path = [{ rows }];
    this.#signal = signal;
    const stage = h("div", { class: "stage swipes" }, this.#view.element);
    stage.addEventListener("pointerdown", (event) => {
      this.#swipeStart = event.isPrimary ? event : undefined;
      stage.setPointerCapture(event.pointerId);
    });
    stage.addEventListener("pointerup", (event) => this.#swipe(event));
    this.element = h("div", { class: "stack game", role: "group", "aria-label": "Play. The arrow keys move.", tabindex: -1 },
      stage,
      h("div", { class: "row spread" },
        h("div", { class: "row pad" }, ...this.#pad),
        h("div", { class: "row" }, this.#undo, this.#restart, button({ id: "hint" }, () => this.#hint(), "Hint"))),
      h("div", { class: "row spread" }, this.#outlook, this.#score),
      this.#notice.element);
    this.element.addEventListener("keydown", (event) => this.#key(event));
    this.#arrive();
  }

  get #here() {
    return this.#path[this.#path.length - 1];
  }

  focus() {
    this.element.focus({ preventScroll: true });
  }

  undo() {
    this.#goBack(() => Math.max(this.#path.length - 1, 1));
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in arrows) this.#move(arrows[event.key]);
    else if (event.key === "Backspace") this.undo();
    else return;
    event.preventDefault();
  }

  /** @param {PointerEvent} end */
  #swipe(end) {
    const start = this.#swipeStart;
    this.#swipeStart = undefined;
    if (start?.pointerId !== end.pointerId) return;
    const across = end.clientX - start.clientX;
    const down = end.clientY - start.clientY;
    if (Math.hypot(across, down) < leastSwipe) return;
    if (Math.abs(across) > Math.abs(down)) this.#move(across > 0 ? "R" : "L");
    else this.#move(down > 0 ? "D" : "U");
  }

  /**
   * @param {string} action names the command if it fails
   * @param {() => Promise<void> | void} command
   */
  #enqueue(action, command) {
    this.#waiting++;
    this.#commands = this.#commands.then(async () => {
      this.#waiting--;
      this.#notice.clear();
      try {
        await command();
      } catch (error) {
        this.#notice.failed(action, error);
      }
    });
  }

  /** @param {() => number} length of the path to keep */
  #goBack(length) {
    this.#enqueue("go back", () => {
      this.#path.length = length();
      this.#arrive();
    });
  }

  #hint() {
    this.#enqueue("give a hint", () => {
      this.#hinting = true;
      this.#describe();
      this.#lookAhead();
    });
  }

  /** @param {Move} move */
  #move(move) {
    this.#enqueue(`move ${directions[move]}`, async () => {
      const from = this.#here;
      if (from.outlook?.moves === "") return;
      const { moves: [{ steps }], cleared } = await api.frames(from.rows, move, this.#signal);
      const rows = steps.at(-1)?.after ?? from.rows;
      if (String(rows) === String(from.rows)) return;
      this.#path.push({ rows, outlook: cleared ? { status: "solved", moves: "" } : inherit(from.outlook, move) });
      this.#hinting = false;
      this.#describe();
      this.#lookAhead();
      for (const step of steps) {
        if (this.#waiting === 0) await this.#view.animate(step);
        this.#view.draw(step.after);
      }
    });
  }

  #arrive() {
    this.#hinting = false;
    this.#view.draw(this.#here.rows);
    this.#describe();
    this.#lookAhead();
  }

  /** Searches the start, and then the present position, unless they are known. It drops any earlier search. */
  async #lookAhead() {
    this.#search.abort();
    this.#search = new AbortController();
    const signal = AbortSignal.any([this.#signal, this.#search.signal]);
    try {
      await Promise.all([...new Set([this.#path[0], this.#here])].map(async (position) => {
        position.outlook ??= await api.analyze(position.rows, ["moves"], signal);
        this.#describe();
      }));
    } catch (error) {
      this.#notice.failed("look ahead", error);
    }
  }

  #describe() {
    const made = this.#path.length - 1;
    const shortest = this.#path[0].outlook?.moves?.length;
    const hint = this.#hinting && this.#here.outlook?.moves?.[0];
    const [tone, words] = this.#words(made, shortest);
    fill(this.#score, `${plural(made, "move")} made`, shortest !== undefined && ` · the shortest is ${count(shortest)}`);
    fill(this.#outlook, words);
    set(this.#outlook, { "data-tone": tone });
    set(this.#undo, { "aria-disabled": String(made === 0) });
    set(this.#restart, { "aria-disabled": String(made === 0) });
    Object.values(arrows).forEach((move, i) => this.#pad[i].classList.toggle("hinted", move === hint));
  }

  /**
   * @param {number} made
   * @param {number | undefined} shortest
   * @returns {[tone: string, words: string]}
   */
  #words(made, shortest) {
    const { outlook } = this.#here;
    if (!outlook) return ["pending", "Looking ahead…"];
    const { status, moves, error = "" } = outlook;
    if (status === "unsolvable") {
      const hopeless = this.#path[0].outlook?.status === "unsolvable";
      return ["invalid", hopeless ? "No moves can clear this board." : "The board can no longer be cleared. Undo, or restart."];
    }
    if (moves === undefined) return ["gave-up", `It is not known whether the board can be cleared from here. ${sentence(reason(error))}`];
    if (moves === "" && made === 0) return ["pending", "The board has no gems to clear."];
    if (moves === "") return ["solved", made === shortest ? "Cleared in the fewest moves!" : "Cleared!"];
    if (this.#hinting) return ["running", `Move ${directions[/** @type {Move} */ (moves[0])]}: ${plural(moves.length, "move")} to go.`];
    return ["pending", made === 0 ? "Use the arrow keys, the buttons or a swipe." : "The board can still be cleared."];
  }
}
