// pprof-format's decoders of part of a message, which add to an object that the caller holds.
'use strict'

const { fromStart } = require('../codec/decode-arguments.js')
const { within, wrongType } = require('../errors.js')
const { Decoder, accepts } = require('./decode.js')
const { checkFootprint } = require('./footprint.js')
const { DELIMITED, VARINT } = require('./schema.js')

/** @import { Schema } from './schema.js' */

/** @typedef {ReturnType<typeof import('../codec/decode-arguments.js').decodeArguments>} Range */

/**
 * @param {Schema} schema
 * @param {Range} range
 * @param {any} data
 * @param {(decoder: Decoder, target: any) => void} read
 */
function readInto(schema, { bytes, start, settings }, data, read) {
  if (typeof data !== 'object' || data === null) throw wrongType('data', 'an object', data)
  const decoder = () => new Decoder(bytes, settings.integers, schema.plainInputs)
  try {
    // A trial run, so that bad input leaves the caller's object as it was.
    read(decoder(), {})
    read(decoder(), data)
  } catch (error) {
    throw fromStart(within(error, schema.name), start)
  }
}

/**
 * @param {Schema} schema
 * @param {Range} range
 * @param {any} data
 * @param {number} number
 * @param {number} [wireType]
 */
function decodeValue(schema, range, data, number, wireType) {
  const field = schema.byNumber[number]
  if (field === undefined || (wireType !== undefined && !accepts(field, wireType))) return
  if (field.message) checkFootprint(field.message, range.bytes, range.settings)
  // pprof-format reads no bytes as the number 0, and a list's numbers to the end of the range.
  const bytes = range.bytes.length === 0 && !field.isList && field.wireType === VARINT ? Uint8Array.of(0) : range.bytes
  readInto(schema, { ...range, bytes }, data, (decoder, target) => {
    if (field.message && !field.isList && !schema.plainInputs) {
      // The earlier value may be shared, so it is merged into a copy.
      target[field.name] = new field.message.Class({ ...target[field.name] })
    }
    decoder.field(schema, field, target, field.isList ? DELIMITED : field.wireType, true)
  })
}

/**
 * @param {Schema} schema
 * @param {Range} range
 * @param {object} into
 * @returns {object}
 */
function decodeInput(schema, range, into) {
  checkFootprint(schema, range.bytes, range.settings)
  readInto(schema, range, into, (decoder, target) => decoder.merge(schema, target, range.bytes.length))
  return into
}

module.exports = { decodeInput, decodeValue }
