// The JavaScript back end, for browsers and for machines where no binary loads.
'use strict'

const { gzip, gzipAsync, unpack, unpackAsync } = require('./compression.js')
const { decode } = require('./decode.js')
const { encode } = require('./encode.js')
const { checkFootprint } = require('./footprint.js')
const { explain } = require('./sniff.js')
const { Spool } = require('./spool.js')

/** @import { Backend, DecodeSettings, MessageType, Packed } from '../codec/types.js' */

/** @returns {Promise<void>} */
const nextTurn = () => new Promise(resolve => (globalThis.setImmediate ?? setTimeout)(resolve))

/**
 * Copies the last chunk of a tape, so that its packer is free, and returns a function that encodes the copy.
 * @param {MessageType} type
 * @param {Packed<Spool>} tape
 * @returns {() => Uint8Array}
 */
function snapshot(type, tape) {
  const spool = tape.spool ?? new Spool()
  spool.append(tape.words, tape.count)
  return () => encode(type.schema()[type.name], spool)
}

/**
 * Decodes uncompressed bytes.
 * @param {MessageType} type
 * @param {Uint8Array} bytes
 * @param {DecodeSettings} settings
 */
function parse(type, bytes, settings) {
  const schema = type.schema()[type.name]
  checkFootprint(schema, bytes, settings)
  try {
    return decode(schema, bytes, settings.integers)
  } catch (error) {
    throw type.whole ? explain(error, bytes) : error
  }
}

/** @type {Backend<Spool>} */
module.exports = {
  newSpool: () => new Spool(),
  spill: (spool, words, count, text, bytes) => spool.append(words, count, text, bytes),
  release() {},

  measure: (type, tape) => snapshot(type, tape)().length,

  encode(type, tape, level) {
    const bytes = snapshot(type, tape)()
    return level === undefined ? bytes : gzip(bytes, level)
  },

  async encodeAsync(type, tape, level, meter) {
    const finish = snapshot(type, tape)
    await nextTurn()
    meter?.resume()
    const bytes = finish()
    meter?.pause()
    return level === undefined ? bytes : gzipAsync(bytes, level)
  },

  decode(type, bytes, settings) {
    const uncompressed = type.whole ? unpack(bytes, settings.maxBytes) : bytes
    return parse(type, uncompressed, settings)
  },

  async decodeAsync(type, bytes, settings) {
    // The caller may change or transfer its buffer while we wait.
    const copy = bytes.slice()
    await nextTurn()
    return parse(type, await unpackAsync(copy, settings.maxBytes), settings)
  },
}
