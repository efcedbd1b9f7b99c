// Builds elements. Strings only ever become text nodes, so nothing that a user
// named or typed can turn into markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * Sets attributes, and removes those that are false or undefined.
 * @param {Element} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * Makes an HTML element.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  set(element, attributes);
  fill(element, ...children);
  return element;
}

/**
 * Makes an SVG element.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 * @returns {SVGElementTagNameMap[Tag]}
 */
export function s(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  set(element, attributes);
  fill(element, ...children);
  return element;
}

/**
 * @param {Attributes} attributes
 * @param {() => void} action
 * @param {...Child} children
 */
export function button(attributes, action, ...children) {
  const element = h("button", { type: "button", ...attributes }, ...children);
  element.onclick = action;
  return element;
}

/** A place for what {@link refresh} draws, which adds nothing to the layout. */
export const region = () => h("div", { class: "region" });

/**
 * Scrolls no further than shows an element.
 * @param {Element | null | undefined} element
 */
export const reveal = (element) => element?.scrollIntoView({ block: "nearest" });

/**
 * Makes an element's content like some new content, of which only attributes and
 * onclick count. Nodes stay where they can, so a click under way, a selection and
 * the keyboard's focus all survive. An id or a data-key says which node is which.
 * @param {Element} element
 * @param {...Child} children
 */
export function refresh(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  matchChildren(element, h("div", {}, ...children));
  const redrawn = key && element.querySelector(`[data-key="${CSS.escape(key)}"]`);
  if (redrawn instanceof HTMLElement) redrawn.focus({ preventScroll: true });
}

/** @param {Node | undefined} node */
const identity = (node) => (node instanceof Element ? [node.nodeName, node.id, node.getAttribute("data-key")].join() : node?.nodeName);

/**
 * @param {Node} parent
 * @param {Node} model
 */
function matchChildren(parent, model) {
  const old = [...parent.childNodes];
  const fresh = [...model.childNodes];
  fresh.forEach((node, i) => {
    if (!old[i]) parent.appendChild(node);
    else if (identity(old[i]) === identity(node)) match(old[i], node);
    else old[i].replaceWith(node);
  });
  for (const node of old.slice(fresh.length)) node.remove();
}

/**
 * @param {Node} node
 * @param {Node} model
 */
function match(node, model) {
  if (node.nodeValue !== model.nodeValue) node.nodeValue = model.nodeValue;
  if (node instanceof HTMLElement && model instanceof HTMLElement) {
    node.onclick = model.onclick;
    // The page's security policy forbids setting a style as an attribute.
    if (model.style.length > 0) node.style.cssText = model.style.cssText;
  }
  if (node instanceof Element && model instanceof Element) {
    for (const name of [...node.getAttributeNames(), ...model.getAttributeNames()]) {
      const value = model.getAttribute(name);
      if (value !== node.getAttribute(name)) set(node, { [name]: value ?? false });
    }
  }
  matchChildren(node, model);
}
