// The calls to the server. Addresses are relative, so a proxy may add a prefix.

import { token } from "./token.js";

/** @import { Answer, Batch, CasePage, Frames, Overview, Settings, Worker } from "./types.js" */
/** @typedef {Record<string, string | number>} Query */

/** The event that the window gets when the server wants a token. */
export const tokenNeeded = "fangems:token-needed";

const unreachable = "The server does not answer. Is fangems serve still running?";

export class APIError extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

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
  if (status === 401) dispatchEvent(new Event(tokenNeeded));
  let reply;
  try {
    reply = JSON.parse(text || "{}");
  } catch {
    throw new APIError(status, `The server's reply (status ${status}) could not be read.`);
  }
  if (status >= 400) throw new APIError(status, reply.error ?? `The server replied with status ${status}.`);
  return reply;
}

/**
 * @template T
 * @param {string} method
 * @param {string} path
 * @param {{query?: Query, body?: string, signal?: AbortSignal}} options
 * @returns {Promise<T>}
 */
async function call(method, path, { query, body, signal } = {}) {
  try {
    const reply = await fetch(address(path, query), { method, body, signal, headers: token() ? { Authorization: `Bearer ${token()}` } : {} });
    return read(reply.status, await reply.text());
  } catch (error) {
    throw error instanceof TypeError ? new APIError(0, unreachable) : error;
  }
}

/** @param {string} id */
const batchPath = (id) => `batches/${encodeURIComponent(id)}`;

/** @type {() => Promise<Settings>} */
export const settings = () => call("GET", "server");

/** @type {(text: string, moves: string, signal?: AbortSignal) => Promise<Frames>} */
export const frames = (text, moves, signal) => call("POST", "frames", { query: { moves }, body: text, signal });

/** @type {(rows: string[], maxMoves: number, signal: AbortSignal) => Promise<Answer>} */
export const solve = (rows, maxMoves, signal) =>
  call("POST", "solve", { query: { "max-moves": maxMoves }, body: JSON.stringify({ board: rows }), signal });

/** @type {(signal: AbortSignal) => Promise<{batches: Batch[], workers: Worker[]}>} */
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
  return address(`${batchPath(id)}/answers`, { format, "no-wait": "true", ticket });
}

/**
 * Submits a batch. It does not use fetch, which cannot report an upload's progress.
 * @param {File} file
 * @param {Query} query
 * @param {(sent: number) => void} progress hears the share that has been sent
 * @returns {Promise<Batch>}
 */
export async function submit(file, query, progress) {
  const request = new XMLHttpRequest();
  request.open("POST", address("batches", query));
  if (token()) request.setRequestHeader("Authorization", `Bearer ${token()}`);
  request.upload.addEventListener("progress", (event) => progress(event.loaded / Math.max(event.total, 1)));
  await new Promise((resolve) => {
    request.addEventListener("loadend", resolve);
    request.send(file);
  });
  if (request.status === 0) throw new APIError(0, "The upload broke off. Check that it is a file you can read, and that the server is running.");
  return read(request.status, request.responseText);
}
