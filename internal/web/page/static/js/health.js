// Watches the services behind the server, and names one that is down, once for the whole page.

import * as api from "./api.js";
import { Notice } from "./notice.js";
import { poll } from "./poll.js";
import { outages } from "./wording.js";

/** @import { Outage } from "./types.js" */

class Health extends EventTarget {
  /** @type {Outage | undefined} */
  outage;
  notice = new Notice();

  /** Dispatches "change" from now on, when a service goes or comes back. */
  watch() {
    api.events.addEventListener("outage", (event) => this.#set(/** @type {CustomEvent<Outage>} */ (event).detail));
    poll(new AbortController().signal, async (signal) => {
      await api.ready(signal);
      this.#set(undefined);
      return 2000;
    });
  }

  /** @param {Outage | undefined} outage */
  #set(outage) {
    if (outage === this.outage) return;
    this.outage = outage;
    if (outage) this.notice.error(outages[outage]);
    else this.notice.clear();
    document.body.classList.toggle("outage", !!outage);
    this.dispatchEvent(new Event("change"));
  }
}

export const health = new Health();
