// V8 hashes a long string by its length alone, so a `Map` of many that are equally long takes quadratic time.
'use strict'

const MAX_HASHED = 16383

/** @typedef {Map<string, Pieces>} Pieces */

/** @type {WeakMap<object, Pieces>} */
const roots = new WeakMap()

/**
 * A key for `map` that is the same for equal texts.
 * @param {object} map
 * @param {string} text
 * @returns {unknown}
 */
function keyOf(map, text) {
  if (text.length <= MAX_HASHED) return text
  let node = roots.get(map) ?? new Map()
  roots.set(map, node)
  for (let at = 0; at < text.length; at += MAX_HASHED) {
    const piece = text.slice(at, at + MAX_HASHED)
    if (!node.has(piece)) node.set(piece, new Map())
    node = node.get(piece)
  }
  return node
}

module.exports = { keyOf }
