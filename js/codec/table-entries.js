// The bytes behind a string table's entries. Go writes labels that are not UTF-8; they read as U+FFFD and
// must encode back to their own bytes.
'use strict'

/** By index. An original counts only while its entry still equals `text`. @typedef {Map<number, { text: string, bytes: Uint8Array }>} Originals */

/** Every table of ours is a key. @type {WeakMap<object, Originals | undefined>} */
const originals = new WeakMap()

/** @param {object} table */
function adopt (table) {
  originals.set(table, undefined)
}

/** @param {object} table @param {number} index @param {string} text @param {Uint8Array} bytes */
function keepOriginal (table, index, text, bytes) {
  originals.set(table, (originals.get(table) ?? new Map()).set(index, { text, bytes }))
}

/** @type {InstanceType<typeof TextDecoder> | undefined} */
let decoder

/** A leading byte order mark is part of the string. @param {Uint8Array} bytes @returns {string} */
function decodeUtf8 (bytes) {
  decoder ??= new TextDecoder('utf-8', { ignoreBOM: true })
  return decoder.decode(bytes)
}

/**
 * Walks an encoded table, whose tags are one byte each.
 * @param {Uint8Array} encoded
 * @returns {Generator<{ prefixed: Uint8Array, contents: Uint8Array }>} Each entry, with and without its length.
 */
function * entries (encoded) {
  for (let at = 0; at < encoded.length;) {
    const start = ++at
    let length = 0
    for (let scale = 1, byte = 128; byte >= 128; scale *= 128) {
      byte = encoded[at++]
      length += (byte & 127) * scale
    }
    yield { prefixed: encoded.subarray(start, at + length), contents: encoded.subarray(at, at + length) }
    at += length
  }
}

/** @param {any} table @param {unknown[]} strings @returns {Originals | undefined} */
function originalsOf (table, strings) {
  if (originals.has(table)) return originals.get(table)
  // A table from pprof-format keeps its bytes private, but will encode them.
  const hasLosses = strings.some(text => typeof text === 'string' && text.includes('\ufffd'))
  if (!hasLosses || typeof table.encode !== 'function') return undefined
  return new Map(Array.from(entries(table.encode()), ({ contents }, index) => {
    return [index, { text: decodeUtf8(contents), bytes: contents }]
  }))
}

module.exports = { adopt, decodeUtf8, entries, keepOriginal, originalsOf }
