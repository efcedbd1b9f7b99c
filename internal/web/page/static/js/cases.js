// A batch's cases: their histogram, and a table to filter, sort and page through.

import * as api from "./api.js";
import { histogram } from "./charts.js";
import { button, fill, h, refresh, set } from "./dom.js";
import { count } from "./format.js";
import { icon } from "./icons.js";
import { poll } from "./poll.js";
import { replay } from "./replay.js";
import { badge, empty, field, notice, table } from "./widgets.js";

/** @import { Answer, Batch, CasePage, Status } from "./types.js" */

const pageSize = 25;

/** @type {Status[]} */
const statuses = ["solved", "unsolvable", "beyond-limit", "gave-up", "pending", "invalid"];

/** Each order, with how it is shown and the order that a click leads to. */
const orders = /** @type {const} */ ({
  case: { next: "length", icon: "sort", spoken: undefined },
  length: { next: "-length", icon: "U", spoken: "ascending" },
  "-length": { next: "case", icon: "D", spoken: "descending" },
});

export class Cases {
  #batch;
  /** @type {keyof typeof orders} */
  #sort = "case";
  #page = 0;
  #pages = 1;
  /** What the table shows, so that it is fetched again only when that changes. */
  #shown = "";
  #reload;

  #chart = h("div");
  #rows = h("div", { id: "cases" }, h("p", { class: "muted" }, "Loading…"));
  #fault = notice();
  #filter = h("select", { name: "status" }, h("option", { value: "" }, "all"), ...statuses.map((status) => h("option", { value: status }, status)));
  #range = h("p", { id: "range", class: "caption", role: "status" });
  #pageBox = h("input", { type: "number", name: "page", min: 1, value: 1, class: "roomy" });
  #pageCount = h("span", { class: "caption" });
  #back = button({ class: "square", "aria-label": "Previous page" }, () => this.#turnTo(this.#page - 1), icon("back"));
  #forward = button({ class: "square", "aria-label": "Next page" }, () => this.#turnTo(this.#page + 1), icon("forward"));
  #pager = h("div", { class: "row spread", hidden: true },
    this.#range, h("div", { class: "row" }, field("Page", this.#pageBox), this.#pageCount, this.#back, this.#forward));
  element = h("div", { class: "stack" },
    h("section", { class: "card stack" }, h("div", { class: "row spread" }, h("h2", {}, "Solution lengths"), h("p", { class: "hint" }, "Cases by number of moves")), this.#chart),
    h("section", { class: "card stack" },
      h("div", { class: "row spread" }, h("h2", {}, "Cases"), field("Status", this.#filter)), this.#fault, this.#rows, this.#pager));

  /**
   * @param {Batch} batch
   * @param {AbortSignal} signal
   */
  constructor(batch, signal) {
    this.#batch = batch;
    this.#filter.addEventListener("change", () => this.#turnTo(0));
    this.#pageBox.addEventListener("change", () => this.#turnTo(Math.round(Number(this.#pageBox.value)) - 1));
    this.#reload = poll(signal, this.#fault, (signal) => this.#load(signal));
  }

  /** @param {Batch} batch */
  update(batch) {
    const moved = batch.state !== this.#batch.state;
    this.#batch = batch;
    if (moved) this.#reload();
  }

  /** @param {number} page */
  #turnTo(page) {
    this.#page = Math.max(Math.min(page, this.#pages - 1), 0);
    this.#pageBox.value = String(this.#page + 1);
    this.#reload();
  }

  /** @param {AbortSignal} signal */
  async #load(signal) {
    const { id, finished, total, gave_up, timeout_seconds } = this.#batch;
    const query = { status: this.#filter.value, sort: this.#sort, offset: this.#page * pageSize, limit: pageSize };
    const wanted = JSON.stringify([query, finished, total, gave_up, timeout_seconds]);
    if (wanted === this.#shown) return 500;
    const start = performance.now();
    const page = await api.cases(id, query, signal);
    if (this.#rows.matches(":active")) return 200; // replacing the row now would lose its click
    this.#shown = wanted;
    this.#pages = Math.max(Math.ceil(page.matching / pageSize), 1);
    if (this.#page < this.#pages) this.#show(page);
    else this.#turnTo(this.#page);
    // Watching a large batch must not take the time that its searches need.
    return Math.max(1000, 8 * (performance.now() - start));
  }

  /** @param {CasePage} page */
  #show(page) {
    const first = this.#page * pageSize;
    refresh(this.#chart, histogram(page.lengths));
    statuses.forEach((status, i) => refresh(this.#filter.options[i + 1], `${status} (${count(page.statuses[status] ?? 0)})`));
    refresh(this.#rows, page.cases.length > 0 ? this.#table(page.cases)
      : this.#filter.value ? empty("No such cases", `No case of this batch is ${this.#filter.value}.`) : empty("No cases", "The input holds no boards."));
    this.#pager.hidden = page.cases.length === 0;
    refresh(this.#range, `${count(first + 1)}–${count(first + page.cases.length)} of ${count(page.matching)}`);
    fill(this.#pageCount, `of ${count(this.#pages)}`);
    set(this.#back, { "aria-disabled": String(this.#page === 0) });
    set(this.#forward, { "aria-disabled": String(this.#page === this.#pages - 1) });
  }

  /** @param {Answer[]} cases */
  #table(cases) {
    const order = orders[this.#sort];
    const sort = () => {
      this.#sort = order.next;
      this.#turnTo(0);
    };
    return table([
      h("th", {}, "Case"), h("th", {}, "Status"),
      h("th", { class: "number", "aria-sort": order.spoken }, button({ class: "plain", "data-key": "sort", title: "Sort by length" }, sort, "Length", icon(order.icon))),
      h("th", { class: "wide" }, "Answer"), h("th", { class: "optional" }, "Source"),
    ], cases.map((answer) => this.#row(answer)));
  }

  /** @param {Answer} answer */
  #row(answer) {
    const name = (this.#batch.files?.length ?? 0) > 1 ? `${answer.file}: ${answer.case}` : count(answer.case);
    const row = h("tr", { class: "opens" },
      h("td", {}, h("button", { type: "button", class: "plain", "data-key": name, "aria-label": `Open case ${name}` }, name)),
      h("td", {}, badge(answer.status)),
      h("td", { class: "number" }, answer.length?.toString()),
      h("td", { class: answer.moves ? "mono wraps" : "muted wraps" }, answer.moves ?? answer.error),
      h("td", { class: "optional muted" }, answer.status !== "pending" && answer.source));
    row.addEventListener("click", () => replay(`Case ${name}`, answer, this.#batch.max_moves));
    return row;
  }
}
