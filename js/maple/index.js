// The entry `pprof-format-native/maple`.
'use strict'

const { Profile } = require('../../index.js')
const { checkIntegers, checkMaxBytes, checkOptions, checkString } = require('../arguments.js')
const { binding, native, nativeAsync, requireBinding } = require('../native/binding.js')
const { read, readAsync } = require('../native/source.js')
const { heapLimit } = require('../heap.js')
const { Hotness } = require('./hotness.js')
const { Packer } = require('./pack.js')
const { Unpacker } = require('./unpack.js')

/** @import { MapleDecodeRequest } from '../generated/rust-types.js' */
/** @import { Argument } from '../native/source.js' */
/** @import { HotnessOptions, MapleData, MapleDecodeOptions, MapleSection, ToPprofOptions } from './types.js' */
/** @import { Tape } from './unpack.js' */

// The values of `fileType`.
const SYSTEM_SERVER = 0
const APP = 1

/**
 * @param {unknown} value
 * @param {MapleDecodeOptions | undefined} options
 * @returns {[Argument[], MapleDecodeRequest]}
 */
function decodeArguments(value, options) {
  requireBinding('MapleProfile')
  const { module = '', maxBytes } = checkOptions(options, ['module', 'maxBytes'])
  const request = {
    module: checkString(module, 'module'),
    limits: { maxBytes: checkMaxBytes(maxBytes) },
    heapLimit: heapLimit(),
  }
  return [[{ value, name: 'buffer', expected: 'a path, a Uint8Array, ArrayBuffer or DataView' }], request]
}

/** @param {ToPprofOptions | undefined} options */
function pprofOptions(options) {
  return { integers: checkIntegers(checkOptions(options, ['integers']).integers), maxBytes: Infinity }
}

class MapleProfile {
  /**
   * The bytes of each name that was not UTF-8, so that it is written back as it was.
   * @type {Map<string, Uint8Array>}
   */
  #spellings = new Map()

  /** @param {MapleData} [data] */
  constructor(data) {
    const names = /** @type {const} */ (['version', 'checksum', 'fileType', 'headerSize', 'strings', 'sections'])
    const {
      version = [0, 0, 1],
      checksum = 0,
      fileType,
      headerSize = 0,
      strings = [],
      sections = [],
    } = checkOptions(data, names)
    const isApp = Array.isArray(sections) && sections.slice(0, 255).some(section => section?.name === 'fileDesc')
    this.version = version
    this.checksum = checksum
    this.fileType = fileType ?? (isApp ? APP : SYSTEM_SERVER)
    this.headerSize = headerSize
    this.strings = strings
    this.sections = /** @type {MapleSection[]} */ (sections)
    if (data instanceof MapleProfile) this.#spellings = data.#spellings
  }

  /** @param {Tape} tape */
  static #fromTape(tape) {
    const unpacker = new Unpacker(tape)
    const profile = new MapleProfile(unpacker.profile())
    profile.#spellings = unpacker.spellings
    return profile
  }

  /**
   * @param {unknown} buffer
   * @param {MapleDecodeOptions} [options]
   * @returns {MapleProfile}
   */
  static decode(buffer, options) {
    return MapleProfile.#fromTape(read(binding?.mapleDecode, ...decodeArguments(buffer, options)))
  }

  /**
   * @param {unknown} buffer
   * @param {MapleDecodeOptions} [options]
   * @returns {Promise<MapleProfile>}
   */
  static async decodeAsync(buffer, options) {
    return MapleProfile.#fromTape(await readAsync(binding?.mapleDecodeAsync, ...decodeArguments(buffer, options)))
  }

  get packageName() {
    return this.sections.find(section => section.name === 'fileDesc')?.packageName
  }

  get unknownSections() {
    return this.sections.filter(section => section.name === 'unknown')
  }

  /** @param {HotnessOptions} [options] */
  hotness(options) {
    return new Hotness(this.sections, options)
  }

  /** @param {{ asPprof: boolean }} format */
  #write({ asPprof }) {
    requireBinding('MapleProfile')
    const tape = new Packer(this.#spellings).profile(this)
    return new Uint8Array(native(() => binding.mapleEncode(...tape, asPprof)))
  }

  /** @param {{ asPprof: boolean }} format */
  async #writeAsync({ asPprof }) {
    requireBinding('MapleProfile')
    const tape = new Packer(this.#spellings).profile(this)
    return new Uint8Array(await nativeAsync(() => binding.mapleEncodeAsync(...tape, asPprof)))
  }

  encode() {
    return this.#write({ asPprof: false })
  }

  encodeAsync() {
    return this.#writeAsync({ asPprof: false })
  }

  toPprofBytes() {
    return this.#write({ asPprof: true })
  }

  toPprofBytesAsync() {
    return this.#writeAsync({ asPprof: true })
  }

  /** @param {ToPprofOptions} [options] */
  toPprof(options) {
    const decoding = pprofOptions(options)
    return Profile.decode(this.toPprofBytes(), decoding)
  }

  /** @param {ToPprofOptions} [options] */
  async toPprofAsync(options) {
    const decoding = pprofOptions(options)
    return Profile.decodeAsync(await this.toPprofBytesAsync(), decoding)
  }
}

module.exports = { MapleProfile }
