// The Solve view: one board, as text and as a drawing, and its answer.

import * as api from "./api.js";
import { button, fill, h, set } from "./dom.js";
import { Editor } from "./editor.js";
import { examples } from "./examples.js";
import { icon } from "./icons.js";
import { boardLink, boardText } from "./link.js";
import { Player } from "./player.js";
import { verdict } from "./verdict.js";
import { badge, field, modal, moveLimit, notice, report } from "./widgets.js";

/** @import { Answer, Settings } from "./types.js" */

const sources = { inspection: "Inspection, with no search", memo: "The memo", search: "A search" };

/** What was last typed or drawn, which outlives a visit to another view. */
let draft = examples[0].rows.join("\n");

export class SolveView {
  #text = h("textarea", { id: "board-text", rows: 12, wrap: "off", spellcheck: "false", autocapitalize: "off", placeholder: "Paste a board here" });
  #limit = moveLimit(0);
  #fault = notice();
  #remark = h("p", { class: "notice gentle", role: "status" });
  #submit = h("button", { class: "primary", type: "submit", title: "Ctrl+Enter" }, "Solve");
  #answer = h("section", { id: "answer", class: "card stack", "aria-label": "Answer", "aria-live": "polite" });
  #editor = new Editor((rows) => this.#setText(rows.join("\n")));
  /** @type {Player | undefined} */
  #player;
  #screen = h("div");
  #drawTab = button({}, () => this.#showScreen(), "Draw");
  #replayTab = button({}, () => this.#showScreen(this.#player), "Replay");
  #share = button({ id: "share" }, () => this.#copyLink());
  /** Ends the request in progress. Hanging up stops its search. */
  #work = new AbortController();
  #searching = false;

  /**
   * @param {URLSearchParams} query
   * @param {Settings} settings
   * @param {AbortSignal} signal ends when the user leaves the view
   */
  constructor(query, settings, signal) {
    signal.addEventListener("abort", () => this.#work.abort());
    this.#text.addEventListener("input", () => this.#typed());
    this.element = this.#layout();
    this.element.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.#submit.click();
    });

    const shared = query.get("board");
    this.#limit.value = query.get("max-moves") ?? String(settings.max_moves);
    this.#editor.show(examples[0].rows);
    this.#setText(shared ? boardText(shared) : draft);
    if (shared) this.#solve();
    else this.#typed();
  }

  #layout() {
    const picker = h("select", { "aria-label": "Load an example" },
      h("option", { value: "" }, "Examples"), ...examples.map(({ name }, i) => h("option", { value: i }, name)));
    picker.addEventListener("change", () => {
      const example = examples[picker.selectedIndex - 1];
      if (!example) return;
      this.#editor.show(example.rows);
      this.#setText(example.rows.join("\n"));
    });
    const form = h("form", { class: "card stack" },
      h("div", { class: "row spread" }, h("h2", {}, h("label", { for: "board-text" }, "Board as text")), picker),
      this.#text, this.#fault, this.#remark,
      h("div", { class: "row spread" }, field("Move limit", this.#limit), this.#submit));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.#searching) this.#reset();
      else this.#solve();
    });
    return h("div", { class: "solve" },
      h("h1", { class: "unseen" }, "Solve a board"),
      h("section", { class: "card stack", "aria-label": "Board" },
        h("div", { class: "row spread" }, h("div", { class: "segments" }, this.#drawTab, this.#replayTab), this.#share),
        this.#screen),
      h("div", { class: "stack" }, form, this.#answer));
  }

  /** @param {string} text */
  #setText(text) {
    this.#text.value = text;
    this.#reset();
  }

  /** Forgets the answer and stops the work for it, and returns the signal for new work. */
  #reset() {
    draft = this.#text.value;
    this.#work.abort();
    this.#work = new AbortController();
    this.#setSearching(false);
    this.#fault.textContent = this.#remark.textContent = "";
    set(this.#text, { "aria-invalid": false });
    this.#showScreen();
    this.#player = undefined;
    this.#replayTab.disabled = true;
    fill(this.#share, icon("link"), "Copy link");
    fill(this.#answer, h("h2", {}, "Answer"),
      h("p", { class: "muted" }, "Each move blows every piece one way, and touching gems of one colour vanish. Solve finds the shortest way to clear them all."));
    if (location.hash.includes("?") && this.element.isConnected) history.replaceState(null, "", "#/solve");
    return this.#work.signal;
  }

  /** @param {boolean} searching */
  #setSearching(searching) {
    this.#searching = searching;
    this.#submit.textContent = searching ? "Stop" : "Solve";
  }

  /** @param {Player} [player] or none, for the editor */
  #showScreen(player) {
    this.#player?.pause();
    const screen = (player ?? this.#editor).element;
    if (screen.parentNode !== this.#screen) fill(this.#screen, screen);
    set(this.#drawTab, { "aria-pressed": String(!player) });
    set(this.#replayTab, { "aria-pressed": String(!!player) });
  }

  #typed() {
    const signal = this.#reset();
    if (this.#text.value.trim()) setTimeout(() => this.#read(signal), 150);
  }

  /**
   * Has the server read the text, as it would a file, and draws the board.
   * @param {AbortSignal} signal
   */
  async #read(signal) {
    try {
      const { board, more } = await api.frames(this.#text.value, "", signal);
      this.#editor.show(board);
      if (more) fill(this.#remark, "This is the first of several boards. To solve them all, submit the file under ", h("a", { href: "#/batches" }, "Batches"), ".");
      return board;
    } catch (error) {
      if (signal.aborted) return undefined;
      set(this.#text, { "aria-invalid": "true" });
      report(this.#fault, error);
      return undefined;
    }
  }

  async #solve() {
    const signal = this.#reset();
    const maxMoves = Number(this.#limit.value);
    const rows = await this.#read(signal);
    if (!rows) return;
    history.replaceState(null, "", boardLink(rows, maxMoves));
    this.#setSearching(true);
    fill(this.#answer, h("h2", {}, "Answer"), h("p", { class: "muted" }, "Searching…"));
    try {
      const answer = await api.solve(rows, maxMoves, signal);
      const frames = answer.moves && (await api.frames(JSON.stringify({ board: rows }), answer.moves, signal));
      this.#showAnswer(answer, maxMoves);
      if (frames) this.#replay(new Player(frames));
    } catch (error) {
      if (signal.aborted) return;
      const failure = notice();
      report(failure, error);
      fill(this.#answer, h("h2", {}, "No answer"), failure);
    }
    this.#setSearching(false);
  }

  /**
   * @param {Answer} answer
   * @param {number} maxMoves
   */
  #showAnswer(answer, maxMoves) {
    fill(this.#answer,
      h("div", { class: "row spread" }, h("h2", {}, "Answer"), badge(answer.status)),
      verdict(answer, maxMoves),
      h("dl", { class: "facts" },
        h("dt", {}, "From"), h("dd", {}, sources[answer.source]),
        h("dt", {}, "Key"), h("dd", {}, h("code", {}, answer.key))));
  }

  /** @param {Player} player */
  #replay(player) {
    this.#player = player;
    this.#replayTab.disabled = false;
    this.#showScreen(player);
    player.element.scrollIntoView({ block: "nearest" });
    player.focus();
    player.autoplay();
  }

  async #copyLink() {
    const rows = await this.#read(this.#work.signal);
    if (!rows) return;
    const address = new URL(boardLink(rows, Number(this.#limit.value)), location.href).href;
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
