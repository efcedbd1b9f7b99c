// Numbers, sizes and times as people read them.

/** @param {number} n */
export const count = (n) => Math.round(n).toLocaleString("en");

/** @param {number} n */
export const short = (n) => n.toLocaleString("en", { notation: "compact", maximumFractionDigits: 1 });

/**
 * @param {number} n
 * @param {string} noun
 */
export const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

/**
 * Rounds down, so that 100% means all.
 * @param {number} part
 * @param {number} whole
 */
export const percent = (part, whole) => `${whole ? Math.floor((100 * part) / whole) : 0}%`;

/** @param {number} perSecond */
export const rate = (perSecond) => `${perSecond < 10 ? perSecond.toLocaleString("en", { maximumSignificantDigits: 2 }) : count(perSecond)}/s`;

/** @param {number} n */
export function bytes(n) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(n, 1)) / 10), units.length - 1);
  return `${Number((n / 1024 ** power).toFixed(1))} ${units[power]}`;
}

/** @param {number} seconds */
export function duration(seconds) {
  const whole = Math.round(seconds);
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (whole < 10) return `${Number(seconds.toFixed(1))} s`;
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min${whole % 60 ? ` ${whole % 60} s` : ""}`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

/** @param {string} time in RFC 3339 form */
export function ago(time) {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return `${Math.floor(minutes / (24 * 60))} days ago`;
}
