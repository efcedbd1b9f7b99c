// The one way to tell the user of trouble.

import { h, refresh, set } from "./dom.js";
import { explain } from "./wording.js";

/** @import { Child } from "./dom.js" */

/**
 * A warning that is part of what a view shows, and goes when that is refreshed.
 * @param {...Child} children
 */
export const warning = (...children) => h("div", { class: "notice gentle" }, ...children);

/** A place for one message, which shows only while it has one. */
export class Notice {
  element = h("div", { class: "notice", role: "alert" });

  /** @param {...Child} children */
  error(...children) {
    set(this.element, { class: "notice" });
    refresh(this.element, ...children);
  }

  /** @param {...Child} children */
  warn(...children) {
    set(this.element, { class: "notice gentle" });
    refresh(this.element, ...children);
  }

  clear() {
    refresh(this.element);
  }

  /**
   * Says which of the user's actions failed, and why, where they will see it.
   * @param {string} action such as "cancel the batch"
   * @param {unknown} error
   */
  failed(action, error) {
    if (error instanceof DOMException && error.name === "AbortError") return;
    this.error(`Could not ${action}. ${explain(error)}`);
    this.reveal();
  }

  reveal() {
    this.element.scrollIntoView({ block: "nearest" });
  }
}
