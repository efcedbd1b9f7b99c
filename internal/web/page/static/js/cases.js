// A batch's cases: their histogram, and a table to filter, sort and page through.

import * as api from "./api.js";
import { histogram } from "./charts.js";
import { button, fill, h, refresh, set } from "./dom.js";
import { count } from "./format.js";
import { icon } from "./icons.js";
import { Notice } from "./notice.js";
import { poll } from "./poll.js";
import { replay } from "./replay.js";
import { badge, empty, field, loading, table } from "./widgets.js";
import { reason } from "./wording.js";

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

/** @param {unknown} id any JSON value, or undefined */
const idText = (id) => (typeof id === "string" ? id : JSON.stringify(id));

export class Cases {
  #batch;
  /** @type {keyof typeof orders} */
  #sort = "case";
  #page = 0;
  #pages = 1;
  /** What the table shows, so that it is fetched again only when that changes. */
  #shown = "";
  /** The address asked for certain cases, and they are yet to be scrolled to. */
  #sought;
  #reload;

  #chart = h("div");
  #rows = h("div", { id: "cases" }, loading());
  #notice = new Notice();
  #filter = h("select", { name: "status" }, h("option", { value: "" }, "all"), ...statuses.map((status) => h("option", { value: status }, status)));
  #range = h("p", { id: "range", class: "caption", role: "status" });
  #pageBox = h("input", { type: "number", name: "page", min: 1, value: 1, class: "roomy" });
  #pageCount = h("span", { class: "caption" });
  #back = button({ class: "square", "aria-label": "Previous page" }, () => this.#turnTo(this.#page - 1), icon("back"));
  #forward = button({ class: "square", "aria-label": "Next page" }, () => this.#turnTo(this.#page + 1), icon("forward"));
  #pager = h("div", { class: "row spread", hidden: true },
    this.#range, h("div", { class: "row" }, field("Page", this.#pageBox), this.#pageCount, this.#back, this.#forward));
  element = h("div", { class: "stack live" },
    h("section", { class: "card stack" }, h("div", { class: "row spread" }, h("h2", {}, "Solution lengths"), h("p", { class: "hint" }, "Cases by number of moves")), this.#chart),
    h("section", { class: "card stack" },
      h("div", { class: "row spread" }, h("h2", {}, "Cases"), field("Status", this.#filter)), this.#notice.element, this.#rows, this.#pager));

  /**
   * @param {Batch} batch
   * @param {URLSearchParams} query the filter, order and page, which the address keeps for Back and reload
   * @param {AbortSignal} signal
   */
  constructor(batch, query, signal) {
    const sort = query.get("sort");
    this.#batch = batch;
    this.#filter.value = statuses.find((status) => status === query.get("status")) ?? "";
    this.#sought = !!this.#filter.value;
    if (sort === "length" || sort === "-length") this.#sort = sort;
    if (/^[1-9]\d{0,6}$/.test(query.get("page") ?? "")) this.#page = Number(query.get("page")) - 1;
    this.#pageBox.value = String(this.#page + 1);
    this.#filter.addEventListener("change", () => this.#turnTo(0));
    this.#pageBox.addEventListener("change", () => this.#turnTo(Math.round(Number(this.#pageBox.value)) - 1));
    this.#reload = poll(signal, (signal) => this.#load(signal), this.#notice);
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
    const query = new URLSearchParams();
    if (this.#filter.value) query.set("status", this.#filter.value);
    if (this.#sort !== "case") query.set("sort", this.#sort);
    if (this.#page > 0) query.set("page", this.#pageBox.value);
    history.replaceState(null, "", `#/batches/${this.#batch.id}${query.size ? `?${query}` : ""}`);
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
    if (this.#sought) this.#rows.parentElement?.scrollIntoView({ block: "nearest" });
    this.#sought = false;
  }

  /** @param {Answer[]} cases */
  #table(cases) {
    const order = orders[this.#sort];
    const sort = () => {
      this.#sort = order.next;
      this.#turnTo(0);
    };
    const withIDs = cases.some(({ id }) => id !== undefined);
    return table([
      h("th", {}, "Case"), withIDs && h("th", {}, "ID"), h("th", {}, "Status"),
      h("th", { class: "number", "aria-sort": order.spoken }, button({ class: "plain", "data-key": "sort", title: "Sort by length" }, sort, "Length", icon(order.icon))),
      h("th", { class: "wide" }, "Answer"), h("th", { class: "optional" }, "Source"),
    ], cases.map((answer) => this.#row(answer, withIDs)));
  }

  /**
   * @param {Answer} answer
   * @param {boolean} withID
   */
  #row(answer, withID) {
    const why = answer.status === "gave-up" ? reason(answer.error ?? "") : answer.error;
    const name = (this.#batch.files?.length ?? 0) > 1 ? `${answer.file}: ${answer.case}` : count(answer.case);
    const row = h("tr", { class: "opens" },
      h("td", {}, h("button", { type: "button", class: "plain", "data-key": name, "aria-label": `Open case ${name}` }, name)),
      withID && h("td", { class: "id wraps" }, idText(answer.id)?.slice(0, 200)),
      h("td", {}, badge(answer.status)),
      h("td", { class: "number" }, answer.length?.toString()),
      h("td", { class: answer.moves ? "mono wraps" : "muted wraps" }, answer.moves ?? why),
      h("td", { class: "optional muted" }, answer.status !== "pending" && answer.source));
    row.addEventListener("click", () => replay(`Case ${name}`, answer, this.#batch.max_moves));
    return row;
  }
}
