// The token is entered once and kept in this origin's storage. It is never a
// cookie, which a browser would also send to other ports of the same host.

import { load, save } from "./storage.js";

/** Stands in for the storage where the browser forbids it. */
let unsaved = "";

export const token = () => unsaved || (load("localStorage", "token") ?? "");

/** @param {string} value */
export function setToken(value) {
  const saved = save("localStorage", "token", value);
  unsaved = saved ? "" : value;
}
