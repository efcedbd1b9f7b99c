// Plays the frames that the engine made for a solution.

import { BoardView, directions, reducedMotion } from "./board.js";
import { button, fill, h, reveal, set } from "./dom.js";
import { plural } from "./format.js";
import { icon } from "./icons.js";
import { sleep } from "./redraw.js";
import { iconButton } from "./widgets.js";

/** @import { Frames } from "./types.js" */

export class Player {
  #view = new BoardView();
  /** The number of moves made, the one being animated included. */
  #at = 0;
  /** Counts the user's commands. An animation stops once it is no longer the latest. */
  #turn = 0;
  #playing = false;
  #toggle = button({ class: "toggle" }, () => (this.#playing ? this.pause() : this.#play()));
  #caption = h("p", { class: "caption", role: "status" });
  #chips;
  #chipBox;

  /** @param {Frames} frames */
  constructor(frames) {
    this.frames = frames;
    this.#chips = [
      button({}, () => this.#jump(0), "Start"),
      ...frames.moves.map(({ move }, i) =>
        button({ tabindex: -1, "aria-label": `Move ${i + 1}: ${directions[move]}` }, () => this.#stepTo(i + 1), move, icon(move))),
    ];
    const still = frames.moves.length === 0;
    this.#chipBox = h("div", { class: "row moves", hidden: still }, ...this.#chips);
    this.element = h("div", { class: "stack player", role: "group", "aria-label": "Replay. The left and right arrow keys step through it.", tabindex: -1 },
      h("div", { class: "stage" }, this.#view.element),
      h("div", { class: "row spread", hidden: still },
        h("div", { class: "row" },
          this.#toggle,
          iconButton("first", "To the start", () => this.#jump(0)),
          iconButton("back", "Step back", () => this.#jump(this.#at - 1)),
          iconButton("forward", "Step forward", () => this.#stepTo(this.#at + 1)),
          iconButton("last", "To the end", () => this.#jump(frames.moves.length))),
        this.#caption),
      this.#chipBox);
    this.#jump(0);
  }

  /** Comes into sight, and plays from the start unless the user has asked for less motion. */
  enter() {
    reveal(this.element);
    reveal(this.#view.element);
    this.#toggle.focus({ preventScroll: true });
    if (this.#at === 0 && !reducedMotion.matches) this.#play();
  }

  async #play() {
    const total = this.frames.moves.length;
    this.#jump(this.#at < total ? this.#at : 0, true);
    const turn = this.#turn;
    while (this.#at < total) {
      await sleep(reducedMotion.matches ? 900 : 320);
      if (turn !== this.#turn || !this.element.isConnected) break;
      await this.#animateNextMove();
    }
    if (turn === this.#turn) this.pause();
  }

  pause() {
    this.#jump(this.#at);
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    if (event.key === "ArrowLeft") this.#jump(this.#at - 1);
    else if (event.key === "ArrowRight") this.#stepTo(this.#at + 1);
    else if (event.key === "Home") this.#jump(0);
    else if (event.key === "End") this.#jump(this.frames.moves.length);
    else return;
    event.preventDefault();
  }

  /** @param {number} at */
  #jump(at, playing = false) {
    this.#turn++;
    this.#at = Math.max(at, 0);
    this.#playing = playing;
    this.#view.draw(this.frames.moves[this.#at - 1]?.steps.at(-1)?.after ?? this.frames.board);
    this.#describe();
  }

  /** @param {number} at */
  #stepTo(at) {
    if (at > this.frames.moves.length) return;
    this.#jump(at - 1);
    this.#animateNextMove();
  }

  async #animateNextMove() {
    const turn = this.#turn;
    const { steps } = this.frames.moves[this.#at];
    this.#at++;
    this.#describe();
    for (const step of steps) {
      await this.#view.animate(step);
      if (turn !== this.#turn) return;
      this.#view.draw(step.after);
    }
  }

  #describe() {
    const { moves } = this.frames;
    const last = moves[this.#at - 1];
    const gone = last?.steps.reduce((n, step) => n + step.vanished.length, 0);
    fill(this.#toggle, icon(this.#playing ? "pause" : "play"), this.#playing ? "Pause" : "Play");
    this.#chips.forEach((chip, i) => set(chip, { "aria-current": i === this.#at && "step" }));
    // Only the box scrolls, so the board stays in sight.
    this.#chipBox.scrollTop = this.#chips[this.#at].offsetTop - this.#chipBox.clientHeight / 3;
    this.#caption.textContent = last
      ? `Move ${this.#at} of ${moves.length}: ${directions[last.move]}${gone ? `, ${gone} gems vanish` : ""}`
      : `Start: ${plural(moves.length, "move")} to go`;
  }
}
