// The four forms of a conversion: to bytes or to a message, now or on the pool.
'use strict'

const { checkIntegers, checkOptions } = require('../arguments.js')

/**
 * @template M
 * @param {{ decode(bytes: Uint8Array, options: object): M, decodeAsync(bytes: Uint8Array, options: object): Promise<M> }} Message
 * @param {readonly string[]} names The options, apart from `integers`.
 * @param {(source: any, options: any) => ArrayBuffer} convert
 * @param {(source: any, options: any) => Promise<ArrayBuffer>} convertAsync
 * @param {readonly string[]} [bytesNames] The options that only bytes have.
 */
function conversion(Message, names, convert, convertAsync, bytesNames = []) {
  /**
   * @param {any} options
   * @returns {[object, object]}
   */
  function split(options) {
    const { integers, ...rest } = checkOptions(options, [...names, 'integers'])
    return [rest, { integers: checkIntegers(integers), maxBytes: Infinity }]
  }
  /** @type {(source: unknown, options?: any) => Uint8Array} */
  const toBytes = (source, options) => new Uint8Array(convert(source, checkOptions(options, [...names, ...bytesNames])))
  /** @type {(source: unknown, options?: any) => Promise<Uint8Array>} */
  const toBytesAsync = async (source, options) =>
    new Uint8Array(await convertAsync(source, checkOptions(options, [...names, ...bytesNames])))
  return {
    toBytes,
    toBytesAsync,
    /**
     * @param {unknown} source
     * @param {object} [options]
     */
    toMessage(source, options) {
      const [converting, decoding] = split(options)
      return Message.decode(toBytes(source, converting), decoding)
    },
    /**
     * @param {unknown} source
     * @param {object} [options]
     */
    async toMessageAsync(source, options) {
      const [converting, decoding] = split(options)
      return Message.decodeAsync(await toBytesAsync(source, converting), decoding)
    },
  }
}

module.exports = { conversion }
