// The first click of a double click may open a dialog, scroll the page, or put
// another button under the pointer. The second was not meant for any of those.

/** @param {MouseEvent} event */
const controlAt = ({ clientX, clientY }) => document.elementFromPoint(clientX, clientY)?.closest("button, a, input, select, tr, dialog");

export function ignoreStrayClicks() {
  /** @type {{press: MouseEvent, control: ReturnType<typeof controlAt>} | undefined} */
  let first;
  let stray = false;

  /** @param {MouseEvent} event */
  function stopIfStray(event) {
    // A click by the keyboard has a count of 0.
    if (!stray || event.detail === 0) return;
    event.preventDefault();
    event.stopPropagation();
  }

  addEventListener("mousedown", (press) => {
    stray = press.detail > 1 && !!first && controlAt(first.press) !== first.control;
    if (!stray) first = { press, control: controlAt(press) };
    stopIfStray(press);
  }, { capture: true });
  addEventListener("click", stopIfStray, { capture: true });
}
