'use strict'

const { checkInteger, checkOptions, checkString, checkTarget, deliver, gzipLevel } = require('../arguments.js')
const { failure, wrongType } = require('../errors.js')
const { Handle, dispose } = require('../native/handle.js')
const { filter } = require('./filter.js')
const reports = require('./reports.js')
const { fromJson, toText } = require('./results.js')
const { handles, hold, isPath, open, openAsync, toSettings } = require('./source.js')

/** @import * as P from '../../index.js' */
/** @import * as T from './types.js' */

const { ask, askAsync, columnOf } = reports

/** Loaded at first use, since most commands need no message classes. @returns {typeof P} */
const pprof = () => /** @type {any} */ (require('../generated/pprof.js'))

const SAFE = /** @type {const} */ ({ integers: 'safe' })

/** @param {unknown} id @param {string} name @returns {bigint} */
function checkId (id, name) {
  if (typeof id !== 'bigint') return BigInt(checkInteger(id, name, 0))
  if (id === BigInt.asUintN(64, id)) return id
  throw failure('ERR_PPROF_OUT_OF_RANGE', `expected an unsigned 64-bit integer, got ${id}`, { path: name })
}

/** @param {unknown} path @returns {unknown} */
function checkPath (path) {
  if (!isPath(path)) throw wrongType('path', 'a string or a file URL (for bytes, use ProfileReader.from)', path)
  return path
}

/** @param {unknown} source @returns {unknown} */
function checkNotPath (source) {
  if (isPath(source)) throw wrongType('source', 'bytes or a profile (for a file, use ProfileReader.open)', source)
  return source
}

/** @param {T.TopRow} row @returns {T.TopRow} */
const toTopRow = ({ name, flat, cum }) => ({ name, flat, cum })

class ProfileReader {
  /** @param {Handle} handle */
  constructor (handle) {
    if (!(handle instanceof Handle)) {
      throw failure('ERR_PPROF_INVALID_ARGUMENT', 'use ProfileReader.open(path) or ProfileReader.from(bytes)')
    }
    handles.set(this, handle)
  }

  /** @param {string | URL} path @param {T.OpenOptions} [options] */
  static open (path, options) {
    return new ProfileReader(open(checkPath(path), toSettings(options)))
  }

  /** @param {string | URL} path @param {T.OpenOptions} [options] */
  static async openAsync (path, options) {
    return new ProfileReader(await openAsync(checkPath(path), toSettings(options)))
  }

  /** @param {T.ProfileData} source @param {T.OpenOptions} [options] */
  static from (source, options) {
    return new ProfileReader(open(checkNotPath(source), toSettings(options)))
  }

  /** @param {T.ProfileData} source @param {T.OpenOptions} [options] */
  static async fromAsync (source, options) {
    return new ProfileReader(await openAsync(checkNotPath(source), toSettings(options)))
  }

  /** @returns {T.SampleType[]} */
  get sampleTypes () {
    return reports.sampleTypes(this)
  }

  /** @returns {string | undefined} */
  get defaultSampleType () {
    const types = this.sampleTypes
    return types.length === 0 ? undefined : types[columnOf(this, undefined)].type
  }

  /** @returns {T.ProfileInfo} */
  info () {
    return reports.info(this)
  }

  /** @param {string} [sampleType] @returns {bigint} */
  total (sampleType) {
    return BigInt(ask(this, 'readerTotal', columnOf(this, sampleType)))
  }

  /** @param {T.TopOptions} [options] @returns {T.TopRow[]} */
  top (options) {
    return reports.top(this, options).rows.map(toTopRow)
  }

  /** @param {T.TopOptions} [options] @returns {Promise<T.TopRow[]>} */
  async topAsync (options) {
    return (await reports.topAsync(this, options)).rows.map(toTopRow)
  }

  /** @param {string} name @param {T.CallOptions} [options] @returns {T.Call[]} */
  callers (name, options) {
    return reports.calls(this, name, true, options)
  }

  /** @param {string} name @param {T.CallOptions} [options] @returns {T.Call[]} */
  callees (name, options) {
    return reports.calls(this, name, false, options)
  }

  /** @param {T.FoldedOptions} [options] @returns {string} */
  folded (options) {
    return toText(ask(this, 'readerFolded', columnOf(this, checkOptions(options, ['sampleType']).sampleType)))
  }

  /** @param {T.FoldedOptions} [options] @returns {Promise<string>} */
  async foldedAsync (options) {
    return toText(await askAsync(this, 'readerFoldedAsync', columnOf(this, checkOptions(options, ['sampleType']).sampleType)))
  }

  /** @param {T.FilterOptions} options @returns {ProfileReader} */
  filter (options) {
    return new ProfileReader(hold(filter(this, options)))
  }

  /** @returns {number} */
  getSampleCount () {
    return ask(this, 'readerSampleCount')
  }

  /** @param {P.Numeric} index @returns {string} */
  getStringByIndex (index) {
    return toText(ask(this, 'readerStringAt', String(checkId(index, 'index'))))
  }

  /** @param {string} text @returns {number} */
  getStringIndex (text) {
    return ask(this, 'readerStringIndex', checkString(text, 'text'))
  }

  /** @param {P.Numeric} id @returns {P.Location} */
  findLocation (id) {
    return pprof().Location.decode(ask(this, 'readerLocation', String(checkId(id, 'id'))), SAFE)
  }

  /** @param {P.Numeric} id @returns {P.Function} */
  findFunction (id) {
    return pprof().Function.decode(ask(this, 'readerFunction', String(checkId(id, 'id'))), SAFE)
  }

  /** @param {string} name @returns {P.Numeric} */
  findLocationId (name) {
    const id = ask(this, 'readerLocationId', checkString(name, 'name'))
    return Number.isSafeInteger(Number(id)) ? Number(id) : BigInt(id)
  }

  /** @param {{ locationId: readonly P.Numeric[] }} sample @returns {string[]} */
  getSampleFunctionNames (sample) {
    const stack = sample?.locationId
    if (!Array.isArray(stack)) throw wrongType('sample', 'a Sample', sample)
    const ids = `[${Array.from(stack, id => checkId(id, 'sample.locationId'))}]`
    return fromJson(ask(this, 'readerFunctionNames', ids))
  }

  /** @param {string} name @returns {P.Sample[]} */
  getSamples (name) {
    const bytes = ask(this, 'readerSamples', checkString(name, 'name'))
    const samples = pprof().Profile.decode(bytes, { ...SAFE, maxBytes: Infinity }).sample
    for (const sample of samples) sample.value = sample.value.map(BigInt)
    return samples
  }

  /** @param {string} sampleType @returns {number} */
  getSampleValueIndex (sampleType) {
    return columnOf(this, checkString(sampleType, 'sampleType'))
  }

  /** @param {string} name @param {string} [sampleType] @returns {bigint} */
  getSamplesValueSum (name, sampleType) {
    return BigInt(ask(this, 'readerSum', checkString(name, 'name'), reports.checkSampleType(sampleType)))
  }

  /** @param {Pick<P.DecodeOptions, 'integers'>} [options] @returns {P.Profile} */
  toProfile (options) {
    const { integers } = checkOptions(options, ['integers'])
    return pprof().Profile.decode(this.encode(), { integers, maxBytes: Infinity })
  }

  /** @param {Uint8Array} [buffer] @returns {Uint8Array} */
  encode (buffer) {
    return deliver(new Uint8Array(ask(this, 'readerEncode')), buffer)
  }

  /** @param {Uint8Array} [buffer] @returns {Promise<Uint8Array>} */
  async encodeAsync (buffer) {
    if (buffer !== undefined) checkTarget(buffer)
    return deliver(new Uint8Array(await askAsync(this, 'readerEncodeAsync')), buffer)
  }

  /** @param {P.GzipOptions} [options] @returns {Uint8Array} */
  encodeGzip (options) {
    return new Uint8Array(ask(this, 'readerEncode', gzipLevel(options)))
  }

  /** @param {P.GzipOptions} [options] @returns {Promise<Uint8Array>} */
  async encodeGzipAsync (options) {
    return new Uint8Array(await askAsync(this, 'readerEncodeAsync', gzipLevel(options)))
  }

  close () {
    handles.get(this)?.close()
  }

  [dispose] () {
    this.close()
  }
}

module.exports = { ProfileReader }
