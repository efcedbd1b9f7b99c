// What can be done to a batch: download, cancel, retry and delete.

import * as api from "./api.js";
import { button, h } from "./dom.js";
import { duration, plural } from "./format.js";
import { icon } from "./icons.js";
import { Notice } from "./notice.js";
import { ask, field, timeLimit, timeout } from "./widgets.js";

/** @import { Batch, Settings } from "./types.js" */

export class Actions {
  /** @type {Batch | undefined} */
  #batch;
  #settings;
  notice = new Notice();
  #changed;
  #format = h("select", { name: "format", "aria-label": "Format of the answers" },
    h("option", { value: "judge" }, "Judge"), h("option", { value: "jsonl" }, "JSONL"), h("option", { value: "csv" }, "CSV"));
  #download = button({ id: "download" }, () => this.#attempt("download the answers", (batch) => this.#save(batch)), icon("download"), "Download");
  #cancel = button({ id: "cancel" }, () => this.#attempt("cancel the batch", (batch) => api.cancel(batch.id)), "Cancel");
  #retry = button({ id: "retry" }, () => this.#attempt("retry the batch", (batch) => this.#askToRetry(batch)), "Retry");
  #delete = button({ id: "delete", class: "danger" }, () => this.#attempt("delete the batch", (batch) => this.#askToDelete(batch)), "Delete");
  element = h("div", { class: "row", hidden: true }, this.#format, this.#download, this.#cancel, this.#retry, this.#delete);

  /**
   * @param {Settings} settings
   * @param {() => void} changed
   */
  constructor(settings, changed) {
    this.#settings = settings;
    this.#changed = changed;
  }

  /** @param {Batch} batch */
  update(batch) {
    const focused = document.activeElement;
    this.#batch = batch;
    this.element.hidden = false;
    this.#download.disabled = !batch.files;
    this.#download.title = batch.finished < batch.total ? "The answers so far. The other cases read “pending”." : "";
    this.#cancel.hidden = !!batch.ended;
    this.#retry.hidden = !batch.files || (batch.state !== "cancelled" && batch.gave_up === 0);
    if (focused instanceof HTMLElement && focused.hidden) this.#download.focus();
  }

  /**
   * @param {string} name of the action, for when it fails
   * @param {(batch: Batch) => Promise<unknown>} action
   */
  async #attempt(name, action) {
    if (!this.#batch) return;
    this.notice.clear();
    await action(this.#batch).catch((error) => this.notice.failed(name, error));
    this.#changed();
  }

  /** @param {Batch} batch */
  async #save(batch) {
    h("a", { href: await api.downloadAddress(batch.id, this.#format.value), download: true }).click();
  }

  /** @param {Batch} batch */
  async #askToRetry(batch) {
    const most = this.#settings.max_timeout_seconds;
    const seconds = timeLimit(most);
    const now = batch.timeout_seconds ? duration(batch.timeout_seconds) : "no limit";
    const agreed = await ask("Retry this batch?", "Retry",
      h("p", { class: "muted" }, `${plural(batch.gave_up + batch.total - batch.finished, "case")} with no answer will be searched again.`),
      field("Seconds for one board", seconds),
      h("p", { class: "hint" }, `Leave it empty to keep ${now}.${most ? ` The most is ${duration(most)}.` : ""}`));
    if (agreed) await api.retry(batch.id, timeout(seconds));
  }

  /** @param {Batch} batch */
  async #askToDelete(batch) {
    const agreed = await ask("Delete this batch?", "Delete",
      h("p", { class: "muted" }, "Its cases and answers go for good. The memo keeps what was proved, so the same boards would be quick a second time."));
    if (!agreed) return;
    await api.remove(batch.id);
    location.hash = "#/batches";
  }
}
