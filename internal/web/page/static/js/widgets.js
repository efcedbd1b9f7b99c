// The small parts that several views share.

import { button, h } from "./dom.js";
import { icon } from "./icons.js";
import { explain, waiting } from "./wording.js";

/** @import { Child } from "./dom.js" */

/**
 * @param {string} status of a case, or the state of a batch
 * @param {string} tone the status whose colour it takes
 */
export const badge = (status, tone = status) => h("span", { class: "badge", "data-tone": tone }, status);

/**
 * @param {Parameters<typeof icon>[0]} name
 * @param {string} label
 * @param {() => void} action
 */
export const iconButton = (name, label, action) => button({ class: "square", title: label, "aria-label": label }, action, icon(name));

/**
 * @param {string} title
 * @param {...Child} explanation
 */
export const empty = (title, ...explanation) => h("div", { class: "empty" }, h("strong", {}, title), h("p", {}, ...explanation));

/** Stands in for figures that have not come yet. */
export const loading = () => h("p", { class: "muted" }, waiting("Loading…"));

/** @param {...Child} children */
export const warning = (...children) => h("div", { class: "notice gentle" }, ...children);

/** @param {...Child} children */
export const alarm = (...children) => h("div", { class: "notice", role: "alert" }, ...children);

/**
 * Says what failed and why, if anything did.
 * @param {string} action such as "cancel the batch"
 * @param {unknown} error
 */
export const trouble = (action, error) => (error ? alarm(`Could not ${action}. ${explain(error)}`) : undefined);

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

const mostMoves = 999_999_999;

/** @param {string} text */
export const isMoveLimit = (text) => /^\d+$/.test(text) && Number(text) <= mostMoves;

export const moveLimit = () =>
  h("input", { type: "number", name: "max-moves", min: 0, max: mostMoves, required: true, title: "The longest solution to look for. 0 means no limit." });

/**
 * A field for the seconds that one board may take.
 * @param {number} most or 0 for any number
 */
export const timeLimit = (most) => h("input", { type: "number", name: "timeout", class: "roomy", min: 0.001, max: most || 1e9, step: "any" });

/**
 * The value of a {@link timeLimit} as the API takes it, or "" if it is blank.
 * @param {HTMLInputElement} input
 */
export const timeout = (input) => input.value && `${Math.round(input.valueAsNumber * 1000)}ms`;

/**
 * One headline number, for a <dl class="figures">.
 * @param {string} label
 * @param {string} value
 * @param {string} detail
 */
export const figure = (label, value, detail) =>
  h("div", { class: "card" }, h("dt", {}, label), h("dd", { class: "value" }, value), h("dd", { class: "hint" }, detail));

/**
 * @param {Child[]} headings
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
  const dialog = h("dialog", { class: className, "aria-label": label }, h("div", { class: "stack" }, ...children));
  dialog.addEventListener("close", () => dialog.remove());
  // Its content covers it, so this is a press on the backdrop.
  dialog.addEventListener("mousedown", ({ target }) => target === dialog && dialog.close());
  document.querySelector("main")?.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks before something is done, and resolves to the user's choice. Its fields are valid if they agreed.
 * @param {string} question
 * @param {string} verb
 * @param {...Child} details
 * @returns {Promise<boolean>}
 */
export function ask(question, verb, ...details) {
  const form = h("form", { class: "stack" }, h("h2", {}, question), ...details,
    h("div", { class: "row end" },
      button({}, () => dialog.close(), "Not now"),
      h("button", { class: "primary", type: "submit" }, verb)));
  const dialog = modal(question, "", form);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    dialog.close(verb);
  });
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === verb)));
}
