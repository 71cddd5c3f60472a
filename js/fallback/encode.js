// Encodes a tape in the wire format. A number is read and written as its lower and upper 32 bits.
'use strict'

const { DELIMITED, FIXED64, VARINT } = require('./schema.js')
const { Writer } = require('./writer.js')

/** @import { Field, Schema } from './schema.js' */
/** @import { Spool } from './spool.js' */

/**
 * @param {Schema} schema
 * @param {Spool} tape
 * @returns {Uint8Array}
 */
function encode(schema, tape) {
  const writer = new Writer(tape.size + 16)
  // The root is packed as a list of one, so skip that count.
  tape.next()
  writeFields(schema, tape, writer)
  return writer.finish()
}

/**
 * @param {Schema} schema
 * @param {Spool} tape
 * @param {Writer} writer
 */
function writeFields({ fields }, tape, writer) {
  for (let index = 0; index < fields.length; index++) {
    const field = fields[index]
    // A scalar's value, or else a count of items. Either way, nothing is written for zero.
    const first = tape.next()
    if (first === 0 && tape.high === 0) continue
    if (field.shape === 'single' && field.message === undefined) {
      writer.varint(8 * field.number + field.wireType, 0)
      writeScalar(field, first, tape, writer)
    } else if (field.isList && field.wireType !== DELIMITED) {
      writePacked(field, first, tape, writer)
    } else {
      for (let item = 0; item < first; item++) writeItem(field, tape, writer)
    }
  }
}

/**
 * @param {Field} field
 * @param {number} count
 * @param {Spool} tape
 * @param {Writer} writer
 */
function writePacked(field, count, tape, writer) {
  writer.varint(8 * field.number + DELIMITED, 0)
  const start = writer.openDelimited()
  if (field.wireType === VARINT) {
    for (let item = 0; item < count; item++) writer.varint(tape.next(), tape.high)
  } else {
    for (let item = 0; item < count; item++) writer.fixed64(tape.next(), tape.high)
  }
  writer.closeDelimited(start)
}

/**
 * @param {Field} field
 * @param {Spool} tape
 * @param {Writer} writer
 */
function writeItem(field, tape, writer) {
  writer.varint(8 * field.number + field.wireType, 0)
  if (field.message === undefined) return writeScalar(field, tape.next(), tape, writer)
  const start = writer.openDelimited()
  writeFields(field.message, tape, writer)
  writer.closeDelimited(start)
}

/**
 * @param {Field} field
 * @param {number} low
 * @param {Spool} tape
 * @param {Writer} writer
 */
function writeScalar(field, low, tape, writer) {
  if (field.wireType === VARINT) return writer.varint(low, tape.high)
  if (field.wireType === FIXED64) return writer.fixed64(low, tape.high)
  const start = writer.openDelimited()
  // The word is twice the length, plus one for raw bytes.
  if (low & 1) writer.raw(tape.bytes(low >>> 1))
  else writer.utf8(tape.text(low >>> 1))
  writer.closeDelimited(start)
}

module.exports = { encode }
