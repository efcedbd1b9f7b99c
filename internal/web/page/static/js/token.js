// The token is entered once and kept in this origin's storage. It is never a
// cookie, which a browser would also send to other ports of the same host.

import { h } from "./dom.js";

const storageKey = "fangems.token";

/** Stands in for the storage where the browser forbids it. */
let unsaved = "";

export function token() {
  try {
    return localStorage.getItem(storageKey) ?? "";
  } catch {
    return unsaved;
  }
}

/** @param {string} value */
export function setToken(value) {
  try {
    // A header cannot carry other characters, so no true token has any.
    localStorage.setItem(storageKey, value.trim().replace(/[^!-~]/g, "?"));
  } catch {
    unsaved = value.trim();
  }
}

/** Takes the token out of the address that the server printed, and out of the history. */
export function adoptTokenFromAddress() {
  const value = /^#token=([\w-]+)$/.exec(location.hash)?.[1];
  if (!value) return;
  setToken(value);
  history.replaceState(null, "", "#/solve");
}

/**
 * The form that asks for the token.
 * @param {() => void} entered
 */
export function tokenView(entered) {
  const input = h("input", { id: "token", type: "password", required: true, autocomplete: "current-password", "aria-label": "Token", placeholder: "Token" });
  const form = h("form", { class: "card stack gate" },
    h("h1", {}, "Enter the token"),
    h("p", { class: "muted" }, "It is the value of ", h("code", {}, "--token"), ", or the one that the server printed when it started. This browser will remember it."),
    input,
    token() && h("p", { class: "notice", role: "alert" }, "The server did not accept the last token. A generated token changes at every start."),
    h("button", { class: "primary", type: "submit" }, "Continue"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    setToken(input.value);
    entered();
  });
  return form;
}
