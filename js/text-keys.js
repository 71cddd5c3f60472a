// Keys for a `Map` of texts that may be very long. V8 hashes a long string by its length alone, so a `Map` of
// many that are equally long takes quadratic time.
'use strict'

/** The longest string that V8 hashes by its contents. */
const MAX_HASHED = 16383

/** @typedef {Map<string, Pieces>} Pieces A tree in which each path from the root spells a text, piece by piece. */

/** The tree of each owner's long texts. @type {WeakMap<object, Pieces>} */
const roots = new WeakMap()

/**
 * A key that is the same for equal texts: a short text itself, or the node at which a long one ends.
 * @param {object} owner Usually the map. Keys are comparable only within one owner, and are freed with it.
 * @param {string} text
 * @returns {unknown}
 */
function keyOf(owner, text) {
  if (text.length <= MAX_HASHED) return text
  let node = roots.get(owner) ?? new Map()
  roots.set(owner, node)
  for (let at = 0; at < text.length; at += MAX_HASHED) {
    const piece = text.slice(at, at + MAX_HASHED)
    if (!node.has(piece)) node.set(piece, new Map())
    node = node.get(piece)
  }
  return node
}

module.exports = { keyOf }
