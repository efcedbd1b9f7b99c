// Takes a token from a link or a form. None is kept before the server has
// accepted it, so a wrong one cannot replace the one that other tabs work with.

import * as api from "./api.js";
import { h, refresh, region } from "./dom.js";
import { redraw } from "./redraw.js";
import { setToken, token } from "./token.js";
import { alarm, trouble, warning } from "./widgets.js";

/** @import { View } from "./types.js" */

const linkPrefix = "#token=";

/**
 * Keeps the token if the server accepts it, and reports whether it did.
 * @param {string} candidate
 */
async function adopt(candidate) {
  // A header cannot carry other characters, so no true token has any.
  const accepted = /^[!-~]+$/.test(candidate) && (await api.accepts(candidate));
  if (accepted) setToken(candidate);
  return accepted;
}

/**
 * What a link's token may have been: escaped by a program, by the browser alone, or not at all.
 * @param {string} text
 */
function readings(text) {
  const unescaped = (/** @type {RegExp} */ escapes) => text.replace(escapes, (escape) => decodeURIComponent(escape));
  return new Set([unescaped(/%[2-7][0-9a-f]/gi), unescaped(/%(22|3C|3E|60)/g), text]);
}

export const linkedToken = () => (location.hash.startsWith(linkPrefix) ? location.hash.slice(linkPrefix.length) : undefined);

/** Takes the token out of the address and the history. It resolves to false if the server refused it. */
export async function adoptLinkedToken() {
  let accepted = false;
  for (const candidate of readings(linkedToken() ?? "")) {
    accepted ||= await adopt(candidate);
  }
  history.replaceState(null, "", "#/solve");
  return accepted;
}

/**
 * The form that asks for the token.
 * @returns {View}
 */
export function gateView() {
  const input = h("input", { id: "token", type: "password", required: true, autocomplete: "current-password", "aria-label": "Token", placeholder: "Token" });
  const notices = region();
  const element = h("form", { class: "card stack gate" },
    h("h1", {}, "Enter the token"),
    h("p", { class: "muted" }, "Whoever started the server chose it, or the server printed it then. This browser will remember it."),
    input, notices,
    h("button", { class: "primary", type: "submit" }, "Continue"));
  /** The last text that did not let the user in. @type {{text: string, error: unknown} | undefined} */
  let tried;

  element.addEventListener("input", redraw);
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    const text = input.value;
    tried = await adopt(text.trim()).then(() => ({ text, error: undefined }), (error) => ({ text, error }));
    input.select();
    redraw();
  });
  queueMicrotask(() => input.focus());

  function notice() {
    if (tried?.text === input.value) return trouble("check the token", tried.error) ?? alarm("The server did not accept that token. Check it, and try again.");
    return token() && warning("The server no longer accepts the saved token. A generated token changes at every start.");
  }
  return { title: "Token", element, draw: () => refresh(notices, notice()) };
}
