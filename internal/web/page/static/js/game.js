// Lets the user play a board. The server makes each move, and searches each position.

import * as api from "./api.js";
import { BoardView, directions } from "./board.js";
import { button, h, refresh, reveal, set } from "./dom.js";
import { count, plural } from "./format.js";
import { need, redraw } from "./redraw.js";
import { iconButton } from "./widgets.js";
import { explain, reason, sentence, waiting } from "./wording.js";

/** @import { Analysis, Move } from "./types.js" */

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
  /** The position after each move. */
  #played;
  #save;
  /** The shortest solution of a position, or that it has none, once that is known. @type {Map<string, Analysis | undefined>} */
  #outlooks = new Map();
  /** The user's commands run in turn, so a quick hand loses none. */
  #commands = Promise.resolve();
  #waiting = 0;
  /** The position for which the user wants a hint. @type {string[] | undefined} */
  #hinted;
  /** Why the last command, a move, was not made. @type {{move: Move, error: unknown} | undefined} */
  #failure;
  /** @type {PointerEvent | undefined} */
  #swipeStart;

  #view = new BoardView();
  #score = h("p", { id: "score", class: "caption" });
  #outlook = h("p", { id: "outlook", role: "status" });
  #undo = button({ id: "take-back" }, () => this.undo(), "Undo");
  #restart = button({ id: "restart" }, () => this.#goBack(0), "Restart");
  #pad = Object.values(arrows).map((move) => iconButton(move, `Move ${directions[move]}`, () => this.#move(move)));

  /**
   * @param {string[]} start
   * @param {string[][]} played
   * @param {(played: string[][]) => void} save hears of each change
   */
  constructor(start, played, save) {
    this.start = start;
    this.#played = played;
    this.#save = save;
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
      h("div", { class: "row spread" }, this.#outlook, this.#score));
    this.#view.draw(this.#here);
  }

  get #here() {
    return this.#played.at(-1) ?? this.start;
  }

  enter() {
    reveal(this.element);
    this.element.focus({ preventScroll: true });
  }

  undo() {
    this.#goBack(-1);
  }

  /** @param {KeyboardEvent} event */
  key(event) {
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

  /** @param {() => Promise<void> | void} command */
  #enqueue(command) {
    this.#waiting++;
    this.#commands = this.#commands.then(() => {
      this.#waiting--;
      this.#failure = undefined;
      return this.element.isConnected ? command() : undefined;
    });
  }

  /** @param {string[][]} played */
  #reach(played) {
    this.#played = played;
    this.#save(played);
  }

  /** @param {number} end of the moves to keep, as for slice */
  #goBack(end) {
    this.#enqueue(() => {
      this.#reach(this.#played.slice(0, end));
      this.#view.draw(this.#here);
    });
  }

  #hint() {
    this.#enqueue(() => {
      this.#hinted = this.#here;
      redraw();
    });
  }

  /** @param {Move} move */
  #move(move) {
    this.#enqueue(() => this.#make(move).catch((error) => {
      this.#failure = { move, error };
    }).finally(redraw));
  }

  /** @param {Move} move */
  async #make(move) {
    const from = this.#here;
    const outlook = this.#outlooks.get(String(from));
    if (outlook?.moves === "") return;
    const { moves: [{ steps }] } = await api.frames(from, move);
    const rows = steps.at(-1)?.after ?? from;
    if (String(rows) === String(from) || !this.element.isConnected) return;
    if (!this.#outlooks.get(String(rows))) this.#outlooks.set(String(rows), inherit(outlook, move));
    this.#hinted = undefined;
    this.#reach([...this.#played, rows]);
    for (const step of steps) {
      if (this.#waiting === 0) await this.#view.animate(step);
      this.#view.draw(step.after);
    }
  }

  /**
   * Searches a position, unless it is known.
   * @param {string[]} rows
   * @returns {{value?: Analysis, fault?: Error}}
   */
  #lookAhead(rows) {
    const known = this.#outlooks.get(String(rows));
    if (known) return { value: known };
    const asked = need(["outlook", rows], (signal) => api.analyze(rows, ["moves"], signal));
    this.#outlooks.set(String(rows), asked.value);
    return asked;
  }

  draw() {
    const made = this.#played.length;
    const start = this.#lookAhead(this.start).value;
    const here = this.#lookAhead(this.#here);
    const shortest = start?.moves?.length;
    const hint = this.#hinted === this.#here && here.value?.moves?.[0];
    const [tone, words] = this.#words(start, here);
    refresh(this.#score, `${plural(made, "move")} made`, shortest !== undefined && ` · the shortest is ${count(shortest)}`);
    refresh(this.#outlook, words);
    set(this.#outlook, { "data-tone": tone });
    set(this.#undo, { "aria-disabled": String(made === 0) });
    set(this.#restart, { "aria-disabled": String(made === 0) });
    Object.values(arrows).forEach((move, i) => this.#pad[i].classList.toggle("hinted", move === hint));
  }

  /**
   * @param {Analysis | undefined} start
   * @param {{value?: Analysis, fault?: Error}} here
   * @returns {[tone: string, words: string]}
   */
  #words(start, { value, fault }) {
    if (this.#failure) return ["invalid", `Could not move ${directions[this.#failure.move]}. ${explain(this.#failure.error)}`];
    if (fault) return ["gave-up", `Could not look ahead. ${explain(fault)}`];
    if (!value) return ["pending", waiting("Looking ahead…")];
    const { status, moves, error = "" } = value;
    const made = this.#played.length;
    if (status === "unsolvable") {
      return ["invalid", start?.status === "unsolvable" ? "No moves can clear this board." : "The board can no longer be cleared. Undo, or restart."];
    }
    if (moves === undefined) return ["gave-up", `It is not known whether the board can be cleared from here. ${sentence(reason(error))}`];
    if (moves === "" && made === 0) return ["pending", "The board has no gems to clear."];
    if (moves === "") return ["solved", made === start?.moves?.length ? "Cleared in the fewest moves!" : "Cleared!"];
    if (this.#hinted === this.#here) return ["running", `Move ${directions[/** @type {Move} */ (moves[0])]}: ${plural(moves.length, "move")} to go.`];
    return ["pending", made === 0 ? "Use the arrow keys, the buttons or a swipe." : "The board can still be cleared."];
  }
}
