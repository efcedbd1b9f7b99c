// The box for a board's text, which can mark the place of a fault.

import { fill, h, set } from "./dom.js";

/** @import { Problem } from "./types.js" */

/** A longer pause in typing, in milliseconds, starts a new step for Undo. */
const typingPause = 1000;

export class TextBox {
  #area = h("textarea", { id: "board-text", rows: 12, wrap: "off", spellcheck: "false", autocapitalize: "off", placeholder: "Paste a board here" });
  /** The same text, unseen behind the box, since a textarea can hold no mark. */
  #backdrop = h("pre", { "aria-hidden": "true" });
  element = h("div", { class: "textbox" }, this.#backdrop, this.#area);
  #typing = { at: 0 };
  /** @type {Problem | undefined} */
  #marked;

  /** @param {(text: string, gesture?: object) => void} typed */
  constructor(typed) {
    this.#area.addEventListener("scroll", () => this.#follow());
    this.#area.addEventListener("input", (event) => {
      if (event.timeStamp - this.#typing.at > typingPause) this.#typing = { at: 0 };
      this.#typing.at = event.timeStamp;
      const byKey = event instanceof InputEvent && /^(insertText|insertLineBreak|deleteContent)/.test(event.inputType);
      typed(this.#area.value, byKey ? this.#typing : undefined);
    });
  }

  /**
   * @param {string} text
   * @param {Problem | undefined} fault
   */
  show(text, fault) {
    if (this.#area.value !== text) this.#area.value = text;
    if (fault === this.#marked) return;
    this.#marked = fault;
    set(this.#area, { "aria-invalid": !!fault && "true" });
    fill(this.#backdrop);
    if (fault) this.#mark(fault);
  }

  /**
   * Marks the character at fault, or else its line, and scrolls the box to it.
   * @param {Problem} fault
   */
  #mark({ line, column }) {
    const lines = this.#area.value.split("\n");
    if (!line || line > lines.length) return;
    const characters = [...lines[line - 1]];
    const start = column ? column - 1 : 0;
    const end = column ?? characters.length;
    const mark = h("mark", {}, characters.slice(start, end).join("") || " ");
    const before = [...lines.slice(0, line - 1), characters.slice(0, start).join("")];
    const after = [characters.slice(end).join(""), ...lines.slice(line)];
    fill(this.#backdrop, before.join("\n"), mark, after.join("\n"));

    const { scrollTop, scrollLeft, clientHeight, clientWidth } = this.#area;
    const inSight = mark.offsetTop >= scrollTop && mark.offsetTop + mark.offsetHeight <= scrollTop + clientHeight &&
      mark.offsetLeft >= scrollLeft && mark.offsetLeft < scrollLeft + clientWidth;
    if (!inSight) this.#area.scrollTo(mark.offsetLeft - clientWidth / 2, mark.offsetTop - clientHeight / 2);
    this.#follow();
  }

  #follow() {
    this.#backdrop.style.translate = `${-this.#area.scrollLeft}px ${-this.#area.scrollTop}px`;
  }
}
