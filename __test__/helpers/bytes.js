'use strict'

/** Bytes from hex, with any spaces. `B` stands for one blank sample type and the string table `['']`. */
const bytes = text => new Uint8Array(Buffer.from(text.replace('B', '0a00 3200').replace(/\s/g, ''), 'hex'))

const hex = array => Buffer.from(array).toString('hex')

function varint(value) {
  const result = []
  let rest = BigInt.asUintN(64, BigInt(value))
  for (; rest >= 128n; rest >>= 7n) result.push(Number(rest & 127n) | 128)
  return Uint8Array.from([...result, Number(rest)])
}

/** A length-delimited field. */
const delimited = (field, contents) => Buffer.concat([varint(8 * field + 2), varint(contents.length), contents])

/** Messages as plain data with their class names, so that those of two packages can be compared. */
function plain(value) {
  if (Array.isArray(value)) return value.map(plain)
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value
  return [value.constructor.name, ...Object.entries(value).map(([key, field]) => [key, plain(field)])]
}

module.exports = { bytes, delimited, hex, plain, varint }
