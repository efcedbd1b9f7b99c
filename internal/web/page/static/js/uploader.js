// The place to drop or choose files, each of which becomes a batch, and the list of those files.

import { button, h, refresh, set } from "./dom.js";
import { bytes, duration, plural } from "./format.js";
import { icon } from "./icons.js";
import { uploads } from "./uploads.js";
import { badge, field, moveLimit, timeLimit, timeout } from "./widgets.js";

/** @import { Settings } from "./types.js" */
/** @import { Upload } from "./uploads.js" */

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
    if (file.size > most) return `It is ${bytes(file.size)}, and the limit is ${bytes(most)}. Split it into smaller files.`;
    const wrong = [this.#limit, this.#seconds, this.#pack].find((input) => !input.reportValidity());
    return wrong && `“${wrong.labels?.[0].textContent}” is not valid. Correct it above, and try again.`;
  }
}

/** @type {Options | undefined} */
let keptOptions;

/** @param {Upload} upload */
function outcome({ state, batch, fault }) {
  if (batch) return h("a", { href: `#/batches/${batch.id}`, "data-key": batch.id }, `A batch of ${plural(batch.total, "case")}`);
  if (state === "sending") return h("progress", { "aria-label": "Upload" });
  return fault && h("span", { role: "alert" }, `Nothing was stored. ${fault}`);
}

/**
 * @param {Upload} upload
 * @param {Options} options
 */
function uploadRow(upload, options) {
  const { id, file, state } = upload;
  const ended = state === "stored" || state === "refused";
  const again = () => {
    uploads.remove(upload);
    options.send(file);
  };
  return h("li", { "data-upload": id },
    h("div", { class: "row" }, h("strong", { class: "wraps" }, file.name), badge(state, tones[state])),
    h("div", { class: "outcome wraps" }, outcome(upload)),
    h("div", { class: "row end" },
      state === "refused" && button({ class: "plain", "data-key": `again ${id}` }, again, "Try again"),
      button({ class: "plain", "data-key": `remove ${id}` }, () => uploads.remove(upload), ended ? "Dismiss" : "Cancel")));
}

/**
 * @param {Options} options
 * @param {AbortSignal} signal
 */
function uploadList(options, signal) {
  const list = h("ul", { id: "uploads", class: "card uploads", "aria-label": "Files" });
  let shown = "";
  function show() {
    // Progress alone replaces no row, which would lose a click on its button.
    const states = uploads.all.map(({ id, state }) => id + state).join();
    if (states !== shown) refresh(list, ...uploads.all.map((upload) => uploadRow(upload, options)));
    shown = states;
    const bar = list.querySelector("progress");
    if (bar) bar.value = uploads.all.find(({ state }) => state === "sending")?.sent ?? 0;
  }
  uploads.addEventListener("change", show, { signal });
  show();
  return list;
}

/**
 * @param {Settings} settings
 * @param {AbortSignal} signal ends the listening for drops; uploads go on
 */
export function uploader(settings, signal) {
  keptOptions ??= new Options(settings);
  const options = keptOptions;
  const picker = h("input", { type: "file", multiple: true, hidden: true });
  const list = uploadList(options, signal);
  const zone = h("section", { class: "drop", "aria-label": "New batch" },
    icon("upload"),
    h("div", {},
      h("h2", {}, "Drop files of boards here"),
      h("p", { class: "hint" }, `The judge's format or JSON Lines, compressed or not, up to ${bytes(settings.max_body)} each.`)),
    h("div", { class: "row" }, ...options.fields, button({ class: "primary" }, () => picker.click(), "Choose files")),
    picker);

  /** A file that was chosen on its own, whose batch opens once it is stored. @type {Upload | undefined} */
  let alone;
  uploads.addEventListener("change", () => {
    if (alone?.batch) location.hash = `#/batches/${alone.batch.id}`;
  }, { signal });

  /** @param {FileList | null | undefined} files */
  function send(files) {
    const queued = uploads.busy;
    const added = [...(files ?? [])].map((file) => options.send(file));
    alone = added.length === 1 && !queued ? added[0] : undefined;
    list.lastElementChild?.scrollIntoView({ block: "nearest" });
  }

  picker.addEventListener("change", () => {
    send(picker.files);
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
    send(event.dataTransfer?.files);
  }, { signal });
  return [zone, list];
}
