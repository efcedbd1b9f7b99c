// The page's addresses. A board rides in the fragment, in characters that need
// no escaping: x is a wall, _ floor, o a flyer, and - ends a row.

/** @type {Record<string, string>} */
const encoded = { "#": "x", " ": "_", "@": "o", "\n": "-" };
const decoded = Object.fromEntries(Object.entries(encoded).map(([square, code]) => [code, square]));

/**
 * @param {string[]} rows
 * @param {string} limit
 * @param {boolean} play the link opens the board as a game, and does not solve it
 */
export function boardLink(rows, limit, play = false) {
  const board = rows.join("\n").replace(/[# @\n]/g, (square) => encoded[square]);
  return `#/solve?${play ? "play&" : ""}max-moves=${limit}&board=${board}`;
}

/** The board that the address holds, if any. The server says whether its text is valid. */
export function linkedBoard() {
  const { query } = readAddress();
  const text = query.get("board")?.replace(/[x_o-]/g, (letter) => decoded[letter]);
  return text ? { text, limit: query.get("max-moves") ?? undefined, play: query.has("play") } : undefined;
}

/** The parts of #/VIEW/BATCH?QUERY, where BATCH is an ID or a name. */
export function readAddress() {
  const [path, search] = location.hash.slice(2).split("?");
  const [view, ...rest] = path.split("/");
  return { view: view || "solve", batch: unescaped(rest.join("/")), query: new URLSearchParams(search) };
}

/**
 * Changes the address of the present entry in the history.
 * @param {string} fragment
 */
export function setAddress(fragment) {
  if (location.hash !== fragment) history.replaceState(history.state, "", fragment);
}

/** @param {string} text */
function unescaped(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // a name such as 100%, as it was typed
  }
}
