// The Solve view's form: the board as text with its faults, the examples and the move limit.

import { h, refresh, region } from "./dom.js";
import { drawing } from "./draft.js";
import { examples } from "./examples.js";
import { TextBox } from "./textbox.js";
import { alarm, field, moveLimit, warning } from "./widgets.js";
import { remark, sentence } from "./wording.js";

/** @import { Draft } from "./draft.js" */
/** @import { Reading } from "./reading.js" */

export class BoardForm {
  #draft;
  #text = new TextBox((text, gesture) => this.#draft.change({ text, drawn: false }, gesture));
  #limit = moveLimit();
  #examples = h("select", { "aria-label": "Load an example" },
    h("option", { value: "", disabled: true }, "Examples"), ...examples.map(({ name }, i) => h("option", { value: i }, name)));
  #notices = region();
  element = h("form", { class: "card stack" },
    h("div", { class: "row spread" }, h("h2", {}, h("label", { for: "board-text" }, "Board as text")), this.#examples),
    this.#text.element, this.#notices,
    h("div", { class: "row spread" },
      field("Move limit", this.#limit), h("button", { class: "primary", type: "submit", title: "Ctrl+Enter" }, "Solve")));

  /**
   * @param {Draft} draft
   * @param {() => void} solve
   */
  constructor(draft, solve) {
    this.#draft = draft;
    this.#examples.addEventListener("change", () => {
      const { rows, limit = this.#limit.value } = examples[Number(this.#examples.value)];
      draft.change({ ...drawing(rows), limit });
    });
    this.#limit.addEventListener("input", () => draft.change({ limit: this.#limit.value }, this.#limit));
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      solve();
    });
  }

  /** @param {Reading} reading */
  draw({ state, fault, warnings = [], delay }) {
    const { text, limit } = this.#draft.work.present;
    const example = 1 + examples.findIndex(({ rows }) => rows.join("\n") === text);
    const remarks = warnings.filter((text) => text !== fault?.error).map((text) => h("p", {}, sentence(remark(text))));
    this.#text.show(text, fault);
    if (this.#limit.value !== limit) this.#limit.value = limit;
    if (this.#examples.selectedIndex !== example) this.#examples.selectedIndex = example;
    refresh(this.#notices,
      state === "blank" && warning("There is no board yet. Paste one here, draw one, or choose an example."),
      fault && alarm(sentence(fault.error)),
      delay && warning(delay),
      remarks.length > 0 && warning(...remarks));
  }

  /** Says why there is no board, if there is none. */
  get notice() {
    return this.#notices.firstElementChild;
  }
}
