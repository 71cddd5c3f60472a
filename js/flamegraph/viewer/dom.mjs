// Finds and makes elements. Text only ever enters the page as text nodes, so no name in a profile becomes markup.

/**
 * An element that is known to be in the page.
 * @param {string} selector
 */
export const find = selector => /** @type {HTMLElement} */ (document.querySelector(selector))

/** @param {string} selector */
export const findButton = selector => /** @type {HTMLButtonElement} */ (find(selector))

/** @param {string} selector */
export const findInput = selector => /** @type {HTMLInputElement} */ (find(selector))

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined>} attributes Those that are undefined are left out.
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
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
  const { activeElement } = document
  const focusedKey = element.contains(activeElement) ? activeElement?.getAttribute('data-key') : undefined
  element.replaceChildren(...children)
  if (!focusedKey) return
  const successor = element.querySelector(`[data-key="${focusedKey}"]`)
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true })
}

/**
 * Whether a key was pressed as part of a shortcut of the browser or the system.
 * @param {KeyboardEvent} event
 */
export const hasModifier = event => event.ctrlKey || event.metaKey || event.altKey
