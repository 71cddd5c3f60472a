// The kinds of section, and how an item of each is read from the tape and written to it.
'use strict'

const { wrongType } = require('../errors.js')

/** @import { Packer } from './pack.js' */
/** @import { Unpacker } from './unpack.js' */

/** How a body is laid out on the tape. `src/node/maple/mod.rs` has the same numbers. */
const Form = Object.freeze({ BLOCKS: 0, LITERALS: 1, BLOCK_TEXT: 2, FILE_DESC: 3, UNKNOWN: 4 })

/**
 * @typedef {object} Kind
 * @property {string} name
 * @property {number} type Its number in the file. Two kinds share one, and differ in their form.
 * @property {number} form
 * @property {(tape: Unpacker) => unknown} [read] Reads one item of a block. Only the form `BLOCKS` has it.
 * @property {(tape: Packer, item: unknown) => void} [write] Checks one item of a block, and writes it.
 */

/**
 * @param {unknown} value
 * @returns {Record<string, unknown>}
 */
function checkObject(value) {
  if (typeof value !== 'object' || value === null) throw wrongType(undefined, 'an object', value)
  return /** @type {Record<string, unknown>} */ (value)
}

/**
 * A kind of section whose items are the names of classes.
 * @param {string} name
 * @param {number} type
 * @returns {Kind}
 */
const classList = (name, type) => ({
  name,
  type,
  form: Form.BLOCKS,
  read: tape => tape.string(),
  write: (tape, item) => tape.string(item),
})

/**
 * @param {Packer} tape
 * @param {Record<string, unknown>} item
 */
function writeFullName(tape, item) {
  tape.string(item.class, 'class')
  tape.string(item.method, 'method')
  tape.string(item.signature, 'signature')
}

/** @type {Kind[]} */
const KINDS = [
  {
    name: 'function',
    type: 0,
    form: Form.BLOCKS,
    read: tape => ({
      class: tape.string(),
      method: tape.string(),
      signature: tape.string(),
      callTimes: tape.word(),
      layout: tape.word(),
    }),
    write(tape, value) {
      const item = checkObject(value)
      writeFullName(tape, item)
      tape.uint32(item.callTimes, 'callTimes')
      tape.uint8(item.layout, 'layout')
    },
  },
  classList('classMeta', 1),
  classList('fieldMeta', 2),
  classList('methodMeta', 3),
  {
    name: 'reflectionStr',
    type: 4,
    form: Form.BLOCKS,
    read: tape => ({ layout: tape.word(), string: tape.string() }),
    write(tape, value) {
      const item = checkObject(value)
      tape.uint8(item.layout, 'layout')
      tape.string(item.string, 'string')
    },
  },
  { name: 'literal', type: 5, form: Form.LITERALS },
  {
    name: 'bbInfo',
    type: 6,
    form: Form.BLOCKS,
    read(tape) {
      const item = {
        hash: tape.uint64(),
        class: tape.string(),
        method: tape.string(),
        signature: tape.string(),
        counterStart: tape.word(),
        counterEnd: tape.word(),
        // They follow the whole block.
        counters: undefined,
      }
      // The item ends with a word of padding.
      tape.word()
      return item
    },
    write(tape, value) {
      const item = checkObject(value)
      tape.uint64(item.hash, 'hash')
      writeFullName(tape, item)
      tape.uint32(item.counterStart, 'counterStart')
      tape.uint32(item.counterEnd, 'counterEnd')
      tape.word(0)
    },
  },
  { name: 'bbText', type: 6, form: Form.BLOCK_TEXT },
  {
    name: 'irCounter',
    type: 7,
    form: Form.BLOCKS,
    read: tape => tape.word(),
    write: (tape, item) => tape.uint32(item),
  },
  {
    name: 'methodSig',
    type: 9,
    form: Form.BLOCKS,
    read: tape => ({ method: tape.string(), signature: tape.string() }),
    write(tape, value) {
      const item = checkObject(value)
      tape.string(item.method, 'method')
      tape.string(item.signature, 'signature')
    },
  },
  { name: 'fileDesc', type: 255, form: Form.FILE_DESC },
]

module.exports = { Form, KINDS, checkObject }
