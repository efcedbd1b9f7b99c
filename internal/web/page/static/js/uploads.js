// The files that the user has chosen, each with what became of it. They are
// sent one at a time, whichever view is open.

import * as api from "./api.js";
import { redraw } from "./redraw.js";

/** @import { Batch } from "./types.js" */

/**
 * @typedef {object} Upload
 * @property {number} id
 * @property {File} file
 * @property {api.Query} query
 * @property {"waiting" | "sending" | "stored" | "refused"} state
 * @property {number} sent the share of the file
 * @property {AbortController} stop
 * @property {Batch} [batch] once it is stored
 * @property {unknown} [error] once it is refused
 */

class Uploads {
  /** @type {Upload[]} */
  all = [];
  #lastID = 0;
  #turn = Promise.resolve();

  get busy() {
    return this.all.some(({ state }) => state === "waiting" || state === "sending");
  }

  /**
   * @param {File} file
   * @param {api.Query} query
   * @param {Error} [error] why it must not be sent
   */
  add(file, query, error) {
    this.#lastID++;
    /** @type {Upload} */
    const upload = { id: this.#lastID, file, query, state: "waiting", sent: 0, stop: new AbortController() };
    this.all.push(upload);
    this.#update(upload, error ? { state: "refused", error } : {});
    if (!error) this.#turn = this.#turn.then(() => this.#send(upload));
    return upload;
  }

  /**
   * Forgets an upload, and stops it if it is under way.
   * @param {Upload} upload
   */
  remove(upload) {
    upload.stop.abort();
    this.all = this.all.filter((other) => other !== upload);
    redraw();
  }

  /** @param {Upload} upload */
  async #send(upload) {
    const { file, query, stop } = upload;
    if (stop.signal.aborted) return;
    this.#update(upload, { state: "sending" });
    try {
      const batch = await api.submit(file, { ...query, name: file.name }, (sent) => this.#update(upload, { sent }), stop.signal);
      this.#update(upload, { state: "stored", batch });
    } catch (error) {
      this.#update(upload, { state: "refused", error });
    }
  }

  /**
   * @param {Upload} upload
   * @param {Partial<Upload>} parts
   */
  #update(upload, parts) {
    Object.assign(upload, parts);
    redraw();
  }
}

export const uploads = new Uploads();

addEventListener("beforeunload", (event) => {
  if (uploads.busy) event.preventDefault();
});
