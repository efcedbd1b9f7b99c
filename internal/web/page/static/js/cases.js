// A batch's cases: their histogram, and a table to filter, sort and page through.

import * as api from "./api.js";
import { histogram } from "./charts.js";
import { button, h, refresh, reveal, set } from "./dom.js";
import { count } from "./format.js";
import { icon } from "./icons.js";
import { readAddress, setAddress } from "./link.js";
import { need, redraw } from "./redraw.js";
import { Replay } from "./replay.js";
import { badge, empty, field, loading, table, trouble } from "./widgets.js";
import { reason } from "./wording.js";

/** @import { Request } from "./redraw.js" */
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

/** @typedef {{status: string, sort: keyof typeof orders, page: number}} Selection */

/**
 * The address holds the filter, the order and the page, for Back and a reload.
 * @returns {Selection}
 */
function selection() {
  const { query } = readAddress();
  const sort = query.get("sort");
  return {
    status: statuses.find((status) => status === query.get("status")) ?? "",
    sort: sort === "length" || sort === "-length" ? sort : "case",
    page: /^[1-9]\d{0,6}$/.test(query.get("page") ?? "") ? Number(query.get("page")) : 1,
  };
}

/**
 * Keeps a page of cases up to date. It is fetched again only when the batch has moved on.
 * @param {Batch} batch
 * @param {Selection} selection
 */
function needPage({ id, state, finished, total, gave_up, timeout_seconds }, { status, sort, page }) {
  const progress = [state, finished, total, gave_up, timeout_seconds].join();
  /** @type {Request<CasePage & {progress: string}>} */
  const request = async (signal, last) => (last?.progress === progress ? last
    : { ...(await api.cases(id, { status, sort, offset: (page - 1) * pageSize, limit: pageSize }, signal)), progress });
  // Watching a large batch must not take the time that its searches need.
  return need(["cases", id, status, sort, page], request, (_, took) => Math.max(500, 8 * took));
}

export class Cases {
  /** The last page that came. Its counts hold for any selection, and its rows for its own alone. @type {CasePage | undefined} */
  #counts;
  #pages = 1;
  /** The address asked for certain cases, and they are yet to be scrolled to. */
  #sought = !!selection().status;
  /** @type {Replay | undefined} */
  #replay;

  #chart = h("div");
  #rows = h("div", { id: "cases", class: "stack" });
  #filter = h("select", { name: "status" }, h("option", { value: "" }, "all"), ...statuses.map((status) => h("option", { value: status }, status)));
  #range = h("p", { id: "range", class: "caption", role: "status" });
  #pageBox = h("input", { type: "number", name: "page", min: 1, class: "roomy" });
  #pageCount = h("span", { class: "caption" });
  #back = button({ class: "square", "aria-label": "Previous page" }, () => this.#select({ page: selection().page - 1 }), icon("back"));
  #forward = button({ class: "square", "aria-label": "Next page" }, () => this.#select({ page: selection().page + 1 }), icon("forward"));
  #pager = h("div", { class: "row spread", hidden: true },
    this.#range, h("div", { class: "row" }, field("Page", this.#pageBox), this.#pageCount, this.#back, this.#forward));
  element = h("div", { class: "stack live" },
    h("section", { class: "card stack" }, h("div", { class: "row spread" }, h("h2", {}, "Solution lengths"), h("p", { class: "hint" }, "Cases by number of moves")), this.#chart),
    h("section", { class: "card stack" },
      h("div", { class: "row spread" }, h("h2", {}, "Cases"), field("Status", this.#filter)), this.#rows, this.#pager));

  constructor() {
    this.#filter.value = selection().status;
    this.#pageBox.value = String(selection().page);
    this.#filter.addEventListener("change", () => this.#select({ status: this.#filter.value, page: 1 }));
    this.#pageBox.addEventListener("change", () => this.#select({ page: Math.round(Number(this.#pageBox.value)) }));
  }

  /** @param {Partial<Selection>} parts */
  #select(parts) {
    const { status, sort, page: asked } = { ...selection(), ...parts };
    const page = Math.max(Math.min(asked, this.#pages), 1);
    const query = new URLSearchParams();
    if (status) query.set("status", status);
    if (sort !== "case") query.set("sort", sort);
    if (page > 1) query.set("page", String(page));
    this.#pageBox.value = String(page);
    setAddress(location.hash.split("?")[0] + (query.size ? `?${query}` : ""));
    redraw();
  }

  /** @param {Batch} batch */
  draw(batch) {
    const wanted = selection();
    const { value: page, fault } = needPage(batch, wanted);
    if (page) this.#pages = Math.max(Math.ceil(page.matching / pageSize), 1);
    if (page && wanted.page > this.#pages) return this.#select({});
    this.#counts = page ?? this.#counts;
    this.#drawCounts();
    this.#drawPager(page, wanted.page);
    // The page must not jump while other rows are on their way.
    this.#rows.style.minHeight = page || fault || api.server.outage ? "" : `${this.#rows.offsetHeight}px`;
    // If the batch has gone, its view is about to say so.
    const failed = fault?.status === 404 ? undefined : trouble("bring the cases up to date", fault);
    refresh(this.#rows, this.#table(batch, page?.cases, wanted), failed ?? (!page && loading()));
    if (page && this.#sought) {
      this.#sought = false;
      reveal(this.#rows.parentElement);
    }
    this.#replay?.draw();
  }

  #drawCounts() {
    const counts = this.#counts;
    refresh(this.#chart, counts ? histogram(counts.lengths) : loading());
    if (counts) statuses.forEach((status, i) => refresh(this.#filter.options[i + 1], `${status} (${count(counts.statuses[status] ?? 0)})`));
  }

  /**
   * @param {CasePage | undefined} page
   * @param {number} number
   */
  #drawPager(page, number) {
    const first = (number - 1) * pageSize;
    this.#pager.hidden = !this.#counts?.cases.length;
    refresh(this.#range, page && `${count(first + 1)}–${count(first + page.cases.length)} of ${count(page.matching)}`);
    refresh(this.#pageCount, `of ${count(this.#pages)}`);
    set(this.#back, { "aria-disabled": String(number === 1) });
    set(this.#forward, { "aria-disabled": String(number === this.#pages) });
  }

  /**
   * @param {Batch} batch
   * @param {Answer[] | undefined} cases
   * @param {Selection} selection
   */
  #table(batch, cases, { status, sort }) {
    if (cases?.length === 0) return empty("No such cases", status ? `No case of this batch is ${status}.` : "No board has been read.");
    const order = orders[sort];
    const withIDs = !!this.#counts?.cases.some(({ id }) => id !== undefined);
    return table([
      h("th", {}, "Case"), withIDs && h("th", { class: "id" }, "ID"), h("th", {}, "Status"),
      h("th", { class: "number", "aria-sort": order.spoken },
        button({ class: "plain", "data-key": "sort", title: "Sort by length" }, () => this.#select({ sort: order.next, page: 1 }), "Length", icon(order.icon))),
      h("th", { class: "answer" }, "Answer"), h("th", { class: "optional" }, "Source"),
    ], (cases ?? []).map((answer) => this.#row(batch, answer, withIDs)));
  }

  /**
   * @param {Batch} batch
   * @param {Answer} answer
   * @param {boolean} withID
   */
  #row(batch, answer, withID) {
    const why = answer.status === "gave-up" ? reason(answer.error ?? "") : answer.error;
    const name = (batch.files?.length ?? 0) > 1 ? `${answer.file}: ${answer.case}` : count(answer.case);
    const row = h("tr", { class: "opens", "data-key": `row ${name}` },
      h("td", {}, h("button", { type: "button", class: "plain", "data-key": name, "aria-label": `Open case ${name}` }, name)),
      withID && h("td", { class: "id wraps" }, idText(answer.id)?.slice(0, 200)),
      h("td", {}, badge(answer.status)),
      h("td", { class: "number" }, answer.length?.toString()),
      h("td", { class: `answer wraps ${answer.moves ? "mono" : "muted"}` }, answer.moves ?? why),
      h("td", { class: "optional muted" }, answer.status !== "pending" && answer.source));
    row.onclick = () => {
      this.#replay = new Replay(`Case ${name}`, answer, batch.max_moves);
      redraw();
    };
    return row;
  }
}
