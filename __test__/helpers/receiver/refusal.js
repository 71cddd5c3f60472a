'use strict'

/** A request that a receiver does not take. */
class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message)
    this.status = status
  }
}

/**
 * @param {unknown} condition
 * @param {number} status
 * @param {string} message
 */
function refuseUnless(condition, status, message) {
  if (!condition) throw new Refusal(status, message)
}

/**
 * Runs a decoder, and answers `status` if it fails.
 * @template T
 * @param {number} status
 * @param {() => T} decode
 * @returns {T}
 */
function decodeOr(status, decode) {
  try {
    return decode()
  } catch (error) {
    throw new Refusal(status, `cannot decode the body: ${/** @type {Error} */ (error).message}`)
  }
}

/**
 * Whether the strings that were decoded from `bytes` were UTF-8 there. The decoder puts U+FFFD for what was not,
 * so the strings then have more of that character than the bytes do.
 * @param {string[]} strings
 * @param {Buffer} bytes
 */
function wereUtf8(strings, bytes) {
  const inStrings = strings.join('').split('\ufffd').length
  const inBytes = bytes.toString('latin1').split('\xef\xbf\xbd').length
  return inStrings <= inBytes
}

/** @param {Buffer} bytes */
const isGzip = bytes => bytes[0] === 0x1f && bytes[1] === 0x8b

module.exports = { Refusal, decodeOr, isGzip, refuseUnless, wereUtf8 }
