// Text only ever enters the page as text nodes.

/**
 * @param {string} selector
 * @returns {any}
 */
export const find = selector => document.querySelector(selector)

/**
 * @param {string} tag
 * @param {Record<string, string | number | boolean | undefined>} attributes
 * @param {...(Node | string)} children
 * @returns {HTMLElement}
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag)
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value))
  }
  element.append(...children)
  return element
}

/**
 * Replaces an element's contents, and keeps the focus on what has the same `data-key`.
 * @param {HTMLElement} element
 * @param {Array<Node | string>} children
 */
export function refill(element, children) {
  const focused = element.contains(document.activeElement)
    ? document.activeElement?.getAttribute('data-key')
    : undefined
  element.replaceChildren(...children)
  if (focused)
    /** @type {HTMLElement | null} */ (element.querySelector(`[data-key="${focused}"]`))?.focus({ preventScroll: true })
}
