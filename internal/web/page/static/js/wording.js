// Puts what the server says, which is meant for programs and terminals, into the page's words.

import { APIError, server } from "./api.js";
import { duration } from "./format.js";

/** @import { Outage } from "./types.js" */

/** @type {Record<Outage, string>} */
export const outages = {
  server: "The server does not answer. Check that it is running, and that you are online.",
  redis: "Redis, the queue, is down. New batches are refused and searches wait. They go on once it is running again.",
  postgres: "Postgres, the database, is down. Batches and searches wait. They go on once it is running again.",
  "postgres-read-only": "Postgres, the database, is read-only. Batches and searches wait until it takes writes again.",
  "postgres-schema": "The database has no tables for this version of fangems. Run “fangems migrate”, and the page will go on.",
  sqlite: "The server cannot use its database. Check its disk, and see its log for the cause.",
  "no-workers": "No worker is running, so boards that need a search cannot be solved. Start a worker.",
  "workers-stalled": "The workers cannot save their answers. See their logs for the cause.",
};

/** @type {Record<number, string>} */
const statuses = {
  401: "The server wants its token. Enter it, and try again.",
  403: "The server does not accept this page's address. Open the one that it printed when it started.",
  408: "The upload stalled. Check your connection, and try again.",
  413: "It is more than the server takes. Split it into smaller files.",
  429: "The server is busy.",
  500: "The server failed, and its log has the cause.",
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
  .replace(/ \(--[a-z-]+\)/g, "")
  .replace(/(?<= )(?:[\d.]+(?:h|ms|m|s|µs|ns))+(?=[,;]|$)/g, (time) => duration(readDuration(time)));

/**
 * One of the reader's warnings.
 * @param {string} text
 */
export const remark = (text) => text.replace(/^warning: /, "");

/** @param {string} text why a search was given up */
export const forMemory = (text) => text.includes("out of memory");

/**
 * What would help a search that lacked memory. If the system had none to give, a larger budget would not.
 * @param {string} text why it was given up
 */
export const moreMemory = (text) =>
  (text.startsWith("out of memory") ? "have the searches started with a larger --memory" : "let the searches have more of the system's memory");

/**
 * What to say while a reply is awaited.
 * @param {string} usual
 */
export const waiting = (usual) => (server.outage ? "Waiting for the service to come back…" : usual);

/**
 * The cause of a failure, with the next step as things now stand.
 * @param {unknown} error
 */
export function explain(error) {
  if (!(error instanceof APIError)) return sentence(error instanceof Error ? error.message : String(error));
  // While it lasts, the page's banner names the service.
  if (error.serviceDown) return server.outage ? "Try again when the service is back." : "The service was down, and is back. Try again.";
  if (error.problem.outage) return outages[error.problem.outage];
  return statuses[error.status] ?? sentence(error.message);
}
