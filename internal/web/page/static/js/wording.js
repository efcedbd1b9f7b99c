// Puts what the server says, which is meant for programs and terminals, into the page's words.

import { APIError } from "./api.js";
import { duration } from "./format.js";

/** @import { Outage } from "./types.js" */

/** @type {Record<Outage, string>} */
export const outages = {
  server: "The server does not answer. Check that it is running, and that you are online.",
  redis: "Redis, the queue, is down. New batches are refused and searches wait. They go on once it is running again.",
  postgres: "Postgres, the database, is down. Batches and searches wait. They go on once it is running again.",
  "postgres-read-only": "Postgres, the database, is read-only. Batches and searches wait until it takes writes again.",
  sqlite: "The server cannot use its database. Check its disk, and see its log for the cause.",
  "no-workers": "No worker is running, so boards that need a search cannot be solved. Start a worker.",
  "workers-stalled": "The workers cannot save their answers. See their logs for the cause.",
};

/** @type {Record<number, string>} */
const statuses = {
  401: "The server wants its token. Enter it, and try again.",
  403: "The server does not accept this page's address. Open the one that it printed when it started.",
  404: "It is no longer there. Reload the page.",
  408: "The upload stalled. Check your connection, and try again.",
  409: "The batch's file has not been read to its end. Wait for that, or send the file again.",
  413: "It is more than the server takes. Split it into smaller files.",
  429: "The server is busy. Try again in a moment.",
  500: "The server failed, and its log has the cause. Try again.",
};

/** @type {Record<string, number>} */
const unitSeconds = { h: 3600, m: 60, s: 1, ms: 1e-3, "µs": 1e-6, ns: 1e-9 };

/** @param {string} text such as 1m30s */
function readDuration(text) {
  const parts = [...text.matchAll(/([\d.]+)(\D+)/g)];
  return parts.reduce((seconds, [, amount, unit]) => seconds + Number(amount) * unitSeconds[unit], 0);
}

/** @param {string} text */
export function sentence(text) {
  const stop = /[.!?]$/.test(text) ? "" : ".";
  return text.charAt(0).toUpperCase() + text.slice(1) + stop;
}

/**
 * Why a search or an analysis was given up.
 * @param {string} text
 */
export const reason = (text) => text
  .replace(/ \(--[a-z-]+\)$/, "")
  .replace(/(?<= )(?:[\d.]+(?:h|ms|m|s|µs|ns))+$/, (time) => duration(readDuration(time)));

/**
 * One of the reader's warnings.
 * @param {string} text
 */
export const remark = (text) => text.replace(/^warning: /, "");

/**
 * The cause of a failure, with the next step.
 * @param {unknown} error
 */
export function explain(error) {
  if (!(error instanceof APIError)) return sentence(error instanceof Error ? error.message : String(error));
  // The page's banner names the service.
  if (error.serviceDown) return "Try again when the service is back.";
  if (error.problem.outage) return outages[error.problem.outage];
  return statuses[error.status] ?? sentence(error.message);
}
