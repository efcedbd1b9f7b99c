// Shows the view that the address names.

import * as api from "./api.js";
import { batchView } from "./batch.js";
import { batchesView } from "./batches.js";
import { clusterView } from "./cluster.js";
import { button, fill, h, set } from "./dom.js";
import { adoptTokenFromAddress, gateView } from "./gate.js";
import { health } from "./health.js";
import { Notice } from "./notice.js";
import { SolveView } from "./solve.js";
import { empty } from "./widgets.js";
import { explain } from "./wording.js";

/** @import { Settings } from "./types.js" */

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const mode = /** @type {HTMLElement} */ (document.getElementById("mode"));
/** @type {Settings | undefined} */
let settings;
const linkNotice = new Notice();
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
  fill(main, linkNotice.element, view(visit.signal));
}

/** @param {Settings} settings */
function route(settings) {
  const [path, search] = location.hash.slice(2).split("?");
  const query = new URLSearchParams(search);
  const [name, id] = (path || "solve").split("/");
  for (const link of document.querySelectorAll(".masthead nav a")) {
    set(link, { "aria-current": link.getAttribute("href") === `#/${name}` && "page" });
  }
  if (name === "solve") show("Solve", (signal) => new SolveView(query, settings, signal).element);
  else if (name === "batches" && id) show(`Batch ${id}`, (signal) => batchView(id, query, settings, signal));
  else if (name === "batches") show("Batches", (signal) => batchesView(settings, signal));
  else if (name === "cluster") show("Cluster", clusterView);
  else show("Not found", () => empty("There is no such page", h("a", { href: "#/solve" }, "Solve a board"), " instead."));
}

async function open() {
  try {
    const accepted = await adoptTokenFromAddress();
    if (accepted) linkNotice.clear();
    else linkNotice.warn("The token in that link is wrong or out of date, so it was not saved.");
    settings ??= await api.settings();
  } catch (error) {
    if (!(error instanceof api.APIError)) throw error;
    if (error.status === 401) return;
    settings = undefined;
    show("No server", () => empty("The page cannot start", `${explain(error)} `, button({ class: "plain" }, open, "Try again")));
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
api.events.addEventListener("unauthorized", () => {
  settings = undefined;
  if (!document.getElementById("token")) show("Token", () => gateView(open));
  document.getElementById("token")?.focus();
});
// A page that could not start tries again when another tab gets the token, or the server returns.
addEventListener("storage", () => settings || open());
health.addEventListener("change", () => settings || health.outage || open());

document.getElementById("outage")?.append(health.notice.element);
health.watch();
open();
