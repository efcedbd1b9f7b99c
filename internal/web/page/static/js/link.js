// A board as a link. It rides in the fragment, in characters that need no
// escaping: x is a wall, _ floor, o a flyer, and - ends a row.

/** @type {Record<string, string>} */
const encoded = { "#": "x", " ": "_", "@": "o", "\n": "-" };
const decoded = Object.fromEntries(Object.entries(encoded).map(([square, code]) => [code, square]));

/**
 * @param {string[]} rows
 * @param {number} maxMoves
 */
export function boardLink(rows, maxMoves) {
  return `#/solve?max-moves=${maxMoves}&board=${rows.join("\n").replace(/[# @\n]/g, (square) => encoded[square])}`;
}

/**
 * The text of a link's board. The server says whether it is valid.
 * @param {string} code
 */
export const boardText = (code) => code.replace(/[x_o-]/g, (letter) => decoded[letter]);
