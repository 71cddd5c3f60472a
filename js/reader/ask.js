// Puts questions to a profile in Rust, and takes the answers without risking the heap: V8 ends the process
// when that is full.
'use strict'

const { MAX_STRING_LENGTH } = require('buffer').constants
const { failure, wrongType } = require('../errors.js')
const { binding, native, nativeAsync } = require('../native/binding.js')
const { residents } = require('../native/handle.js')
const { toJson } = require('../native/json.js')

/** @import { Questions } from '../native/types.js' */

/** Below this, the heap's size is not looked up. */
const SMALL = 2 ** 20
/** What a value of JSON takes as an object, with its share of what is made from that. */
const HEAP_PER_VALUE = 56
const AS_BYTES = ['string', 'location', 'function', 'samples', 'folded', 'pprof', 'flame']

/**
 * @param {ArrayBuffer} bytes
 * @param {(text: Buffer) => number} [more] The heap for what the text becomes.
 * @returns {string}
 */
function toText(bytes, more) {
  const text = Buffer.from(bytes)
  if (
    text.length > SMALL &&
    (text.length > MAX_STRING_LENGTH || 2 * text.length + (more?.(text) ?? 0) > require('../heap.js').heapLimit())
  ) {
    throw failure(
      'ERR_PPROF_TOO_LARGE',
      `a result of ${text.length} bytes would not fit in the JavaScript heap; ` +
        'ask for less, or raise --max-old-space-size',
    )
  }
  return text.toString()
}

/**
 * @param {ArrayBuffer} bytes
 * @returns {any}
 */
function fromJson(bytes) {
  return JSON.parse(
    toText(
      bytes,
      text => text.length + HEAP_PER_VALUE * text.reduce((commas, byte) => commas + Number(byte === 44), 0),
    ),
  )
}

/**
 * The number that the binary knows a reader by. It throws once that is closed.
 * @param {object} reader
 * @returns {number}
 */
function idOf(reader) {
  const source = residents.get(reader)?.()
  if (source?.kind !== 'reader') throw wrongType('this', 'a ProfileReader', reader)
  return source.id
}

/**
 * @template {keyof Questions} Q
 * @param {object} reader
 * @param {Q} question
 * @param {Questions[Q][0]} query
 * @returns {Questions[Q][1]}
 */
function ask(reader, question, query) {
  const id = idOf(reader)
  const answer = native(() => binding.ask(id, question, toJson(query)))
  return AS_BYTES.includes(question) ? answer : fromJson(answer)
}

/**
 * @template {keyof Questions} Q
 * @param {object} reader
 * @param {Q} question
 * @param {Questions[Q][0]} query
 * @returns {Promise<Questions[Q][1]>}
 */
async function askAsync(reader, question, query) {
  const id = idOf(reader)
  const answer = await nativeAsync(() => binding.askAsync(id, question, toJson(query)))
  return AS_BYTES.includes(question) ? answer : fromJson(answer)
}

module.exports = { ask, askAsync, fromJson, idOf, toText }
