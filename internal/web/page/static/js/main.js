// Shows the view that the address names.

import * as api from "./api.js";
import { batchView } from "./batch.js";
import { batchesView } from "./batches.js";
import { clusterView } from "./cluster.js";
import { button, fill, h, set } from "./dom.js";
import { SolveView } from "./solve.js";
import { adoptTokenFromAddress, tokenView } from "./token.js";
import { empty } from "./widgets.js";

/** @import { Settings } from "./types.js" */

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const mode = /** @type {HTMLElement} */ (document.getElementById("mode"));
/** @type {Settings | undefined} */
let settings;
let visit = new AbortController();

/**
 * Replaces the view, and ends whatever the last one was doing.
 * @param {string} title
 * @param {(signal: AbortSignal) => HTMLElement} view
 */
function show(title, view) {
  visit.abort();
  visit = new AbortController();
  document.title = `${title} · fangems`;
  fill(main, view(visit.signal));
}

/** @param {Settings} settings */
function route(settings) {
  const [path, query] = location.hash.slice(2).split("?");
  const [name, id] = (path || "solve").split("/");
  for (const link of document.querySelectorAll(".masthead nav a")) {
    set(link, { "aria-current": link.getAttribute("href") === `#/${name}` && "page" });
  }
  if (name === "solve") show("Solve", (signal) => new SolveView(new URLSearchParams(query), settings, signal).element);
  else if (name === "batches" && id) show(`Batch ${id}`, (signal) => batchView(id, settings, signal));
  else if (name === "batches") show("Batches", (signal) => batchesView(settings, signal));
  else if (name === "cluster") show("Cluster", clusterView);
  else show("Not found", () => empty("There is no such page", h("a", { href: "#/solve" }, "Solve a board"), " instead."));
}

async function open() {
  adoptTokenFromAddress();
  try {
    settings ??= await api.settings();
  } catch (error) {
    if (!(error instanceof api.APIError)) throw error;
    if (error.status !== 401) show("No server", () => empty("The page cannot start", `${error.message} `, button({ class: "plain" }, open, "Try again")));
    return;
  }
  fill(mode, settings.mode === "cluster" ? "Cluster mode" : "Embedded mode");
  mode.title = `fangems ${settings.version}`;
  route(settings);
}

addEventListener("hashchange", () => {
  open();
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
});
addEventListener(api.tokenNeeded, () => {
  settings = undefined;
  show("Token", () => tokenView(open));
  document.getElementById("token")?.focus();
});
open();
