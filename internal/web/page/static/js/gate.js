// Takes a token from a link or a form. None is kept before the server has
// accepted it, so a wrong one cannot replace the one that other tabs work with.

import * as api from "./api.js";
import { h } from "./dom.js";
import { Notice } from "./notice.js";
import { setToken, token } from "./token.js";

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

/** Takes any token out of the address and the history. It resolves to false if the server refused it. */
export async function adoptTokenFromAddress() {
  if (!location.hash.startsWith(linkPrefix)) return true;
  let accepted = false;
  for (const candidate of readings(location.hash.slice(linkPrefix.length))) {
    accepted ||= await adopt(candidate);
  }
  history.replaceState(null, "", "#/solve");
  return accepted;
}

/**
 * The form that asks for the token.
 * @param {() => void} entered
 */
export function gateView(entered) {
  const input = h("input", { id: "token", type: "password", required: true, autocomplete: "current-password", "aria-label": "Token", placeholder: "Token" });
  const notice = new Notice();
  if (token()) notice.warn("The server no longer accepts the saved token. A generated token changes at every start.");
  const form = h("form", { class: "card stack gate" },
    h("h1", {}, "Enter the token"),
    h("p", { class: "muted" }, "Whoever started the server chose it, or the server printed it then. This browser will remember it."),
    input, notice.element,
    h("button", { class: "primary", type: "submit" }, "Continue"));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    try {
      const accepted = await adopt(input.value.trim());
      if (accepted) entered();
      else notice.error("The server did not accept that token. Check it, and try again.");
      input.select();
    } catch (error) {
      notice.failed("check the token", error);
    }
  });
  return form;
}
