// The Cluster view: workers, queue, throughput and the memo.

import * as api from "./api.js";
import { timeline } from "./charts.js";
import { h, refresh } from "./dom.js";
import { ago, bytes, count, duration, plural, rate } from "./format.js";
import { holdups } from "./progress.js";
import { need } from "./redraw.js";
import { empty, figure, loading, table, trouble } from "./widgets.js";

/** @import { Overview, View, Worker } from "./types.js" */

/**
 * On a cluster the queue holds only some of the work, so an empty one does not mean that none is left.
 * @param {Overview} overview
 */
function queueDetail({ mode, queue, pending }) {
  if (!queue) return "it cannot be measured";
  if (queue.depth) return `${mode === "cluster" ? "tasks" : "cases"}, the oldest for ${duration(queue.oldest_wait_seconds)}`;
  return pending ? `${plural(pending, "case")} in search or yet to be queued` : "nothing is waiting";
}

/** @param {Overview} overview */
function figures(overview) {
  const { workers, queue, pending, memo, throughput } = overview;
  const recent = throughput.slice(-3);
  const lately = recent.reduce((sum, reading) => sum + reading.rate / recent.length, 0);
  const searching = workers.reduce((sum, worker) => sum + worker.searching, 0);
  const { outage } = api.server;
  return h("dl", { class: "figures" },
    outage
      ? figure("Workers", "–", "they cannot be counted")
      : figure("Workers", count(workers.length), `${count(searching)} ${searching === 1 ? "search" : "searches"} under way`),
    figure("Queue depth", queue ? count(queue.depth) : "–", queueDetail(overview)),
    figure("Throughput", outage ? "–" : rate(lately), `${plural(pending, "case")} to go`),
    figure("Memo", memo ? count(memo.entries) : "–", memo ? `${memo.entries === 1 ? "puzzle" : "puzzles"} in ${bytes(memo.bytes)}` : "it is off, or cannot be read"));
}

/** @param {Worker[]} workers */
function workerTable(workers) {
  // Workers make themselves known through the services, so an outage hides them.
  if (api.server.outage) return loading();
  if (workers.length === 0) return empty("No workers", "The memo still answers, and other boards wait.");
  return table([
    h("th", {}, "Host"), h("th", { class: "optional" }, "Version"), h("th", {}, "Kernel"),
    h("th", { class: "number" }, "Searching"), h("th", { class: "number" }, "Searched"), h("th", { class: "number optional" }, "Started"),
  ], workers.map((worker) => h("tr", {},
    h("td", { class: "wraps" }, worker.host, " ", h("span", { class: "hint" }, `pid ${worker.pid}${worker.dispatching ? " · dispatching" : ""}`)),
    h("td", { class: "optional mono wraps" }, worker.version),
    h("td", {}, worker.kernel),
    h("td", { class: "number" }, `${worker.searching} of ${Math.max(worker.jobs, worker.searching)}`),
    h("td", { class: "number" }, count(worker.searched)),
    h("td", { class: "number optional muted" }, ago(worker.started)))));
}

/** @param {Overview} overview */
const sections = (overview) => [
  ...holdups(overview, true),
  figures(overview),
  h("section", { class: "card stack" },
    h("div", { class: "row spread" }, h("h2", {}, "Throughput"), h("p", { class: "hint" }, "Cases finished a second")), timeline(overview.throughput)),
  h("section", { class: "card stack" }, h("h2", {}, "Workers"), workerTable(overview.workers),
    overview.mode === "embedded" && h("p", { class: "hint" }, "This server searches in its own process. The manual tells how to put it in front of many workers.")),
];

/** @returns {View} */
export function clusterView() {
  const body = h("div", { id: "cluster", class: "stack live" });
  function draw() {
    const { value, fault } = need(["cluster"], api.overview, () => 2000);
    refresh(body, trouble("bring this up to date", fault), ...(value ? sections(value) : [!fault && loading()]));
  }
  return { title: "Cluster", element: h("div", { class: "stack" }, h("h1", {}, "Cluster"), body), draw };
}
