// The four forms of a conversion: to bytes or to a message, now or on the pool.
'use strict'

const { checkIntegers, checkOptions } = require('../arguments.js')

/**
 * @template Message
 * @typedef {object} MessageClass
 * @property {(bytes: Uint8Array, options: object) => Message} decode
 * @property {(bytes: Uint8Array, options: object) => Promise<Message>} decodeAsync
 */

/**
 * @template Message
 * @template {object} Options
 * @param {object} definition
 * @param {MessageClass<Message>} definition.Result The class that the bytes are decoded with.
 * @param {readonly string[]} definition.names The options of every form.
 * @param {readonly string[]} [definition.bytesNames] The options that only the forms which give bytes have.
 * @param {(source: unknown, options: Options) => ArrayBuffer} definition.convert
 * @param {(source: unknown, options: Options) => Promise<ArrayBuffer>} definition.convertAsync
 */
function conversion({ Result, names, bytesNames = [], convert, convertAsync }) {
  /**
   * @param {object | undefined} options
   * @param {readonly string[]} more The names that are allowed beside `names`.
   */
  function check(options, more) {
    const given = /** @type {Record<string, unknown> | undefined} */ (options)
    return /** @type {Options & { integers?: unknown }} */ (checkOptions(given, [...names, ...more]))
  }

  /**
   * Divides the options of a form that gives a message between converting and decoding.
   * @param {object | undefined} options
   */
  function split(options) {
    const { integers, ...converting } = check(options, ['integers'])
    return { converting, decoding: { integers: checkIntegers(integers), maxBytes: Infinity } }
  }

  /** @type {(source: unknown, options?: object) => Uint8Array} */
  const toBytes = (source, options) => new Uint8Array(convert(source, check(options, bytesNames)))

  /** @type {(source: unknown, options?: object) => Promise<Uint8Array>} */
  const toBytesAsync = async (source, options) => new Uint8Array(await convertAsync(source, check(options, bytesNames)))

  /** @type {(source: unknown, options?: object) => Message} */
  const toMessage = (source, options) => {
    const { converting, decoding } = split(options)
    return Result.decode(toBytes(source, converting), decoding)
  }

  /** @type {(source: unknown, options?: object) => Promise<Message>} */
  const toMessageAsync = async (source, options) => {
    const { converting, decoding } = split(options)
    return Result.decodeAsync(await toBytesAsync(source, converting), decoding)
  }

  return { toBytes, toBytesAsync, toMessage, toMessageAsync }
}

module.exports = { conversion }
