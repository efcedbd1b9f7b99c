// A case of a batch in a dialog, which plays its solution.

import * as api from "./api.js";
import { button, fill, h, refresh, region } from "./dom.js";
import { icon } from "./icons.js";
import { boardLink } from "./link.js";
import { Player } from "./player.js";
import { need } from "./redraw.js";
import { verdict } from "./verdict.js";
import { badge, loading, modal, trouble } from "./widgets.js";

/** @import { Answer } from "./types.js" */

export class Replay {
  #answer;
  #dialog;
  #screen = region();
  /** @type {Player | undefined} */
  #player;

  /**
   * @param {string} title
   * @param {Answer} answer
   * @param {number} maxMoves
   */
  constructor(title, answer, maxMoves) {
    this.#answer = answer;
    this.#dialog = modal(title, answer.board ? "broad" : "",
      h("div", { class: "row spread" },
        h("div", { class: "row" }, h("h2", {}, title), badge(answer.status), answer.id !== undefined && h("code", { class: "muted wraps" }, JSON.stringify(answer.id))),
        h("div", { class: "row" },
          answer.board && h("a", { class: "button", href: boardLink(answer.board, String(maxMoves)) }, "Open in Solve"),
          button({ class: "square", "aria-label": "Close", autofocus: true }, () => this.#dialog.close(), icon("close")))),
      verdict(answer, maxMoves), this.#screen);
    this.#dialog.addEventListener("keydown", (event) => event.altKey || event.ctrlKey || event.metaKey || this.#player?.key(event));
  }

  draw() {
    const { board, moves = "" } = this.#answer;
    if (!board || this.#player || !this.#dialog.open) return;
    const frames = need(["frames", board, moves], (signal) => api.frames(board, moves, signal));
    if (!frames.value) return refresh(this.#screen, trouble("show the board", frames.fault) ?? loading());
    this.#player = new Player(frames.value);
    fill(this.#screen, this.#player.element);
    this.#player.enter();
  }
}
