// The browser's storage, which it may forbid, or find full.

/** @typedef {"localStorage" | "sessionStorage"} Area */

/**
 * @param {Area} area
 * @param {string} key
 */
export function load(area, key) {
  try {
    return window[area].getItem(`fangems.${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * Reports whether the value was kept.
 * @param {Area} area
 * @param {string} key
 * @param {string} value
 */
export function save(area, key, value) {
  try {
    window[area].setItem(`fangems.${key}`, value);
    return true;
  } catch {
    return false;
  }
}
