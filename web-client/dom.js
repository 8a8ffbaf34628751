/** @param {string} selector @param {ParentNode} [root] */
export const find = (selector, root = document) => /** @type {HTMLElement} */ (root.querySelector(selector));

/** @param {string} selector */
export const findAll = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

/** @param {string} selector */
export const field = (selector) => /** @type {HTMLInputElement} */ (find(selector));

/** A copy of a template's element. @param {string} selector */
export function stamp(selector) {
  const { content } = /** @type {HTMLTemplateElement} */ (find(selector));
  return /** @type {HTMLElement} */ (content.children[0].cloneNode(true));
}

/** Leaves equal text alone, or a screen reader would say it again. @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** `false` or no value removes an attribute. @param {Element} element @param {Record<string, unknown>} values */
export function setAttributes(element, values) {
  for (const [name, value] of Object.entries(values)) {
    if ((value ?? false) === false) element.removeAttribute(name);
    else if (element.getAttribute(name) !== `${value}`) element.setAttribute(name, `${value}`);
  }
}
