// The place to drop or choose files, each of which becomes a batch.

import * as api from "./api.js";
import { button, h } from "./dom.js";
import { bytes } from "./format.js";
import { icon } from "./icons.js";
import { field, moveLimit, notice, report } from "./widgets.js";

/** @import { Settings } from "./types.js" */

/**
 * @param {Settings} settings
 * @param {AbortSignal} signal ends the listening for drops; an upload goes on
 */
export function uploader(settings, signal) {
  const picker = h("input", { type: "file", multiple: true, hidden: true });
  const limit = moveLimit(settings.max_moves);
  const pack = h("input", { type: "number", name: "pack", min: 1, max: 4096, value: 1, required: true, title: "Try 256 for a large file of easy boards." });
  const bar = h("progress", { "aria-label": "Upload" });
  const doing = h("p", { class: "hint wraps", role: "status" });
  const busy = h("div", { class: "stack tight", hidden: true }, bar, doing);
  const fault = notice();
  const zone = h("section", { class: "drop", "aria-label": "New batch" },
    icon("upload"),
    h("div", {},
      h("h2", {}, "Drop a file of boards here"),
      h("p", { class: "hint" }, `The judge's format or JSON Lines, compressed or not, up to ${bytes(settings.max_body)}.`)),
    h("div", { class: "row" },
      field("Move limit", limit), settings.mode === "cluster" && field("Boards a task", pack),
      button({ class: "primary" }, () => picker.click(), "Choose a file")),
    picker, busy, fault);

  /** @param {File[]} files */
  async function send(files) {
    if (!busy.hidden || !limit.reportValidity() || !pack.reportValidity()) return;
    busy.hidden = false;
    fault.textContent = "";
    try {
      for (const file of files) {
        if (file.size > settings.max_body) throw new Error(`The file ${file.name} is ${bytes(file.size)}, and the limit is ${bytes(settings.max_body)}.`);
        doing.textContent = `Sending ${file.name}…`;
        bar.value = 0;
        const batch = await api.submit(file, { name: file.name, "max-moves": limit.value, pack: pack.value }, (sent) => (bar.value = sent));
        if (files.length === 1 && !signal.aborted) location.hash = `#/batches/${batch.id}`;
      }
    } catch (error) {
      report(fault, `Nothing was stored of that file. ${error instanceof Error ? error.message : error}`);
    }
    busy.hidden = true;
    picker.value = "";
  }

  picker.addEventListener("change", () => send([...(picker.files ?? [])]));
  // The whole window takes a drop, since a near miss would open the file in place of the page.
  addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  }, { signal });
  addEventListener("dragleave", () => zone.classList.remove("over"), { signal });
  addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    send([...(event.dataTransfer?.files ?? [])]);
  }, { signal });
  return zone;
}
