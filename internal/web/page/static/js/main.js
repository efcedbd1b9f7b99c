// Draws the page: the banner of an outage, and the view that the address names.

import * as api from "./api.js";
import { BatchView } from "./batch.js";
import { batchesView } from "./batches.js";
import { ignoreStrayClicks } from "./clicks.js";
import { clusterView } from "./cluster.js";
import { fill, h, refresh, region, set } from "./dom.js";
import { adoptLinkedToken, gateView, linkedToken } from "./gate.js";
import { readAddress } from "./link.js";
import { keepDrawn, need, redraw } from "./redraw.js";
import { SolveView } from "./solve.js";
import { token } from "./token.js";
import { alarm, empty, loading, warning } from "./widgets.js";
import { explain, outages } from "./wording.js";

/** @import { Remote } from "./redraw.js" */
/** @import { Settings, View } from "./types.js" */

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const mode = /** @type {HTMLElement} */ (document.getElementById("mode"));
const banner = /** @type {HTMLElement} */ (document.getElementById("outage"));
const aboveView = region();

/** Counts the arrivals at an entry of the history, each of which gets a view of its own. */
let visit = 0;
/** @type {{name: string, view: View, leave: AbortController} | undefined} */
let shown;
/** A link's token was refused on this visit, while the page had this one. @type {{visit: number, token: string} | undefined} */
let refusedLink;

/**
 * @param {string} name tells whether the view is already there
 * @param {(signal: AbortSignal) => View} make
 */
function show(name, make) {
  if (shown?.name !== name) {
    shown?.leave.abort();
    const leave = new AbortController();
    shown = { name, view: make(leave.signal), leave };
    fill(main, aboveView, shown.view.element);
  }
  shown.view.draw();
  document.title = `${shown.view.title} · fangems`;
}

/**
 * @param {Settings} settings
 * @param {AbortSignal} signal
 * @returns {View}
 */
function route(settings, signal) {
  const { view, batch } = readAddress();
  if (view === "solve") return new SolveView(settings, signal);
  if (view === "batches") return batch ? new BatchView(batch, settings) : batchesView(settings, signal);
  if (view === "cluster") return clusterView();
  return { title: "Not found", element: empty("There is no such page", h("a", { href: "#/solve" }, "Solve a board"), " instead."), draw() {} };
}

/** @param {Pick<Remote<unknown>, "fault">} awaited */
function showStart({ fault }) {
  show(`start ${fault}`, () => {
    const element = h("div");
    return { title: "Starting", element, draw: () => refresh(element, fault ? empty("The page cannot start", explain(fault)) : loading()) };
  });
}

async function followTokenLink() {
  const accepted = await adoptLinkedToken();
  if (!accepted) refusedLink = { visit, token: token() };
}

function drawView() {
  if (linkedToken() !== undefined) return showStart(need(["link", visit], followTokenLink));
  if (api.server.refusedToken === token()) return show("gate", gateView);
  const asked = need(["settings", token()], api.settings);
  const settings = asked.value;
  if (!settings) return showStart(asked);
  refresh(mode, settings.mode === "cluster" ? "Cluster mode" : "Embedded mode");
  mode.title = `fangems ${settings.version}`;
  show(`visit ${visit}`, (signal) => route(settings, signal));
}

function draw() {
  need(["ready"], api.ready, () => 2000);
  const { outage } = api.server;
  refresh(banner, outage && alarm(outages[outage]));
  document.body.classList.toggle("outage", !!outage);
  for (const link of document.querySelectorAll(".masthead nav a")) {
    set(link, { "aria-current": link.getAttribute("href") === `#/${readAddress().view}` && "page" });
  }
  const refused = refusedLink?.visit === visit && refusedLink.token === token();
  refresh(aboveView, refused && warning("The token in that link is wrong or out of date, so it was not saved."));
  drawView();
}

// Unlike hashchange, this comes as the address changes, and also between two entries that have the same one.
addEventListener("popstate", () => {
  visit++;
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  redraw();
});
// Another tab may have got the token.
addEventListener("storage", redraw);
ignoreStrayClicks();
keepDrawn(draw);
