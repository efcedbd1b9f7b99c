// What can be done to a batch: download, cancel, retry and delete.

import * as api from "./api.js";
import { button, h, refresh, region } from "./dom.js";
import { duration, plural } from "./format.js";
import { icon } from "./icons.js";
import { redraw } from "./redraw.js";
import { ask, field, timeLimit, timeout, trouble } from "./widgets.js";
import { forMemory } from "./wording.js";

/** @import { Batch, Settings } from "./types.js" */

export class Actions {
  /** @type {Batch | undefined} */
  #batch;
  #settings;
  #changed;
  #busy = false;
  /** It is worth telling only while the batch is in the state that the user wanted changed. @type {{name: string, error: unknown, state: Batch["state"]} | undefined} */
  #failure;
  notice = region();
  #format = h("select", { name: "format", "aria-label": "Format of the answers" },
    h("option", { value: "judge" }, "Judge"), h("option", { value: "jsonl" }, "JSONL"), h("option", { value: "csv" }, "CSV"));
  #download = button({ id: "download" }, () => this.#attempt("download the answers", (batch) => this.#save(batch)), icon("download"), "Download");
  #cancel = button({ id: "cancel" }, () => this.#attempt("cancel the batch", (batch) => api.cancel(batch.id)), "Cancel");
  #retry = button({ id: "retry" }, () => this.#attempt("retry the batch", (batch) => this.#askToRetry(batch)), "Retry");
  #delete = button({ id: "delete", class: "danger" }, () => this.#attempt("delete the batch", (batch) => this.#askToDelete(batch)), "Delete");
  element = h("div", { class: "row" }, this.#format, this.#download, this.#cancel, this.#retry, this.#delete);

  /**
   * @param {Settings} settings
   * @param {() => void} changed
   */
  constructor(settings, changed) {
    this.#settings = settings;
    this.#changed = changed;
  }

  /** @param {Batch} batch */
  draw(batch) {
    const focused = document.activeElement;
    this.#batch = batch;
    // A batch of another kind has the format that its command was given, and no line for a pending case.
    const solves = batch.kind === "solve";
    this.#format.hidden = !solves;
    this.#download.disabled = solves ? !batch.files : batch.state !== "done";
    this.#download.title = solves && batch.finished < batch.total ? "The answers so far. The other cases read “pending”." : "";
    this.#cancel.hidden = !!batch.ended;
    this.#retry.hidden = !batch.files || (batch.state !== "cancelled" && batch.gave_up === 0);
    if (focused instanceof HTMLElement && focused.hidden) this.#download.focus();
    refresh(this.notice, this.#failure?.state === batch.state && trouble(this.#failure.name, this.#failure.error));
  }

  /**
   * @param {string} name of the action, for when it fails
   * @param {(batch: Batch) => Promise<unknown>} action
   */
  async #attempt(name, action) {
    const batch = this.#batch;
    if (!batch || this.#busy) return;
    this.#busy = true;
    this.#failure = await action(batch).then(() => undefined, (error) => ({ name, error, state: batch.state }));
    this.#busy = false;
    redraw();
    this.#changed();
  }

  /** @param {Batch} batch */
  async #save(batch) {
    const format = batch.kind === "solve" ? this.#format.value : "";
    h("a", { href: await api.downloadAddress(batch.id, format), download: true }).click();
  }

  /** @param {Batch} batch */
  async #askToRetry(batch) {
    const most = this.#settings.max_timeout_seconds;
    const seconds = timeLimit(most);
    const now = batch.timeout_seconds ? duration(batch.timeout_seconds) : "no limit";
    const unanswered = batch.gave_up + batch.total - batch.finished;
    const tooLarge = (batch.failures ?? []).reduce((sum, { reason, cases }) => sum + (forMemory(reason) ? cases : 0), 0);
    const moreTime = [field("Seconds for one board", seconds), h("p", { class: "hint" }, `Leave it empty to keep ${now}.${most ? ` The most is ${duration(most)}.` : ""}`)];
    const agreed = await ask("Retry this batch?", "Retry",
      h("p", { class: "muted" }, `${plural(unanswered, "case")} with no answer will be searched again.`),
      tooLarge > 0 && h("p", {}, `${plural(tooLarge, "case")} ran out of memory, and will again unless the searches have been given more.`),
      ...(tooLarge < unanswered ? moreTime : []));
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
