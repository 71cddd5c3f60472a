// Puts questions to a profile in Rust, and takes the answers without risking the heap: V8 ends the process
// when that is full.
'use strict'

const { MAX_STRING_LENGTH } = require('buffer').constants
const { failure, wrongType } = require('../errors.js')
const { BINARY_ANSWERS } = require('../generated/questions.js')
const { binding, native, nativeAsync } = require('../native/binding.js')
const { residents } = require('../native/handle.js')
const { toJson } = require('../native/json.js')

/** @import { Questions } from '../generated/rust-types.js' */

/** Up to this many bytes are taken to fit, without a look at the heap's size. */
const SMALL = 2 ** 20
/** The bytes of heap that one value of JSON takes as an object, with its share of what is made from that. */
const HEAP_PER_VALUE = 56
const COMMA = ','.charCodeAt(0)

/**
 * Decodes UTF-8, or throws if the text would not fit in the heap.
 * @param {ArrayBuffer} bytes
 * @param {(text: Buffer) => number} [extraHeap] The bytes of heap for what the caller will make of the text.
 * @returns {string}
 */
function toText(bytes, extraHeap) {
  const text = Buffer.from(bytes)
  if (text.length > SMALL) {
    // A string takes up to two bytes for each character.
    const needed = 2 * text.length + (extraHeap?.(text) ?? 0)
    if (text.length > MAX_STRING_LENGTH || needed > require('../heap.js').heapLimit()) {
      throw failure(
        'ERR_PPROF_TOO_LARGE',
        `a result of ${text.length} bytes would not fit in the JavaScript heap; ` +
          'ask for less, or raise --max-old-space-size',
      )
    }
  }
  return text.toString()
}

/**
 * About how much heap some JSON takes once it is parsed. It has about one value for each comma.
 * @param {Buffer} json
 * @returns {number}
 */
function heapOfParsed(json) {
  const values = json.reduce((commas, byte) => commas + Number(byte === COMMA), 0)
  return json.length + HEAP_PER_VALUE * values
}

/**
 * Parses JSON that the binary wrote, or throws if that would not fit in the heap.
 * @param {ArrayBuffer} bytes
 * @returns {any} As from `JSON.parse`. The caller says which type it is.
 */
function fromJson(bytes) {
  return JSON.parse(toText(bytes, heapOfParsed))
}

/**
 * The number that the binary knows a reader by. It throws once the reader is closed.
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
 * @param {Q} question
 * @param {ArrayBuffer} bytes
 * @returns {Questions[Q]['answer']}
 */
function toAnswer(question, bytes) {
  return BINARY_ANSWERS.includes(question) ? bytes : fromJson(bytes)
}

/**
 * Asks one of the questions that `src/report` declares.
 * @template {keyof Questions} Q
 * @param {object} reader
 * @param {Q} question
 * @param {Questions[Q]['request']} request
 * @returns {Questions[Q]['answer']}
 */
function ask(reader, question, request) {
  const id = idOf(reader)
  const bytes = native(() => binding.ask(id, question, toJson(request)))
  return toAnswer(question, bytes)
}

/**
 * @template {keyof Questions} Q
 * @param {object} reader
 * @param {Q} question
 * @param {Questions[Q]['request']} request
 * @returns {Promise<Questions[Q]['answer']>}
 */
async function askAsync(reader, question, request) {
  const id = idOf(reader)
  const bytes = await nativeAsync(() => binding.askAsync(id, question, toJson(request)))
  return toAnswer(question, bytes)
}

module.exports = { ask, askAsync, fromJson, idOf, toText }
