// Reads and rewrites the bytes of an encoded string table.
'use strict'

const { checkInteger } = require('../arguments.js')

const MAX_FIELD_NUMBER = 2 ** 29 - 1
/** The wire type of a string. */
const DELIMITED = 2

/** @type {InstanceType<typeof TextDecoder> | undefined} */
let decoder

/**
 * Decodes UTF-8. A leading byte order mark is kept, as part of the string.
 * @param {Uint8Array} bytes
 * @returns {string}
 */
function decodeUtf8(bytes) {
  decoder ??= new TextDecoder('utf-8', { ignoreBOM: true })
  return decoder.decode(bytes)
}

/**
 * Walks an encoded table, whose tags are one byte each.
 * @param {Uint8Array} encoded
 * @returns {Generator<{ prefixed: Uint8Array, contents: Uint8Array }>} Each entry, with and without its length.
 */
function* entries(encoded) {
  for (let at = 0; at < encoded.length;) {
    // Skips the tag, and reads the length as a varint.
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

/**
 * The bytes of the tag that starts each entry of a table in this field.
 * @param {number} field
 * @returns {number[]}
 */
function tagOf(field) {
  const bytes = []
  let tag = 8 * checkInteger(field, 'field', 1, MAX_FIELD_NUMBER) + DELIMITED
  for (; tag >= 128; tag >>>= 7) bytes.push((tag & 127) | 128)
  return [...bytes, tag]
}

/**
 * A copy of an encoded table, moved to another field.
 * @param {Uint8Array} encoded
 * @param {number} field
 * @returns {Uint8Array}
 */
function retag(encoded, field) {
  const tag = tagOf(field)
  const parts = [...entries(encoded)]
  const result = new Uint8Array(encoded.length + parts.length * (tag.length - 1))
  let at = 0
  for (const { prefixed } of parts) {
    result.set(tag, at)
    result.set(prefixed, at + tag.length)
    at += tag.length + prefixed.length
  }
  return result
}

/**
 * The bytes of each entry of a table from pprof-format, by index, if some may not be UTF-8. Such a table keeps its
 * bytes private, but will encode them.
 * @param {{ encode(): Uint8Array }} table
 * @param {unknown[]} strings
 */
function foreignOriginals(table, strings) {
  const hasLosses = strings.some(text => typeof text === 'string' && text.includes('\ufffd'))
  if (!hasLosses) return undefined
  /** @type {Map<number, { text: string, bytes: Uint8Array }>} */
  const originals = new Map()
  for (const { contents } of entries(table.encode())) {
    originals.set(originals.size, { text: decodeUtf8(contents), bytes: contents })
  }
  return originals
}

module.exports = { decodeUtf8, foreignOriginals, retag, tagOf }
