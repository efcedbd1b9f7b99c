// The Solve view: the draft as text and on a screen (the editor, a game or a replay), and its answer.

import { AnswerCard } from "./answer.js";
import * as api from "./api.js";
import { button, fill, h, refresh, reveal } from "./dom.js";
import { Draft, drawing } from "./draft.js";
import { Editor } from "./editor.js";
import { examples } from "./examples.js";
import { BoardForm } from "./form.js";
import { count } from "./format.js";
import { Game } from "./game.js";
import { icon } from "./icons.js";
import { boardLink, setAddress } from "./link.js";
import { Player } from "./player.js";
import { readingOf } from "./reading.js";
import { redraw } from "./redraw.js";
import { uploads } from "./uploads.js";
import { isMoveLimit, modal } from "./widgets.js";

/** @import { Activity } from "./draft.js" */
/** @import { Reading } from "./reading.js" */
/** @import { Settings } from "./types.js" */

export class SolveView {
  title = "Solve";
  #draft;
  #form;
  #answer;
  #editor;
  /** @type {Game | undefined} */
  #game;
  /** @type {Player | undefined} */
  #player;
  /** @type {Editor | Game | Player | undefined} */
  #shown;
  /** The first board in the text, once that is known. @type {string[] | undefined} */
  #rows;
  #copiedLink = "";
  /** What the page last scrolled to, so that it does so once. @type {Element | null | undefined} */
  #revealed;

  #toolbar = h("div", { class: "row spread" });
  #screen = h("div");

  /**
   * @param {Settings} settings
   * @param {AbortSignal} signal ends when the user leaves the view
   */
  constructor(settings, signal) {
    this.#draft = new Draft({ ...drawing(examples[0].rows), limit: String(settings.max_moves) });
    this.#form = new BoardForm(this.#draft, () => this.#solve());
    this.#answer = new AnswerCard(this.#draft);
    this.#editor = new Editor(this.#draft);
    this.element = h("div", { class: "solve" },
      h("h1", { class: "unseen" }, "Solve a board"),
      h("section", { class: "card stack screens", "aria-label": "Board" }, this.#toolbar, this.#screen),
      this.#form.element, this.#answer.element);
    addEventListener("keydown", (event) => this.#key(event), { signal });
  }

  draw() {
    const { present, screen, search, game } = this.#draft.work;
    const reading = readingOf(present);
    const { rows } = reading;
    this.#rows = rows;
    const begun = search !== "none" || screen === "play" || game.length > 0;
    if (rows && begun && isMoveLimit(String(Number(present.limit)))) setAddress(this.#link(rows));

    this.#form.draw(reading);
    const { frames, spare } = this.#answer.draw(reading);
    this.#drawEditor(reading);
    this.#editor.mark(spare ?? []);
    if (frames !== this.#player?.frames) this.#player = frames && new Player(frames);
    if (String(rows) !== String(this.#game?.start)) this.#game = undefined;
    if (rows && screen === "play") this.#game ??= new Game(rows, game, (game) => this.#draft.set({ game }));
    const shown = { draw: this.#editor, play: this.#game, replay: this.#player }[screen] ?? this.#editor;
    if (shown instanceof Game) shown.draw();
    this.#drawToolbar(shown);
    this.#show(shown);
  }

  /** @param {Reading} reading */
  #drawEditor({ state, rows, cases = 0, fault }) {
    const asBatch = button({ id: "as-batch" }, () => this.#solveAsBatch(), "Solve all as a batch");
    if (state === "blank" || (cases === 1 && !fault)) this.#editor.show(rows);
    else if (state === "unread") this.#editor.lock(undefined);
    else if (state === "too long") this.#editor.lock(undefined, h("p", {}, "The text is too long to draw."), asBatch);
    else if (!rows) this.#editor.lock(undefined, h("p", {}, "The text has a fault. Fix it, or undo, to draw again."));
    else {
      this.#editor.lock(rows,
        h("p", {}, cases > 1 ? `The text holds ${count(cases)} boards. Solve and Play take this one, the first.` : "The rest of the text has a fault."),
        h("div", { class: "row" }, cases > 1 && asBatch, button({ id: "keep-first" }, () => this.#draft.change(drawing(rows)), "Keep only this one")));
    }
  }

  /** @param {Editor | Game | Player} shown */
  #drawToolbar(shown) {
    const copied = this.#rows && this.#copiedLink === this.#link(this.#rows);
    refresh(this.#toolbar,
      h("div", { class: "segments" },
        button({ id: "draw", "aria-pressed": String(shown === this.#editor) }, () => this.#choose({ screen: "draw" }), "Draw"),
        button({ id: "play", "aria-pressed": String(shown === this.#game) }, () => this.#choose({ screen: "play" }), "Play"),
        button({ id: "replay", "aria-pressed": String(shown === this.#player), disabled: !this.#player }, () => this.#choose({ screen: "replay" }), "Replay")),
      button({ id: "share" }, () => this.#copyLink(), icon("link"), copied ? "Link copied" : "Copy link"));
  }

  /**
   * Scrolls to what the user is waiting for, and then to a new screen, which matters more if only one fits.
   * @param {Editor | Game | Player} shown
   */
  #show(shown) {
    const changed = shown !== this.#shown;
    if (changed) {
      if (this.#shown instanceof Player) this.#shown.pause();
      this.#shown = shown;
      fill(this.#screen, shown.element);
    }
    const awaited = this.#awaited();
    if (awaited !== this.#revealed) reveal(awaited);
    this.#revealed = awaited;
    if (changed && !(shown instanceof Editor)) shown.enter();
  }

  #awaited() {
    const { screen } = this.#draft.work;
    if (screen !== "draw" && !this.#rows) return this.#form.notice;
    return screen === "play" ? undefined : this.#answer.headline;
  }

  /** @param {Partial<Activity>} activity */
  #choose(activity) {
    this.#editor.settle();
    if (activity.screen !== "draw") this.#revealed = undefined;
    this.#draft.set(activity);
  }

  /**
   * A game or a replay takes its keys wherever the focus is, but for the form.
   * @param {KeyboardEvent} event
   */
  #key(event) {
    if (event.altKey || document.querySelector("dialog")) return;
    const inForm = document.activeElement?.matches("input, textarea, select");
    const screen = inForm || this.#shown instanceof Editor ? undefined : this.#shown;
    const playing = screen instanceof Game;
    const key = event.key.toLowerCase();
    if (!event.ctrlKey && !event.metaKey) return screen?.key(event);
    if (key === "enter") this.#solve();
    else if (key === "z" && !event.shiftKey) (playing ? screen : this.#draft).undo();
    else if ((key === "z" || key === "y") && !playing) this.#draft.redo();
    else return;
    event.preventDefault();
  }

  /** It never takes the user out of a game. */
  #solve() {
    this.#editor.settle();
    if (!this.#form.element.reportValidity()) return;
    const playing = this.#shown instanceof Game;
    this.#answer.renew();
    this.#choose({ search: "wanted", screen: playing ? "play" : "replay" });
    if (playing) reveal(this.#answer.headline);
  }

  #solveAsBatch() {
    if (!this.#form.element.reportValidity()) return;
    const { text, limit } = this.#draft.work.present;
    uploads.add(new File([text], "pasted-boards.txt"), { "max-moves": Number(limit) });
    location.hash = "#/batches";
  }

  /** @param {string[]} rows */
  #link(rows) {
    const { present, screen } = this.#draft.work;
    return boardLink(rows, String(Number(present.limit)), screen === "play");
  }

  async #copyLink() {
    this.#editor.settle();
    if (!this.#form.element.reportValidity()) return;
    // The click may come before the text has been read. If that fails, the form says why.
    const rows = this.#rows ?? (await api.readText(this.#draft.work.present.text).catch(() => undefined))?.board;
    if (!rows) return reveal(this.#form.notice);
    const link = this.#link(rows);
    const address = new URL(link, location.href).href;
    try {
      await navigator.clipboard.writeText(address);
      this.#copiedLink = link;
      redraw();
    } catch {
      // Browsers keep the clipboard from a page that came over plain HTTP from another machine.
      const box = h("input", { value: address, readonly: true, "aria-label": "Link" });
      const dialog = modal("Link to this board", "", h("h2", {}, "Link to this board"), box,
        h("div", { class: "row end" }, button({}, () => dialog.close(), "Close")));
      box.select();
    }
  }
}
