import { s } from "./dom.js";

const paths = {
  D: "M8 3v10M4 9l4 4 4-4",
  L: "M13 8H3M7 4 3 8l4 4",
  R: "M3 8h10M9 4l4 4-4 4",
  U: "M8 13V3M4 7l4-4 4 4",
  first: "M4 3.5v9M12 3.5 7.5 8l4.5 4.5",
  back: "M10 3.5 5.5 8l4.5 4.5",
  forward: "M6 3.5 10.5 8 6 12.5",
  last: "M12 3.5v9M4 3.5 8.5 8 4 12.5",
  play: "M5 3v10l8-5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  link: "M6.5 9.5l3-3M7.5 4.5l1-1a2.8 2.8 0 0 1 4 4l-1 1M8.5 11.5l-1 1a2.8 2.8 0 0 1-4-4l1-1",
  upload: "M8 10V2.5M5 5.5l3-3 3 3M2.5 10v3.5h11V10",
  download: "M8 2.5V10M5 7l3 3 3-3M2.5 10v3.5h11V10",
  close: "M4 4l8 8M12 4l-8 8",
  undo: "M5.5 3 2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H7",
  redo: "M10.5 3l3 3-3 3M13.5 6h-7a3.5 3.5 0 0 0 0 7H9",
  sort: "M5 6l3-3 3 3M5 10l3 3 3-3",
};

/** @param {keyof typeof paths} name */
export function icon(name) {
  return s("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" }, s("path", { d: paths[name] }));
}
