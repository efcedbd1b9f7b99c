import { APIError } from "./api.js";
import { explain } from "./wording.js";

/** @import { Notice } from "./notice.js" */

/**
 * Runs a task now, and again after each pause that it asks for, until the
 * signal ends. It rests while the tab is hidden.
 * @param {AbortSignal} signal
 * @param {(signal: AbortSignal) => Promise<number>} task resolves to the pause, in milliseconds
 * @param {Notice} [notice] shows an error until a later run succeeds, unless it is an outage, which the page's banner names
 * @returns {() => void} drops the run in progress and starts another
 */
export function poll(signal, task, notice) {
  let timer = 0;
  let current = new AbortController();

  function stop() {
    clearTimeout(timer);
    current.abort();
  }

  async function run() {
    stop();
    if (signal.aborted) return;
    const mine = new AbortController();
    current = mine;
    let pause = 2000;
    try {
      pause = await task(mine.signal);
      notice?.clear();
    } catch (error) {
      if (mine.signal.aborted) return;
      if (error instanceof APIError && error.serviceDown) notice?.clear();
      else notice?.error(`Could not bring this up to date. ${explain(error)}`);
    }
    if (!mine.signal.aborted && !document.hidden) timer = setTimeout(run, pause);
  }

  signal.addEventListener("abort", stop);
  document.addEventListener("visibilitychange", () => document.hidden || run(), { signal });
  run();
  return run;
}
