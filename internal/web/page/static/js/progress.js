// A batch's progress, as the list and the batch's own view both show it.

import { h } from "./dom.js";
import { count, duration } from "./format.js";

/** @import { Batch } from "./types.js" */

/** @param {Batch} batch */
export const progressBar = ({ state, finished, total }) =>
  h("progress", {
    "data-tone": state,
    "aria-label": `${count(finished)} of ${count(total)} cases finished`,
    max: total || 1,
    value: state === "done" ? total || 1 : finished,
  });

/** @param {Batch} batch */
export const timeLeft = ({ seconds_left }) => (seconds_left ? duration(Math.max(seconds_left, 1)) : "–");

export const noWorkers = () =>
  h("p", { class: "notice gentle" }, "No worker is running, so boards that need a search are waiting. Start one with ", h("code", {}, "fangems worker"), ".");
