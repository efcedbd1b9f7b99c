// The Cluster view: workers, queue, throughput and the memo.

import * as api from "./api.js";
import { timeline } from "./charts.js";
import { h, refresh } from "./dom.js";
import { ago, bytes, count, duration, plural, rate } from "./format.js";
import { poll } from "./poll.js";
import { empty, figure, notice, table } from "./widgets.js";

/** @import { Overview, Worker } from "./types.js" */

/** @param {Overview} overview */
function figures({ mode, workers, queue, pending, memo, throughput }) {
  const recent = throughput.slice(-3);
  const searching = workers.reduce((sum, worker) => sum + worker.searching, 0);
  const waiting = queue?.depth ? `${mode === "cluster" ? "tasks" : "cases"}, the oldest for ${duration(queue.oldest_wait_seconds)}` : "nothing is waiting";
  return h("dl", { class: "figures" },
    figure("Workers", count(workers.length), `${count(searching)} ${searching === 1 ? "search" : "searches"} under way`),
    figure("Queue depth", queue ? count(queue.depth) : "–", queue ? waiting : "it cannot be measured"),
    figure("Throughput", rate(recent.reduce((sum, reading) => sum + reading.rate / recent.length, 0)), `${plural(pending, "case")} to go`),
    figure("Memo", memo ? count(memo.entries) : "–", memo ? `${memo.entries === 1 ? "puzzle" : "puzzles"} in ${bytes(memo.bytes)}` : "it is off, or cannot be read"));
}

/** @param {Worker[]} workers */
function workerTable(workers) {
  if (workers.length === 0) {
    return empty("No worker is running", "The memo still answers, and other boards wait. Start one with ", h("code", {}, "fangems worker"), ".");
  }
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

/** @param {AbortSignal} signal */
export function clusterView(signal) {
  const fault = notice();
  const body = h("div", { id: "cluster", class: "stack" }, h("p", { class: "muted" }, "Loading…"));
  poll(signal, fault, async (signal) => {
    const overview = await api.overview(signal);
    refresh(body,
      overview.queue_error && h("p", { class: "notice" }, `The queue is out of reach: ${overview.queue_error}`),
      figures(overview),
      h("section", { class: "card stack" },
        h("div", { class: "row spread" }, h("h2", {}, "Throughput"), h("p", { class: "hint" }, "Cases finished a second")), timeline(overview.throughput)),
      h("section", { class: "card stack" }, h("h2", {}, "Workers"), workerTable(overview.workers),
        overview.mode === "embedded" && h("p", { class: "hint" }, "This server searches in its own process. To put it in front of many workers, start it with ",
          h("code", {}, "fangems serve --cluster"), ".")));
    return 2000;
  });
  return h("div", { class: "stack" }, h("h1", {}, "Cluster"), fault, body);
}
