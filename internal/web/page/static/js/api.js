// The calls to the server. Addresses are relative, so a proxy may add a prefix.

import { token } from "./token.js";

/** @import { Analysis, Answer, Batch, BatchList, CasePage, Frames, Overview, Problem, Settings } from "./types.js" */
/** @typedef {Record<string, string | number>} Query */

/** Dispatches "unauthorized" when the server wants a token, and "outage" with the service that a call found down. */
export const events = new EventTarget();

/** How long a server may take to say whether it is ready, in milliseconds. */
const readyPatience = 10_000;

export class APIError extends Error {
  /**
   * @param {number} status 0 if there was no reply
   * @param {Problem} problem
   */
  constructor(status, problem) {
    super(problem.error);
    this.status = status;
    this.problem = problem;
    /** Workers aside, since a server is ready without them. */
    this.serviceDown = !!problem.outage && !problem.outage.includes("workers");
  }
}

/**
 * Makes an error, and tells the whole page of a cause that concerns all of it.
 * @param {number} status
 * @param {Problem} problem
 */
function failure(status, problem) {
  const error = new APIError(status, problem);
  if (status === 401) events.dispatchEvent(new Event("unauthorized"));
  if (error.serviceDown) events.dispatchEvent(new CustomEvent("outage", { detail: problem.outage }));
  return error;
}

const unreachable = () => failure(0, { error: "the server does not answer", outage: "server" });

/**
 * @param {string} path
 * @param {Query} query its empty values are left out
 */
function address(path, query = {}) {
  const given = Object.entries(query).flatMap(([name, value]) => (value === "" ? [] : [[name, String(value)]]));
  return `api/v1/${path}?${new URLSearchParams(given)}`;
}

/**
 * The JSON of a reply, or its error.
 * @template T
 * @param {number} status
 * @param {string} text
 * @returns {T}
 */
function read(status, text) {
  let reply;
  try {
    reply = JSON.parse(text || "{}");
  } catch {
    // A proxy answers with a page of its own when the server behind it is gone.
    throw status > 500 ? unreachable() : failure(status, { error: "the server's reply could not be read; try again" });
  }
  if (status >= 400) throw failure(status, { error: `the server replied with status ${status}; try again`, ...reply });
  return reply;
}

/**
 * @param {string} url
 * @param {RequestInit} options
 */
async function exchange(url, options, bearer = token()) {
  try {
    const reply = await fetch(url, { ...options, headers: bearer ? { Authorization: `Bearer ${bearer}` } : {} });
    return { status: reply.status, text: await reply.text() };
  } catch (error) {
    throw error instanceof DOMException && error.name === "AbortError" ? error : unreachable();
  }
}

/**
 * @template T
 * @param {string} method
 * @param {string} path
 * @param {{query?: Query, body?: string, signal?: AbortSignal}} options
 * @returns {Promise<T>}
 */
async function call(method, path, { query, body, signal } = {}) {
  const { status, text } = await exchange(address(path, query), { method, body, signal });
  signal?.throwIfAborted();
  return read(status, text);
}

/**
 * Fails if a service is down.
 * @param {AbortSignal} signal
 */
export async function ready(signal) {
  const { status, text } = await exchange("readyz", { signal: AbortSignal.any([signal, AbortSignal.timeout(readyPatience)]) });
  if (status !== 200) read(status, text);
}

/** @param {string} candidate a token */
export async function accepts(candidate) {
  const { status, text } = await exchange(address("server"), {}, candidate);
  if (status === 401) return false;
  read(status, text);
  return true;
}

/** @param {string[]} rows */
const record = (rows) => JSON.stringify({ board: rows });

/** @param {string} id */
const batchPath = (id) => `batches/${encodeURIComponent(id)}`;

/** @type {() => Promise<Settings>} */
export const settings = () => call("GET", "server");

/**
 * Has the server read a text, as it would a file.
 * @type {(text: string, signal: AbortSignal) => Promise<Frames>}
 */
export const readText = (text, signal) => call("POST", "frames", { body: text, signal });

/** @type {(rows: string[], moves: string, signal?: AbortSignal) => Promise<Frames>} */
export const frames = (rows, moves, signal) => call("POST", "frames", { query: { moves }, body: record(rows), signal });

/** @type {(rows: string[], maxMoves: number, signal: AbortSignal) => Promise<Answer>} */
export const solve = (rows, maxMoves, signal) => call("POST", "solve", { query: { "max-moves": maxMoves }, body: record(rows), signal });

/**
 * It has no move limit.
 * @type {(rows: string[], fields: (keyof Analysis)[], signal: AbortSignal) => Promise<Analysis>}
 */
export const analyze = (rows, fields, signal) =>
  call("POST", "analyze", { query: { fields: ["status", "error", ...fields].join() }, body: record(rows), signal });

/** @type {(signal: AbortSignal) => Promise<BatchList>} */
export const status = (signal) => call("GET", "batches", { signal });

/** @type {(signal: AbortSignal) => Promise<Overview>} */
export const overview = (signal) => call("GET", "cluster", { signal });

/** @type {(id: string, signal: AbortSignal) => Promise<Batch>} */
export const batch = (id, signal) => call("GET", batchPath(id), { signal });

/** @type {(id: string, query: Query, signal: AbortSignal) => Promise<CasePage>} */
export const cases = (id, query, signal) => call("GET", `${batchPath(id)}/cases`, { query, signal });

/** @type {(id: string) => Promise<Batch>} */
export const cancel = (id) => call("POST", `${batchPath(id)}/cancel`);

/** @type {(id: string, timeout: string) => Promise<Batch>} */
export const retry = (id, timeout) => call("POST", `${batchPath(id)}/retry`, { query: { timeout } });

/** @type {(id: string) => Promise<void>} */
export const remove = (id) => call("DELETE", batchPath(id));

/**
 * An address from which the browser can stream the answers so far to disk.
 * @param {string} id
 * @param {string} format
 */
export async function downloadAddress(id, format) {
  /** @type {{ticket: string}} */
  const { ticket } = await call("POST", `${batchPath(id)}/ticket`);
  // Left to itself, CSV has an id column only if the first case has an id.
  const fields = format === "csv" ? "file,case,id,status,moves,length,key,source,error" : "";
  return address(`${batchPath(id)}/answers`, { format, fields, "no-wait": "true", ticket });
}

/**
 * Submits a batch. It does not use fetch, which cannot report an upload's progress.
 * @param {File} file
 * @param {Query} query
 * @param {(sent: number) => void} progress hears the share that has been sent
 * @param {AbortSignal} signal
 * @returns {Promise<Batch>}
 */
export async function submit(file, query, progress, signal) {
  const request = new XMLHttpRequest();
  request.open("POST", address("batches", query));
  if (token()) request.setRequestHeader("Authorization", `Bearer ${token()}`);
  request.upload.addEventListener("progress", (event) => progress(event.loaded / Math.max(event.total, 1)));
  signal.addEventListener("abort", () => request.abort());
  await new Promise((resolve) => {
    request.addEventListener("loadend", resolve);
    request.send(file);
  });
  signal.throwIfAborted();
  if (request.status === 0) throw new Error("The upload broke off. Check that it is a file you can read, not a folder, and try again.");
  return read(request.status, request.responseText);
}
