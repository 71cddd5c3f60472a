// Finds and makes elements. Text only ever enters the page as text nodes, so no name in a profile becomes markup.

/**
 * An element that is known to be in the page.
 * @param {string} selector
 */
export const find = selector => /** @type {HTMLElement} */ (document.querySelector(selector))

/** @param {string} selector */
export const findMenu = selector => /** @type {HTMLSelectElement} */ (find(selector))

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

/** @param {string} text */
export const faintParagraph = text => make('p', { class: 'faint' }, text)

/**
 * Replaces an element's contents. The focus goes to what has the same `data-key`, or else stays in the element.
 * @param {HTMLElement} element
 * @param {Array<Node | string>} children
 */
export function refill(element, children) {
  const focused = element.contains(document.activeElement) ? document.activeElement : null
  element.replaceChildren(...children)
  if (focused === null) return
  const successor = element.querySelector(`[data-key="${focused.getAttribute('data-key')}"]`) ?? element
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true })
}

/**
 * Shows whether a button would do anything. One that was really disabled would lose the focus.
 * @param {string} selector
 * @param {boolean} isUseful
 */
export const setUseful = (selector, isUseful) => find(selector).setAttribute('aria-disabled', String(!isUseful))

/**
 * Whether a key was pressed as part of a shortcut of the browser or the system.
 * @param {KeyboardEvent} event
 */
export const hasModifier = event => event.ctrlKey || event.metaKey || event.altKey
