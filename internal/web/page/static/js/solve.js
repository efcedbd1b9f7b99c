// The Solve view: the draft, as text and as a drawing, and its answer.

import { noteEdit, noteSolve, openAddress } from "./address.js";
import { AnswerCard } from "./answer.js";
import * as api from "./api.js";
import { button, fill, h } from "./dom.js";
import { Draft, drawing } from "./draft.js";
import { Editor } from "./editor.js";
import { examples } from "./examples.js";
import { count } from "./format.js";
import { Game } from "./game.js";
import { health } from "./health.js";
import { icon } from "./icons.js";
import { boardLink } from "./link.js";
import { Notice } from "./notice.js";
import { Player } from "./player.js";
import { Screens } from "./screens.js";
import { TextBox } from "./textbox.js";
import { uploads } from "./uploads.js";
import { field, modal, moveLimit } from "./widgets.js";
import { remark, sentence } from "./wording.js";

/** @import { Frames, Problem, Settings } from "./types.js" */

/** How long the user must pause, in milliseconds, before the server reads the text. */
const readDelay = 150;

export class SolveView {
  #draft;
  #editor;
  #screens;
  #text = new TextBox((text, gesture) => this.#draft.change({ text, drawn: false }, gesture));
  #limit = moveLimit();
  #examples = h("select", { "aria-label": "Load an example" },
    h("option", { value: "", disabled: true }, "Examples"), ...examples.map(({ name }, i) => h("option", { value: i }, name)));
  #fault = new Notice();
  #remarks = new Notice();
  #share = button({ id: "share" }, () => this.#copyLink());
  #answer = new AnswerCard((points) => {
    this.#editor.mark(points);
    if (points.length === 0) return;
    this.#screens.draw();
    this.#screens.reveal();
  });

  /** Ends all that is under way for this version of the draft. Hanging up stops a search. */
  #work = new AbortController();
  /** The search under way. @type {AbortController | undefined} */
  #search;
  /** The first board in the text, once the server has been asked. @type {Promise<string[] | undefined> | undefined} */
  #board;

  /**
   * @param {URLSearchParams} query
   * @param {Settings} settings
   * @param {AbortSignal} signal ends when the user leaves the view
   */
  constructor(query, settings, signal) {
    const usualLimit = String(settings.max_moves);
    this.#draft = new Draft({ ...drawing(examples[0].rows), limit: usualLimit }, () => {
      noteEdit();
      this.#showDraft();
    });
    this.#editor = new Editor(this.#draft);
    this.#screens = new Screens(this.#editor, () => this.#play(), this.#share);
    this.element = this.#layout();
    signal.addEventListener("abort", () => this.#work.abort());
    addEventListener("keydown", (event) => this.#key(event), { signal });
    health.addEventListener("change", () => health.outage || this.#firstBoard(), { signal });

    const { solve, fault } = openAddress(this.#draft, query, usualLimit);
    this.#showDraft();
    if (solve) this.#solve();
    if (fault) this.#answer.refused(fault);
  }

  #layout() {
    this.#examples.addEventListener("change", () => {
      const { rows, limit = this.#limit.value } = examples[Number(this.#examples.value)];
      this.#draft.change({ ...drawing(rows), limit });
    });
    this.#limit.addEventListener("input", () => this.#draft.change({ limit: this.#limit.value }, this.#limit));
    const form = h("form", { class: "card stack" },
      h("div", { class: "row spread" }, h("h2", {}, h("label", { for: "board-text" }, "Board as text")), this.#examples),
      this.#text.element, this.#fault.element, this.#remarks.element,
      h("div", { class: "row spread" },
        field("Move limit", this.#limit), h("button", { class: "primary", type: "submit", title: "Ctrl+Enter" }, "Solve")));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#solve();
    });
    return h("div", { class: "solve" }, h("h1", { class: "unseen" }, "Solve a board"), this.#screens.element, form, this.#answer.element);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || document.querySelector("dialog")) return;
    const key = event.key.toLowerCase();
    const { game } = this.#screens;
    const playing = game?.element.isConnected && !document.activeElement?.closest("form");
    if (key === "enter") this.#solve();
    else if (key === "z" && !event.shiftKey) (playing ? game : this.#draft).undo();
    else if ((key === "z" || key === "y") && !playing) this.#draft.redo();
    else return;
    event.preventDefault();
  }

  /** Makes every control show the draft, and drops all that belonged to its last version. */
  #showDraft() {
    const { text, drawn, limit } = this.#draft.present;
    this.#work.abort();
    this.#work = new AbortController();
    this.#search = undefined;
    this.#board = undefined;

    this.#text.show(text);
    if (this.#limit.value !== limit) this.#limit.value = limit;
    this.#examples.selectedIndex = 1 + examples.findIndex(({ rows }) => rows.join("\n") === text);
    if (drawn) this.#editor.show(text.split("\n"));
    else if (text.trim()) this.#editor.lock(undefined);
    else this.#editor.show();
    this.#editor.mark([]);
    this.#screens.reset();
    this.#fault.clear();
    this.#remarks.clear();
    this.#answer.idle();
    fill(this.#share, icon("link"), "Copy link");

    const { signal } = this.#work;
    if (text.trim()) setTimeout(() => signal.aborted || this.#firstBoard(), readDelay);
  }

  #firstBoard() {
    this.#board ??= this.#read(this.#work.signal);
    return this.#board;
  }

  /** The first board, for an action of the user's. If there is none, they are shown why. */
  async #neededBoard() {
    const rows = await this.#firstBoard();
    if (!rows) this.#fault.reveal();
    return rows;
  }

  /**
   * Has the server read the text, as it would a file.
   * @param {AbortSignal} signal
   */
  async #read(signal) {
    const { text, drawn } = this.#draft.present;
    if (!text.trim()) {
      this.#fault.error("There is no board yet. Paste one here, draw one, or choose an example.");
      return undefined;
    }
    try {
      const reading = await api.readText(text, signal);
      this.#showReading(reading);
      return reading.board;
    } catch (error) {
      if (signal.aborted) return undefined;
      const status = error instanceof api.APIError && error.status;
      if (error instanceof api.APIError && status === 400) {
        this.#showFault(error.problem);
        this.#editor.lock(undefined, h("p", {}, "The text has a fault. Fix it, or undo, to draw again."));
      } else if (status === 413) {
        this.#fault.error("The text is too long for this box. Solve it as a batch.");
        this.#editor.lock(undefined, h("p", {}, "The text is too long to draw."), this.#batchButton());
      } else {
        this.#board = undefined;
        if (drawn) return text.split("\n");
        this.#fault.failed("read the text", error);
      }
      return undefined;
    }
  }

  /** @param {Frames} reading */
  #showReading({ board, cases, fault, warnings = [] }) {
    this.#fault.clear();
    if (fault) this.#showFault(fault);
    const remarks = warnings.filter((warning) => warning !== fault?.error);
    this.#remarks.warn(...remarks.map((warning) => h("p", {}, sentence(remark(warning)))));
    if (cases === 1 && !fault) {
      this.#editor.show(board);
      return;
    }
    this.#editor.lock(board,
      h("p", {}, cases > 1 ? `The text holds ${count(cases)} boards. Solve and Play take this one, the first.` : "The rest of the text has a fault."),
      h("div", { class: "row" },
        cases > 1 && this.#batchButton(),
        button({ id: "keep-first" }, () => this.#draft.change(drawing(board)), "Keep only this one")));
  }

  /** @param {Problem} fault */
  #showFault(fault) {
    this.#fault.error(sentence(fault.error));
    this.#text.mark(fault);
  }

  #batchButton() {
    return button({ id: "as-batch" }, () => {
      if (!this.#limit.reportValidity()) return;
      uploads.add(new File([this.#draft.present.text], "pasted-boards.txt"), { "max-moves": this.#limit.valueAsNumber });
      location.hash = "#/batches";
    }, "Solve all as a batch");
  }

  async #solve() {
    this.#editor.settle();
    if (this.#search) this.#answer.reveal();
    if (this.#search || !this.#limit.reportValidity()) return;
    const search = new AbortController();
    this.#search = search;
    const signal = AbortSignal.any([this.#work.signal, search.signal]);
    try {
      const rows = await this.#neededBoard();
      if (rows && !signal.aborted) await this.#findAnswer(rows, signal);
    } catch (error) {
      if (!signal.aborted) this.#answer.failed(error);
    }
    if (this.#search === search) this.#search = undefined;
  }

  /**
   * @param {string[]} rows
   * @param {AbortSignal} signal
   */
  async #findAnswer(rows, signal) {
    const version = this.#draft.present;
    const maxMoves = Number(version.limit);
    noteSolve(version, rows);
    this.#editor.mark([]);
    this.#answer.searching(() => this.#stop(), signal);
    const answer = await api.solve(rows, maxMoves, signal);
    const frames = answer.moves && (await api.frames(rows, answer.moves, signal));
    this.#answer.show(rows, answer, maxMoves, signal);
    if (frames) {
      const player = new Player(frames);
      this.#screens.replay(player);
      player.autoplay();
    }
    this.#answer.reveal();
  }

  #stop() {
    this.#search?.abort();
    this.#answer.idle("You stopped the search, so nothing is known of this board. Press Solve to search again.");
  }

  async #play() {
    this.#editor.settle();
    const { signal } = this.#work;
    const rows = await this.#neededBoard();
    if (rows && !signal.aborted) this.#screens.play(this.#screens.game ?? new Game(rows, signal));
  }

  async #copyLink() {
    this.#editor.settle();
    const rows = this.#limit.reportValidity() && (await this.#neededBoard());
    if (!rows) return;
    const address = new URL(boardLink(rows, this.#limit.valueAsNumber), location.href).href;
    try {
      await navigator.clipboard.writeText(address);
      fill(this.#share, icon("link"), "Link copied");
    } catch {
      // Browsers keep the clipboard from a page that came over plain HTTP from another machine.
      const box = h("input", { value: address, readonly: true, "aria-label": "Link" });
      const dialog = modal("Link to this board", "", h("h2", {}, "Link to this board"), box,
        h("div", { class: "row end" }, button({}, () => dialog.close(), "Close")));
      box.select();
    }
  }
}
