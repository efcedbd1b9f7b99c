// The histogram of solution lengths, and the line of throughput over time.

import { h, s } from "./dom.js";
import { count, duration, plural, rate, short } from "./format.js";
import { empty } from "./widgets.js";

/** @import { Reading } from "./types.js" */

/** @param {Record<string, number>} lengths the number of solved cases at each length */
export function histogram(lengths) {
  const known = Object.keys(lengths).map(Number);
  if (known.length === 0) return empty("No solutions to count", "Solved cases show here, by their number of moves.");
  const least = Math.min(1, ...known);
  const top = roundUp(Math.max(...Object.values(lengths)));
  const bars = Array.from({ length: Math.max(...known) - least + 1 }, (_, i) => {
    const cases = lengths[least + i] ?? 0;
    const label = `${plural(least + i, "move")}: ${plural(cases, "case")}`;
    const bar = h("div", { class: "bar" }, cases > 0 && h("span", {}, short(cases)));
    bar.style.height = cases ? `max(2px, ${(100 * cases) / top}%)` : "0";
    return h("li", { title: label, "aria-label": label }, h("div", { class: "column" }, bar), h("span", {}, String(least + i)));
  });
  return h("div", { class: "chart bars" }, scale(top),
    h("ol", { class: bars.length > 26 ? "histogram crowded" : "histogram", "aria-label": "Cases by the length of their solution" }, ...bars));
}

/** @param {number} top */
const scale = (top) => h("div", { class: "scale", "aria-hidden": "true" }, ...[top, top / 2, 0].map((n) => h("span", {}, short(n))));

/**
 * The least round number that is at least n and has a whole half.
 * @param {number} n
 */
function roundUp(n) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(n, 1)));
  return unit * ([2, 4, 6, 8].find((step) => step * unit >= n) ?? 10);
}

/**
 * Speaks only of the time that the readings cover, since a server forgets them when it stops.
 * @param {Reading[]} readings
 */
function quiet(readings) {
  const seconds = (Date.parse(readings.at(-1)?.at ?? "") - Date.parse(readings[0]?.at)) / 1000;
  return empty(seconds >= 1 ? `No case finished in the last ${duration(seconds)}` : "The server has only just started",
    "The chart covers up to ten minutes, and begins anew when the server starts. Earlier work is under ",
    h("a", { href: "#/batches", "data-key": "submit" }, "Batches"), ".");
}

/** @param {Reading[]} readings oldest first */
export function timeline(readings) {
  const peak = Math.max(0, ...readings.map((reading) => reading.rate));
  if (peak === 0) return quiet(readings);
  const top = roundUp(peak);
  const times = readings.map((reading) => Date.parse(reading.at));
  const now = times[times.length - 1];
  const minutes = Math.min(Math.max(Math.ceil((now - times[0]) / 60_000), 1), 10);
  const across = times.map((time) => Math.max(100 - (now - time) / (minutes * 600), 0));
  const line = `M${readings.map((reading, i) => `${across[i]} ${100 - (100 * reading.rate) / top}`).join("L")}`;
  return h("div", { class: "chart" },
    scale(top),
    s("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": `Throughput over ${plural(minutes, "minute")}, peaking at ${rate(peak)}` },
      s("path", { class: "rules", d: "M0 0h100M0 50h100M0 100h100" }),
      s("path", { class: "area", d: `${line}V100H${across[0]}Z` }),
      s("path", { class: "line", d: line })),
    h("div", { class: "times", "aria-hidden": "true" }, h("span", {}, `${count(minutes)} min ago`), h("span", {}, "now")));
}
