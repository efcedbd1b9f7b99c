// The board's card, which shows the editor, a game or a replay.

import { button, fill, h, set } from "./dom.js";

/** @import { Editor } from "./editor.js" */
/** @import { Game } from "./game.js" */
/** @import { Player } from "./player.js" */

export class Screens {
  /** @type {Game | undefined} */
  game;
  /** @type {Player | undefined} */
  #player;
  #editor;
  #screen = h("div");
  #tabs;

  /**
   * @param {Editor} editor
   * @param {() => void} play hears that the user wants a game
   * @param {HTMLElement} corner
   */
  constructor(editor, play, corner) {
    this.#editor = editor;
    this.#tabs = {
      draw: button({ id: "draw" }, () => this.draw(), "Draw"),
      play: button({ id: "play" }, play, "Play"),
      replay: button({ id: "replay" }, () => this.#player && this.replay(this.#player), "Replay"),
    };
    this.element = h("section", { class: "card stack screens", "aria-label": "Board" },
      h("div", { class: "row spread" }, h("div", { class: "segments" }, ...Object.values(this.#tabs)), corner),
      this.#screen);
  }

  /** Goes back to the editor, and drops the game and the replay, whose board has changed. */
  reset() {
    this.draw();
    this.game = undefined;
    this.#player = undefined;
    this.#tabs.replay.disabled = true;
  }

  draw() {
    this.#show("draw", this.#editor.element);
  }

  /** @param {Game} game */
  play(game) {
    this.game = game;
    this.#show("play", game.element);
    this.reveal();
    game.focus();
  }

  /** @param {Player} player */
  replay(player) {
    this.#player = player;
    this.#tabs.replay.disabled = false;
    this.#show("replay", player.element);
    this.reveal();
    player.focus();
  }

  reveal() {
    this.element.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {"draw" | "play" | "replay"} name
   * @param {HTMLElement} screen
   */
  #show(name, screen) {
    this.#player?.pause();
    if (screen.parentNode !== this.#screen) fill(this.#screen, screen);
    for (const [other, tab] of Object.entries(this.#tabs)) set(tab, { "aria-pressed": String(other === name) });
  }
}
