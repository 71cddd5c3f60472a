// `ProfileReader`: a profile that stays in Rust and answers questions. `types.d.ts` documents each method.
'use strict'

const {
  checkChoice,
  checkInteger,
  checkOptions,
  checkString,
  checkTarget,
  deliver,
  gzipLevel,
} = require('../arguments.js')
const { failure, wrongType } = require('../errors.js')
const { Handle, dispose, residents } = require('../native/handle.js')
const { isPath } = require('../native/values.js')
const { ask, askAsync, toText } = require('./ask.js')
const { hold, open, openAsync, toSettings } = require('./open.js')
const { callsRequest, labelsRequest, toCalls, toLabels, toRanking, topRequest } = require('./ranking.js')
const { checkSampleType } = require('./rows.js')

/** @import * as P from '../../index.js' */
/** @import { FileRequest } from '../generated/rust-types.js' */
/** @import * as T from './types.js' */

/**
 * The message classes. They are loaded at first use, since most commands need none.
 * @returns {typeof P}
 */
const pprof = () => /** @type {typeof P} */ (/** @type {unknown} */ (require('../generated/pprof.js')))

/** Decodes an integer as a number where that is exact, and else as a bigint. */
const SAFE = /** @type {const} */ ({ integers: 'safe' })

/**
 * @param {unknown} id
 * @param {string} name
 * @returns {bigint}
 */
function checkId(id, name) {
  if (typeof id !== 'bigint') return BigInt(checkInteger(id, name, 0))
  if (id === BigInt.asUintN(64, id)) return id
  throw failure('ERR_PPROF_OUT_OF_RANGE', `expected an unsigned 64-bit integer, got ${id}`, { path: name })
}

/**
 * @param {unknown} path
 * @returns {unknown}
 */
function checkPath(path) {
  if (!isPath(path)) throw wrongType('path', 'a string or a file URL (for bytes, use ProfileReader.from)', path)
  return path
}

/**
 * @param {unknown} source
 * @returns {unknown}
 */
function checkNotPath(source) {
  if (isPath(source)) throw wrongType('source', 'bytes or a profile (for a file, use ProfileReader.open)', source)
  return source
}

/**
 * @param {T.FoldedOptions | undefined} options
 * @returns {FileRequest}
 */
function foldedRequest(options) {
  const { sampleType } = checkOptions(options, ['sampleType'])
  return { writer: 'folded', options: { sampleType: checkSampleType(sampleType) } }
}

/**
 * @param {number} [gzipLevel]
 * @returns {FileRequest}
 */
const pprofRequest = gzipLevel => ({ writer: 'pprof', options: {}, gzipLevel })

/**
 * @param {unknown} format
 * @param {Record<string, unknown> | undefined} given
 * @returns {FileRequest}
 */
function fileRequest(format, given) {
  const { WRITERS } = require('../generated/writers.js')
  const writer = checkChoice(format, 'format', Object.keys(WRITERS))
  const entries = Object.entries(checkOptions(given, WRITERS[writer].options))
  const texts = entries.map(([name, value]) => [name, value === undefined ? undefined : checkString(value, name)])
  return { writer, options: Object.fromEntries(texts) }
}

/**
 * A reader as `types.d.ts` declares it, for the modules that build on its methods.
 * @param {unknown} reader
 */
const asDeclared = reader => /** @type {T.ProfileReader} */ (reader)

// The methods that few callers need load their modules at first use, which keeps a command's start short.
class ProfileReader {
  #handle

  /** @param {Handle} handle */
  constructor(handle) {
    if (!(handle instanceof Handle)) {
      throw failure('ERR_PPROF_INVALID_ARGUMENT', 'use ProfileReader.open(path) or ProfileReader.from(bytes)')
    }
    this.#handle = handle
    residents.set(this, () => ({ kind: 'reader', id: handle.id }))
  }

  /**
   * @param {string | URL} path
   * @param {T.OpenOptions} [options]
   */
  static open(path, options) {
    return new ProfileReader(open(checkPath(path), toSettings(options)))
  }

  /**
   * @param {string | URL} path
   * @param {T.OpenOptions} [options]
   */
  static async openAsync(path, options) {
    return new ProfileReader(await openAsync(checkPath(path), toSettings(options)))
  }

  /**
   * @param {T.ProfileData} source
   * @param {T.OpenOptions} [options]
   */
  static from(source, options) {
    return new ProfileReader(open(checkNotPath(source), toSettings(options)))
  }

  /**
   * @param {T.ProfileData} source
   * @param {T.OpenOptions} [options]
   */
  static async fromAsync(source, options) {
    return new ProfileReader(await openAsync(checkNotPath(source), toSettings(options)))
  }

  /** @returns {T.SampleType[]} */
  get sampleTypes() {
    return ask(this, 'sampleTypes', {})
  }

  /** @returns {string | undefined} */
  get defaultSampleType() {
    const types = this.sampleTypes
    return types.length === 0 ? undefined : types[ask(this, 'column', {})].type
  }

  /** @returns {string[]} */
  get warnings() {
    return ask(this, 'warnings', {})
  }

  /** @returns {T.ProfileInfo} */
  info() {
    const info = ask(this, 'info', {})
    return {
      ...info,
      format: /** @type {T.Format} */ (info.format),
      compression: /** @type {T.ProfileInfo['compression']} */ (info.compression ?? undefined),
      periodType: info.periodType ?? undefined,
      timeNanos: BigInt(info.timeNanos),
      durationNanos: BigInt(info.durationNanos),
      period: BigInt(info.period),
    }
  }

  /**
   * @param {string} [sampleType]
   * @returns {bigint}
   */
  total(sampleType) {
    return BigInt(ask(this, 'total', { sampleType: checkSampleType(sampleType) }))
  }

  /** @returns {bigint[]} */
  totals() {
    return ask(this, 'totals', {}).map(BigInt)
  }

  /**
   * @param {string} [sampleType]
   * @returns {bigint}
   */
  whole(sampleType) {
    return BigInt(ask(this, 'whole', { sampleType: checkSampleType(sampleType) }))
  }

  /** @returns {boolean} */
  hasIdle() {
    return ask(this, 'hasIdle', {})
  }

  /**
   * @param {string} [sampleType]
   * @returns {bigint}
   */
  idleTotal(sampleType) {
    return BigInt(ask(this, 'stateTotal', { state: 'idle', sampleType: checkSampleType(sampleType) }))
  }

  /**
   * @param {T.TopOptions} [options]
   * @returns {T.Ranking}
   */
  rank(options) {
    const request = topRequest(options)
    return toRanking(ask(this, 'top', request), request)
  }

  /**
   * @param {T.TopOptions} [options]
   * @returns {Promise<T.Ranking>}
   */
  async rankAsync(options) {
    const request = topRequest(options)
    return toRanking(await askAsync(this, 'top', request), request)
  }

  /**
   * @param {T.TopOptions} [options]
   * @returns {T.TopRow[]}
   */
  top(options) {
    return this.rank(options).rows
  }

  /**
   * @param {T.TopOptions} [options]
   * @returns {Promise<T.TopRow[]>}
   */
  async topAsync(options) {
    return (await this.rankAsync(options)).rows
  }

  /**
   * @param {string} name
   * @param {T.CallOptions} [options]
   * @returns {T.Call[]}
   */
  callers(name, options) {
    return toCalls(ask(this, 'callers', callsRequest(name, options)))
  }

  /**
   * @param {string} name
   * @param {T.CallOptions} [options]
   * @returns {T.Call[]}
   */
  callees(name, options) {
    return toCalls(ask(this, 'callees', callsRequest(name, options)))
  }

  /**
   * @param {RegExp | string} pattern
   * @param {T.PeekOptions} [options]
   * @returns {T.Peeks}
   */
  peek(pattern, options) {
    return require('./peek.js').peek(this, pattern, options)
  }

  /**
   * @param {RegExp | string} pattern
   * @param {T.PeekOptions} [options]
   * @returns {Promise<T.Peeks>}
   */
  async peekAsync(pattern, options) {
    return require('./peek.js').peekAsync(this, pattern, options)
  }

  /**
   * @param {RegExp | string} pattern
   * @param {T.ListOptions} [options]
   * @returns {T.Listing}
   */
  list(pattern, options) {
    return require('./list.js').list(this, pattern, options)
  }

  /**
   * @param {RegExp | string} pattern
   * @param {T.ListOptions} [options]
   * @returns {Promise<T.Listing>}
   */
  listAsync(pattern, options) {
    return require('./list.js').listAsync(this, pattern, options)
  }

  /**
   * @param {T.CallOptions} [options]
   * @returns {T.LabelKey[]}
   */
  labels(options) {
    return toLabels(ask(this, 'labels', labelsRequest(options)))
  }

  /**
   * @param {T.CallOptions} [options]
   * @returns {Promise<T.LabelKey[]>}
   */
  async labelsAsync(options) {
    return toLabels(await askAsync(this, 'labels', labelsRequest(options)))
  }

  /**
   * @param {T.StallOptions} [options]
   * @returns {T.Stalls}
   */
  stalls(options) {
    return require('./stalls.js').stalls(asDeclared(this), options)
  }

  /**
   * @param {T.StallOptions} [options]
   * @returns {Promise<T.Stalls>}
   */
  stallsAsync(options) {
    return require('./stalls.js').stallsAsync(asDeclared(this), options)
  }

  /**
   * @param {T.SummaryOptions} [options]
   * @returns {T.Summary}
   */
  summary(options) {
    return require('./summary.js').summary(asDeclared(this), options)
  }

  /**
   * @param {T.SummaryOptions} [options]
   * @returns {Promise<T.Summary>}
   */
  summaryAsync(options) {
    return require('./summary.js').summaryAsync(asDeclared(this), options)
  }

  /**
   * @param {T.FlameGraphOptions} [options]
   * @returns {Promise<string>}
   */
  flameGraphAsync(options) {
    return require('../flamegraph/page.js').page(asDeclared(this), options)
  }

  /**
   * @param {T.FoldedOptions} [options]
   * @returns {string}
   */
  folded(options) {
    return toText(ask(this, 'file', foldedRequest(options)))
  }

  /**
   * @param {T.FoldedOptions} [options]
   * @returns {Promise<string>}
   */
  async foldedAsync(options) {
    return toText(await askAsync(this, 'file', foldedRequest(options)))
  }

  /**
   * @param {T.FoldedOptions} [options]
   * @returns {Promise<Uint8Array>}
   */
  async encodeFoldedAsync(options) {
    return new Uint8Array(await askAsync(this, 'file', foldedRequest(options)))
  }

  /**
   * @param {T.FilterOptions} options
   * @returns {ProfileReader}
   */
  filter(options) {
    return require('./filter.js').filter(this, options, id => new ProfileReader(hold(id)))
  }

  /** @returns {number} */
  getSampleCount() {
    return ask(this, 'sampleCount', {})
  }

  /**
   * @param {P.Numeric} index
   * @returns {string}
   */
  getStringByIndex(index) {
    return toText(ask(this, 'string', { index: checkId(index, 'index') }))
  }

  /**
   * @param {string} text
   * @returns {number}
   */
  getStringIndex(text) {
    return ask(this, 'stringIndex', { text: checkString(text, 'text') })
  }

  /**
   * @param {P.Numeric} id
   * @returns {P.Location}
   */
  findLocation(id) {
    return pprof().Location.decode(ask(this, 'location', { id: checkId(id, 'id') }), SAFE)
  }

  /**
   * @param {P.Numeric} id
   * @returns {P.Function}
   */
  findFunction(id) {
    return pprof().Function.decode(ask(this, 'function', { id: checkId(id, 'id') }), SAFE)
  }

  /**
   * @param {string} name
   * @returns {P.Numeric}
   */
  findLocationId(name) {
    const id = ask(this, 'locationId', { name: checkString(name, 'name') })
    return Number.isSafeInteger(Number(id)) ? Number(id) : BigInt(id)
  }

  /**
   * @param {{ locationId: readonly P.Numeric[] }} sample
   * @returns {string[]}
   */
  getSampleFunctionNames(sample) {
    const stack = sample?.locationId
    if (!Array.isArray(stack)) throw wrongType('sample', 'a Sample', sample)
    const locationIds = Array.from(stack, id => checkId(id, 'sample.locationId'))
    return ask(this, 'functionNames', { locationIds })
  }

  /**
   * @param {string} name
   * @returns {P.Sample[]}
   */
  getSamples(name) {
    const bytes = ask(this, 'samples', { name: checkString(name, 'name') })
    const samples = pprof().Profile.decode(bytes, { ...SAFE, maxBytes: Infinity }).sample
    for (const sample of samples) sample.value = sample.value.map(BigInt)
    return samples
  }

  /**
   * @param {string} sampleType
   * @returns {number}
   */
  getSampleValueIndex(sampleType) {
    return ask(this, 'column', { sampleType: checkString(sampleType, 'sampleType') })
  }

  /**
   * @param {string} name
   * @param {string} [sampleType]
   * @returns {bigint}
   */
  getSamplesValueSum(name, sampleType) {
    const request = { name: checkString(name, 'name'), sampleType: checkSampleType(sampleType) }
    return BigInt(ask(this, 'sum', request))
  }

  /**
   * @param {Pick<P.DecodeOptions, 'integers'>} [options]
   * @returns {P.Profile}
   */
  toProfile(options) {
    const { integers } = checkOptions(options, ['integers'])
    return pprof().Profile.decode(this.encode(), { integers, maxBytes: Infinity })
  }

  /**
   * @param {Uint8Array} [buffer]
   * @returns {Uint8Array}
   */
  encode(buffer) {
    return deliver(new Uint8Array(ask(this, 'file', pprofRequest())), buffer)
  }

  /**
   * @param {Uint8Array} [buffer]
   * @returns {Promise<Uint8Array>}
   */
  async encodeAsync(buffer) {
    if (buffer !== undefined) checkTarget(buffer)
    return deliver(new Uint8Array(await askAsync(this, 'file', pprofRequest())), buffer)
  }

  /**
   * @param {P.GzipOptions} [options]
   * @returns {Uint8Array}
   */
  encodeGzip(options) {
    return new Uint8Array(ask(this, 'file', pprofRequest(gzipLevel(options))))
  }

  /**
   * @param {P.GzipOptions} [options]
   * @returns {Promise<Uint8Array>}
   */
  async encodeGzipAsync(options) {
    return new Uint8Array(await askAsync(this, 'file', pprofRequest(gzipLevel(options))))
  }

  /**
   * @param {string} format
   * @param {Record<string, string | undefined>} [options]
   * @returns {Uint8Array}
   */
  encodeAs(format, options) {
    return new Uint8Array(ask(this, 'file', fileRequest(format, options)))
  }

  /**
   * @param {string} format
   * @param {Record<string, string | undefined>} [options]
   * @returns {Promise<Uint8Array>}
   */
  async encodeAsAsync(format, options) {
    return new Uint8Array(await askAsync(this, 'file', fileRequest(format, options)))
  }

  /**
   * @param {string} key
   * @returns {string[]}
   */
  labelUnits(key) {
    return require('./patterns.js').unitsOfLabel(this, checkString(key, 'key'))
  }

  close() {
    this.#handle.close()
  }

  [dispose]() {
    this.close()
  }
}

module.exports = { ProfileReader }
