// pprof-format's decoders of part of a message, which add to an object that the caller holds.
'use strict'

const { fromStart } = require('../codec/decode-arguments.js')
const { within, wrongType } = require('../errors.js')
const { Decoder, accepts } = require('./decode.js')
const { checkFootprint } = require('./footprint.js')
const { DELIMITED, VARINT } = require('./schema.js')

/** @import { DecodeRequest } from '../codec/decode-arguments.js' */
/** @import { Message, Schema } from './schema.js' */

/**
 * Has `read` decode into the caller's object, or throws and leaves it as it was.
 * @param {Schema} schema
 * @param {DecodeRequest} request
 * @param {unknown} data
 * @param {(decoder: Decoder, target: Message) => void} read
 */
function readInto(schema, { bytes, start, settings }, data, read) {
  if (typeof data !== 'object' || data === null) throw wrongType('data', 'an object', data)
  const decoder = () => new Decoder(bytes, settings.integers, schema.plainInputs)
  try {
    // Bad input throws in this trial run.
    read(decoder(), {})
    read(decoder(), /** @type {Message} */ (data))
  } catch (error) {
    throw fromStart(within(error, schema.name), start)
  }
}

/**
 * Decodes the value of one field into `data`. The bytes are the value alone, with no tag or length.
 * @param {Schema} schema
 * @param {DecodeRequest} request
 * @param {unknown} data
 * @param {number} fieldNumber
 * @param {number} [wireType]
 */
function decodeValue(schema, request, data, fieldNumber, wireType) {
  const field = schema.byNumber[fieldNumber]
  if (field === undefined || (wireType !== undefined && !accepts(field, wireType))) return
  if (field.message) checkFootprint(field.message, request.bytes, request.settings)
  // pprof-format reads no bytes as the number 0, and a list's numbers to the end of the range.
  const isEmptyNumber = request.bytes.length === 0 && !field.isList && field.wireType === VARINT
  const bytes = isEmptyNumber ? Uint8Array.of(0) : request.bytes
  readInto(schema, { ...request, bytes }, data, (decoder, target) => {
    if (field.message && !field.isList && !schema.plainInputs) {
      // The earlier value may be shared, so it is merged into a copy.
      target[field.name] = new field.message.Class({ .../** @type {object} */ (target[field.name]) })
    }
    decoder.field(schema, field, target, field.isList ? DELIMITED : field.wireType, true)
  })
}

/**
 * Decodes the fields that are present into `into`, as plain objects.
 * @param {Schema} schema
 * @param {DecodeRequest} request
 * @param {object} into
 * @returns {object}
 */
function decodeInput(schema, request, into) {
  checkFootprint(schema, request.bytes, request.settings)
  readInto(schema, request, into, (decoder, target) => decoder.merge(schema, target, request.bytes.length))
  return into
}

module.exports = { decodeInput, decodeValue }
