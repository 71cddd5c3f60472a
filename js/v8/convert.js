'use strict'

const { Profile } = require('../../index.js')
const { checkIntegers, checkOptions } = require('../arguments.js')
const { requireBinding } = require('../native/binding.js')
const { ENERGY_OPTIONS, SOURCE_OPTIONS, send, sendAsync } = require('./request.js')

/** @import { AccountOptions, IntegerOptions } from './types.js' */
/** @typedef {AccountOptions & IntegerOptions} Options */

/**
 * The four forms of one conversion.
 * @param {string} feature
 * @param {string} method The binary's function.
 * @param {ReadonlyArray<keyof AccountOptions>} names Its options.
 */
function conversion (feature, method, names) {
  /** @param {unknown} source @param {Options} [options] @returns {Uint8Array} */
  function toBytes (source, options) {
    const binding = requireBinding(feature)
    return new Uint8Array(send(binding[method], source, checkOptions(options, names)))
  }

  /** @param {unknown} source @param {Options} [options] @returns {Promise<Uint8Array>} */
  async function toBytesAsync (source, options) {
    const binding = requireBinding(feature)
    return new Uint8Array(await sendAsync(binding[`${method}Async`], source, checkOptions(options, names)))
  }

  /** @param {Options | undefined} options */
  function split (options) {
    const { integers, ...converting } = checkOptions(options, [...names, 'integers'])
    return { converting, decoding: { integers: checkIntegers(integers), maxBytes: Infinity } }
  }

  /** @param {unknown} source @param {Options} [options] */
  function toProfile (source, options) {
    const { converting, decoding } = split(options)
    return Profile.decode(toBytes(source, converting), decoding)
  }

  /** @param {unknown} source @param {Options} [options] */
  async function toProfileAsync (source, options) {
    const { converting, decoding } = split(options)
    return Profile.decodeAsync(await toBytesAsync(source, converting), decoding)
  }

  return { toBytes, toBytesAsync, toProfile, toProfileAsync }
}

const cpu = conversion('fromCpuProfile()', 'v8ConvertCpu', [...SOURCE_OPTIONS, ...ENERGY_OPTIONS])
const heap = conversion('fromHeapProfile()', 'v8ConvertHeap', SOURCE_OPTIONS)

module.exports = { cpu, heap }
