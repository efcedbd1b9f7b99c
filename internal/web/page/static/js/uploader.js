// The place to drop or choose files, each of which becomes a batch, and the list of those files.

import { APIError } from "./api.js";
import { button, h, refresh, region, reveal, set } from "./dom.js";
import { bytes, duration, plural } from "./format.js";
import { icon } from "./icons.js";
import { nameInUse } from "./progress.js";
import { uploads } from "./uploads.js";
import { badge, field, moveLimit, timeLimit, timeout } from "./widgets.js";
import { explain, sentence } from "./wording.js";

/** @import { Batch, Settings } from "./types.js" */
/** @import { Upload } from "./uploads.js" */

/** The file was not sent, for a reason that the fields can mend. */
class FieldError extends Error {}

const tones = { waiting: "pending", sending: "running", stored: "done", refused: "invalid" };

/** The fields outlive the view, so that they keep what the user set. */
class Options {
  #settings;
  #limit = moveLimit();
  #seconds;
  #pack = h("input", { type: "number", name: "pack", min: 1, max: 4096, placeholder: "auto", title: "Left empty, it follows what the searches cost." });

  /** @param {Settings} settings */
  constructor(settings) {
    const most = settings.max_timeout_seconds;
    this.#settings = settings;
    this.#limit.value = String(settings.max_moves);
    this.#seconds = timeLimit(most);
    set(this.#seconds, {
      placeholder: settings.timeout_seconds || "any",
      title: `The time after which a board is given up.${most ? ` The most is ${duration(most)}.` : ""}`,
    });
    this.fields = [field("Move limit", this.#limit), field("Seconds a board", this.#seconds)];
    if (settings.mode === "cluster") this.fields.push(field("Boards a task", this.#pack));
  }

  /** @param {File} file */
  send(file) {
    const query = { "max-moves": this.#limit.valueAsNumber, timeout: timeout(this.#seconds), pack: this.#pack.value };
    return uploads.add(file, query, this.#fault(file));
  }

  /** @param {File} file */
  #fault(file) {
    const most = this.#settings.max_body;
    if (file.size > most) return new Error(`It is ${bytes(file.size)}, and the limit is ${bytes(most)}. Split it into smaller files.`);
    const wrong = [this.#limit, this.#seconds, this.#pack].find((input) => !input.reportValidity());
    return wrong && new FieldError(`“${wrong.labels?.[0].textContent}” was not valid. Check it above, and try again.`);
  }
}

/** @type {Options | undefined} */
let keptOptions;

/** @param {Upload} upload */
function refusal({ file, error }) {
  if (error instanceof APIError && error.status === 409) return "The batch was cancelled or deleted before its file was read to the end.";
  if (!(error instanceof APIError && error.status === 400)) return explain(error);
  // The row already has the name, with which the reader's messages begin.
  return `${sentence(error.message.replace(`${file.name}: `, ""))} Check the file, and choose it again.`;
}

/** @param {Upload} upload */
function outcome(upload) {
  const { state, batch, sent } = upload;
  if (batch) return h("a", { href: `#/batches/${batch.id}`, "data-key": batch.id }, `A batch of ${plural(batch.total, "case")}`);
  if (state === "sending") return h("progress", { "aria-label": "Upload", value: sent });
  return state === "refused" && h("span", { role: "alert" }, `Nothing was stored. ${refusal(upload)}`);
}

/**
 * @param {Upload} upload
 * @param {Options} options
 * @param {Batch[]} batches
 */
function uploadRow(upload, options, batches) {
  const { id, file, state, error, batch } = upload;
  const removal = state === "stored" || state === "refused" ? "Dismiss" : "Cancel";
  const worthRetrying = error instanceof FieldError || (error instanceof APIError && error.status !== 400 && error.status !== 413);
  const again = () => {
    uploads.remove(upload);
    options.send(file);
  };
  return h("li", { "data-key": id },
    h("div", { class: "row" }, h("strong", { class: "wraps" }, file.name), badge(state, tones[state])),
    h("div", { class: "outcome wraps" }, outcome(upload), batch && nameInUse(batch, batches)),
    h("div", { class: "row end" },
      worthRetrying && button({ class: "plain", "data-key": `again ${id}` }, again, "Try again"),
      button({ class: "plain", "data-key": `${removal} ${id}` }, () => uploads.remove(upload), removal)));
}

export class Uploader {
  element = region();
  #options;
  #list = h("ul", { id: "uploads", class: "card uploads", "aria-label": "Files" });
  /** A file that was chosen on its own, whose batch opens once it is stored. @type {Upload | undefined} */
  #alone;

  /**
   * @param {Settings} settings
   * @param {AbortSignal} signal ends the listening for drops; uploads go on
   */
  constructor(settings, signal) {
    keptOptions ??= new Options(settings);
    this.#options = keptOptions;
    const picker = h("input", { type: "file", multiple: true, hidden: true });
    const zone = h("section", { class: "drop", "aria-label": "New batch" },
      icon("upload"),
      h("div", {},
        h("h2", {}, "Drop files of boards here"),
        h("p", { class: "hint" }, `The judge's format or JSON Lines, compressed or not, up to ${bytes(settings.max_body)} each.`)),
      h("div", { class: "row" }, ...this.#options.fields, button({ class: "primary" }, () => picker.click(), "Choose files")),
      picker);
    this.element.append(zone, this.#list);

    picker.addEventListener("change", () => {
      this.#send([...(picker.files ?? [])]);
      picker.value = ""; // or choosing the same file again would be no change
    });
    // The whole window takes a drop, since a near miss would open the file in place of the page.
    addEventListener("dragover", (event) => {
      event.preventDefault();
      zone.classList.add("over");
    }, { signal });
    addEventListener("dragleave", () => zone.classList.remove("over"), { signal });
    addEventListener("drop", (event) => {
      event.preventDefault();
      zone.classList.remove("over");
      const entries = [...(event.dataTransfer?.items ?? [])].map((item) => item.webkitGetAsEntry());
      this.#send([...(event.dataTransfer?.files ?? [])], entries.flatMap((entry) => (entry?.isDirectory ? [entry.name] : [])));
    }, { signal });
  }

  /**
   * @param {Upload[]} listed
   * @param {Batch[]} batches all that the server has
   */
  draw(listed, batches) {
    refresh(this.#list, ...listed.map((upload) => uploadRow(upload, this.#options, batches)));
    if (this.#alone?.batch) location.assign(`#/batches/${this.#alone.batch.id}`);
  }

  /**
   * @param {File[]} files
   * @param {string[]} folders the names of those that are folders
   */
  #send(files, folders = []) {
    const queued = uploads.busy;
    const added = files.map((file) =>
      (folders.includes(file.name) ? uploads.add(file, {}, new Error("It is a folder. Choose the files in it.")) : this.#options.send(file)));
    this.#alone = added.length === 1 && !queued ? added[0] : undefined;
    reveal(this.#list.lastElementChild);
  }
}
