// The page is drawn from its present state, whole, whenever any of that changes,
// so no message needs clearing. What the server knows is part of the state: a
// view asks for it as it draws, and a request that no view still asks for is dropped.

import { APIError } from "./api.js";

/** In milliseconds, as every time here is. */
const retryPause = 1000;

/**
 * @template T
 * @typedef {(signal: AbortSignal, last: T | undefined) => Promise<T>} Request
 */

/**
 * What is known of the reply to a request. A failure that may pass is retried.
 * @template T
 */
export class Remote {
  /** The last good reply, which a failure leaves in place. @type {T | undefined} */
  value;
  /** Why the last attempt failed. @type {APIError | undefined} */
  error;
  /** The last drawing asked for it. */
  wanted = true;
  #pause;
  #attempt = new AbortController();
  #took = 0;

  /**
   * @param {Request<T>} request
   * @param {(value: T, took: number) => number} [pause] before it is asked again, if it ever is
   */
  constructor(request, pause) {
    this.request = request;
    this.#pause = pause;
  }

  /** The error, unless it is an outage, which the page's banner names. */
  get fault() {
    return this.error?.serviceDown ? undefined : this.error;
  }

  /** Hanging up stops a search. */
  stop() {
    this.#attempt.abort();
  }

  /** Drops any attempt in progress, and makes another. */
  async start() {
    this.stop();
    this.#attempt = new AbortController();
    const { signal } = this.#attempt;
    const began = performance.now();
    // A search that outlasts the attempt that failed has got past that fault.
    const expiry = this.error && !this.#pause ? setTimeout(() => this.#dropError(), this.#took + retryPause) : undefined;
    try {
      const value = await this.request(signal, this.value);
      signal.throwIfAborted();
      this.value = value;
      this.error = undefined;
      if (this.#pause) this.#startAfter(this.#pause(value, performance.now() - began));
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof APIError)) throw error;
      this.error = error;
      this.#took = performance.now() - began;
      if (this.#pause || error.mayPass) this.#startAfter(retryPause);
    } finally {
      clearTimeout(expiry);
    }
    redraw();
  }

  #dropError() {
    this.error = undefined;
    redraw();
  }

  /**
   * It rests while the tab is hidden.
   * @param {number} pause
   */
  #startAfter(pause) {
    const { signal } = this.#attempt;
    setTimeout(() => {
      if (document.hidden) document.addEventListener("visibilitychange", () => this.start(), { signal });
      else if (!signal.aborted) this.start();
    }, pause);
  }
}

/** @type {Map<string, unknown>} */
const remotes = new Map();

/**
 * Says, in the course of drawing, that the page needs a reply.
 * @template T
 * @param {(string | number | string[])[]} question all that the reply depends on
 * @param {Request<T>} request
 * @param {(value: T, took: number) => number} [pause] keeps the reply up to date
 */
export function need(question, request, pause) {
  const key = JSON.stringify(question);
  const known = /** @type {Remote<T> | undefined} */ (remotes.get(key));
  const remote = known ?? new Remote(request, pause);
  remote.request = request;
  remote.wanted = true;
  remotes.set(key, remote);
  if (!known) remote.start();
  return remote;
}

function dropUnwanted() {
  for (const [key, remote] of /** @type {Map<string, Remote<unknown>>} */ (remotes)) {
    if (!remote.wanted) {
      remote.stop();
      remotes.delete(key);
    }
    remote.wanted = false;
  }
}

let drawPage = () => {};
let drawing = false;

/** @param {() => void} draw */
export function keepDrawn(draw) {
  drawPage = draw;
  redraw();
}

/** Follows every change of state. */
export function redraw() {
  // Drawing can itself change the state, as when it takes the focus from a field.
  if (drawing) {
    queueMicrotask(redraw);
    return;
  }
  drawing = true;
  try {
    drawPage();
    dropUnwanted();
  } finally {
    drawing = false;
  }
}

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
