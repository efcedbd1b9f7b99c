// The calls to the server. Addresses are relative, so a proxy may add a prefix.

import { token } from "./token.js";

/** @import { Analysis, Answer, Batch, BatchList, CasePage, Frames, Outage, Overview, Problem, Settings } from "./types.js" */
/** @typedef {Record<string, string | number>} Query */

/**
 * What the replies have shown of the server: a service that is down, until the server is ready again, and a token that it refuses.
 * @type {{outage?: Outage, refusedToken?: string}}
 */
export const server = {};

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
    this.mayPass = status === 0 || status === 408 || status === 429 || status >= 500;
  }
}

/**
 * Makes an error, and notes an outage for the whole page.
 * @param {number} status
 * @param {Problem} problem
 */
function failure(status, problem) {
  const error = new APIError(status, problem);
  if (error.serviceDown) server.outage = problem.outage;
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

/** @typedef {(key: string, value: unknown, context?: {source?: string}) => unknown} Reviver */

/**
 * Keeps a number as it was written if JavaScript would change it, as it would the id 9007199254740993.
 * @type {Reviver}
 */
function exactNumbers(_, value, { source } = {}) {
  const { rawJSON } = /** @type {JSON & {rawJSON: (text: string) => unknown}} */ (JSON);
  return typeof value === "number" && source && source !== String(value) ? rawJSON(source) : value;
}

/**
 * The JSON of a reply, or its error.
 * @template T
 * @param {number} status
 * @param {string} text
 * @param {Reviver} [reviver]
 * @returns {T}
 */
function read(status, text, reviver) {
  let reply;
  try {
    reply = JSON.parse(text || "{}", reviver);
  } catch {
    // A proxy answers with a page of its own when the server behind it is gone.
    throw status > 500 ? unreachable() : failure(status, { error: "the server's reply could not be read" });
  }
  if (status >= 400) throw failure(status, { error: `the server replied with status ${status}`, ...reply });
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
 * @param {{query?: Query, body?: string, signal?: AbortSignal, reviver?: Reviver}} options
 * @returns {Promise<T>}
 */
async function call(method, path, { query, body, signal, reviver } = {}) {
  const bearer = token();
  const { status, text } = await exchange(address(path, query), { method, body, signal }, bearer);
  if (status === 401) server.refusedToken = bearer;
  return read(status, text, reviver);
}

/**
 * Fails if a service is down.
 * @param {AbortSignal} signal
 */
export async function ready(signal) {
  const { status, text } = await exchange("readyz", { signal: AbortSignal.any([signal, AbortSignal.timeout(readyPatience)]) });
  if (status !== 200) read(status, text);
  server.outage = undefined;
}

/** @param {string} candidate a token */
export async function accepts(candidate) {
  const { status, text } = await exchange(address("server"), {}, candidate);
  if (status === 401) return false;
  read(status, text);
  server.refusedToken = undefined;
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
 * @type {(text: string, signal?: AbortSignal) => Promise<Frames>}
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

/** @type {(idOrName: string, signal: AbortSignal) => Promise<Batch>} */
export const batch = (idOrName, signal) => call("GET", batchPath(idOrName), { signal });

/** @type {(id: string, query: Query, signal: AbortSignal) => Promise<CasePage>} */
export const cases = (id, query, signal) => call("GET", `${batchPath(id)}/cases`, { query, signal, reviver: exactNumbers });

/** @type {(id: string) => Promise<Batch>} */
export const cancel = (id) => call("POST", `${batchPath(id)}/cancel`);

/** @type {(id: string, timeout: string) => Promise<Batch>} */
export const retry = (id, timeout) => call("POST", `${batchPath(id)}/retry`, { query: { timeout } });

/** @type {(id: string) => Promise<void>} */
export const remove = (id) => call("DELETE", batchPath(id));

/**
 * An address from which the browser can stream the answers so far to disk, even if the input lacked some boards.
 * @param {string} id
 * @param {string} format
 */
export async function downloadAddress(id, format) {
  /** @type {{ticket: string}} */
  const { ticket } = await call("POST", `${batchPath(id)}/ticket`);
  return address(`${batchPath(id)}/answers`, { format, "no-wait": "true", partial: "true", ticket });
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
  if (request.status !== 0) return read(request.status, request.responseText);
  // The browser does not say which end failed.
  if (await readable(file)) throw unreachable();
  throw new Error("The file has changed or moved since it was chosen, or may not be read. Choose it again.");
}

/** @param {File} file */
async function readable(file) {
  const reader = file.stream().getReader();
  return reader.read().then(() => reader.cancel()).then(() => true, () => false);
}
