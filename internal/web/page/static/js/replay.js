import * as api from "./api.js";
import { button, h } from "./dom.js";
import { icon } from "./icons.js";
import { boardLink } from "./link.js";
import { Notice } from "./notice.js";
import { Player } from "./player.js";
import { verdict } from "./verdict.js";
import { badge, modal } from "./widgets.js";

/** @import { Answer } from "./types.js" */

/**
 * Opens a case of a batch in a dialog, and plays its solution.
 * @param {string} title
 * @param {Answer} answer
 * @param {number} maxMoves
 */
export async function replay(title, answer, maxMoves) {
  const notice = new Notice();
  const dialog = modal(title, answer.board ? "broad" : "",
    h("div", { class: "row spread" },
      h("div", { class: "row" }, h("h2", {}, title), badge(answer.status), answer.id !== undefined && h("code", { class: "muted wraps" }, JSON.stringify(answer.id))),
      h("div", { class: "row" },
        answer.board && h("a", { class: "button", href: boardLink(answer.board, maxMoves) }, "Open in Solve"),
        button({ class: "square", "aria-label": "Close", autofocus: true }, () => dialog.close(), icon("close")))),
    verdict(answer, maxMoves), notice.element);
  if (!answer.board) return;
  try {
    const player = new Player(await api.frames(answer.board, answer.moves ?? ""));
    notice.element.after(player.element);
    player.focus();
    player.autoplay();
  } catch (error) {
    notice.failed("show the board", error);
  }
}
