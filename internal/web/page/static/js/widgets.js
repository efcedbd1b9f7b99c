// The small parts that several views share.

import { button, h } from "./dom.js";

/** @import { Child } from "./dom.js" */

/** @param {string} status of a case, or the state of a batch */
export const badge = (status) => h("span", { class: "badge", "data-tone": status }, status);

/** A place for an error, which shows only while it has text. */
export const notice = () => h("p", { class: "notice", role: "alert" });

/**
 * Shows an error in a notice, unless the user called the work off.
 * @param {HTMLElement} place
 * @param {unknown} error
 */
export function report(place, error) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  const message = error instanceof Error ? error.message : String(error);
  const text = message.charAt(0).toUpperCase() + message.slice(1);
  if (place.textContent !== text) place.textContent = text;
}

/**
 * @param {string} title
 * @param {...Child} explanation
 */
export const empty = (title, ...explanation) => h("div", { class: "empty" }, h("strong", {}, title), h("p", {}, ...explanation));

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

/** @param {number} value */
export const moveLimit = (value) =>
  h("input", { type: "number", name: "max-moves", min: 0, max: 9999, value, required: true, title: "The longest solution to look for. 0 means no limit." });

/**
 * One headline number, for a <dl class="figures">.
 * @param {string} label
 * @param {string} value
 * @param {string} detail
 */
export const figure = (label, value, detail) =>
  h("div", { class: "card" }, h("dt", {}, label), h("dd", { class: "value" }, value), h("dd", { class: "hint" }, detail));

/**
 * @param {HTMLElement[]} headings
 * @param {HTMLElement[]} rows
 */
export const table = (headings, rows) =>
  h("div", { class: "scroller" }, h("table", {}, h("thead", {}, h("tr", {}, ...headings)), h("tbody", {}, ...rows)));

/**
 * Opens a modal dialog, which leaves the page when it closes or the view changes.
 * @param {string} label
 * @param {string} className
 * @param {...Child} children
 */
export function modal(label, className, ...children) {
  const dialog = h("dialog", { class: className, "aria-label": label, closedby: "any" }, h("div", { class: "stack" }, ...children));
  dialog.addEventListener("close", () => dialog.remove());
  document.querySelector("main")?.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks before something is done, and resolves to the user's choice.
 * @param {string} question
 * @param {string} verb
 * @param {...Child} details
 * @returns {Promise<boolean>}
 */
export function ask(question, verb, ...details) {
  const dialog = modal(question, "", h("h2", {}, question), ...details,
    h("div", { class: "row end" },
      button({}, () => dialog.close(), "Not now"),
      button({ class: "primary" }, () => dialog.close(verb), verb)));
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === verb)));
}
