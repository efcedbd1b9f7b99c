import { report } from "./widgets.js";

/**
 * Runs a task now, and again after each pause that it asks for, until the
 * signal ends. It rests while the tab is hidden. An error shows in the notice
 * until a later run succeeds.
 * @param {AbortSignal} signal
 * @param {HTMLElement} notice
 * @param {(signal: AbortSignal) => Promise<number>} task resolves to the pause, in milliseconds
 * @returns {() => void} drops the run in progress and starts another
 */
export function poll(signal, notice, task) {
  let timer = 0;
  let current = new AbortController();

  function stop() {
    clearTimeout(timer);
    current.abort();
  }

  async function run() {
    stop();
    if (signal.aborted) return;
    const mine = (current = new AbortController());
    let pause = 2000;
    try {
      pause = await task(mine.signal);
      notice.textContent = "";
    } catch (error) {
      report(notice, error);
    }
    if (!mine.signal.aborted && !document.hidden) timer = setTimeout(run, pause);
  }

  signal.addEventListener("abort", stop);
  document.addEventListener("visibilitychange", () => document.hidden || run(), { signal });
  run();
  return run;
}
