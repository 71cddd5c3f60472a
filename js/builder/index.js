// `ProfileBuilder`: checks its callers' arguments, passes them to a `BatchWriter`, and has Rust encode the result.
// `js/types/builder.d.ts` documents its members.
'use strict'

const { checkInteger, checkOptions, checkString, checkTarget, deliver, gzipLevel } = require('../arguments.js')
const { startMeter } = require('../codec/backend.js')
const { failure, wrongType } = require('../errors.js')
const { Profile } = require('../generated/pprof.js')
const { binding, native, nativeBytes, requireBinding } = require('../native/binding.js')
const { Handle, dispose, residents } = require('../native/handle.js')
const { BatchWriter } = require('./batch-writer.js')
const { toHeader } = require('./header.js')
const { toInt64 } = require('./int64.js')

/** @import * as T from '../../index.js' */

/** The largest line or column. */
const MAX_POSITION = 2 ** 32 - 1

/** @type {Array<keyof T.ProfileBuilderOptions>} */
const OPTIONS = [
  'sampleTypes',
  'defaultSampleType',
  'periodType',
  'period',
  'timeNanos',
  'durationNanos',
  'comments',
  'aggregate',
]

class ProfileBuilder {
  #header
  /** Undefined once the builder is closed. @type {BatchWriter | undefined} */
  #writer
  /** The start and the duration. */
  #times = new BigInt64Array(2)
  /** True inside `addSample`, where a getter of the caller's could come back to a half-written sample. */
  #isAdding = false

  /** @param {T.ProfileBuilderOptions} options */
  constructor(options) {
    requireBinding('ProfileBuilder')
    const checked = checkOptions(options, OPTIONS)
    this.#header = toHeader(checked)
    this.timeNanos = checked.timeNanos ?? 0
    this.durationNanos = checked.durationNanos ?? 0
    this.#writer = this.#newWriter()
    // Lets a reader or a converter take this builder as its source.
    residents.set(this, () => ({ kind: 'builder', id: this.#flush(), times: this.#timeBits() }))
  }

  /** @returns {T.Numeric} */
  get timeNanos() {
    return this.#times[0]
  }

  set timeNanos(value) {
    this.#times[0] = toInt64(value, 'timeNanos')
  }

  /** @returns {T.Numeric} */
  get durationNanos() {
    return this.#times[1]
  }

  set durationNanos(value) {
    this.#times[1] = toInt64(value, 'durationNanos')
  }

  /**
   * @param {T.Frame} frame
   * @returns {number}
   */
  addFrame(frame) {
    if (typeof frame !== 'object' || frame === null) throw wrongType('frame', '{ name, file, line, column }', frame)
    const { name, file = '', line = 0, column = 0, startLine = 0 } = frame
    return this.#openWriter().addFrame(
      checkString(name, 'frame.name'),
      checkString(file, 'frame.file'),
      checkInteger(line, 'frame.line', 0, MAX_POSITION),
      checkInteger(column, 'frame.column', 0, MAX_POSITION),
      checkInteger(startLine, 'frame.startLine', 0, MAX_POSITION),
    )
  }

  /**
   * @param {number | T.Frame} frame
   * @param {number} [parentStack]
   * @returns {number}
   */
  addStack(frame, parentStack) {
    if (typeof frame !== 'number') {
      if (typeof frame !== 'object' || frame === null) {
        throw wrongType('frame', 'a frame id or { name, file, line, column }', frame)
      }
      // Checked first, so that a call that fails adds no frame.
      if (parentStack !== undefined) this.#openWriter().stackNumber(parentStack, 'parentStack')
      frame = this.addFrame(frame)
    }
    return this.#openWriter().addStack(frame, parentStack)
  }

  /**
   * @param {number | ArrayLike<number>} stack
   * @param {ArrayLike<T.Numeric>} values
   * @param {T.Labels} [labels]
   */
  addSample(stack, values, labels) {
    if (typeof stack !== 'number' && (typeof stack !== 'object' || stack === null)) {
      throw wrongType('stack', 'a stack id or an array of frame ids', stack)
    }
    if (typeof values !== 'object' || values === null) throw wrongType('values', 'an array of integers', values)
    if (labels !== undefined && (typeof labels !== 'object' || labels === null || Symbol.iterator in labels)) {
      throw wrongType('labels', 'a plain object', labels)
    }
    const writer = this.#openWriter()
    this.#isAdding = true
    try {
      writer.addSample(stack, values, labels)
    } finally {
      this.#isAdding = false
    }
  }

  /**
   * @param {Uint8Array} [buffer]
   * @returns {Uint8Array}
   */
  encode(buffer) {
    return deliver(this.#encode(undefined), buffer)
  }

  /**
   * @param {Uint8Array} [buffer]
   * @returns {Promise<Uint8Array>}
   */
  async encodeAsync(buffer) {
    if (buffer !== undefined) checkTarget(buffer)
    return deliver(await this.#encodeAsync(undefined), buffer)
  }

  /**
   * @param {T.GzipOptions} [options]
   * @returns {Uint8Array}
   */
  encodeGzip(options) {
    return this.#encode(gzipLevel(options))
  }

  /**
   * @param {T.GzipOptions} [options]
   * @returns {Promise<Uint8Array>}
   */
  async encodeGzipAsync(options) {
    return this.#encodeAsync(gzipLevel(options))
  }

  /**
   * @param {Pick<T.DecodeOptions, 'integers'>} [options]
   * @returns {T.Profile}
   */
  toProfile(options) {
    const { integers } = checkOptions(options, ['integers'])
    // The generated class gets `decode` at run time, where the compiler does not see it.
    const Decodable = /** @type {typeof T.Profile} */ (Profile)
    return Decodable.decode(this.#toBytes(undefined), { integers, maxBytes: Infinity })
  }

  reset() {
    const previous = this.#openWriter()
    this.#writer = this.#newWriter(previous)
    this.#times.fill(0n)
    previous.handle.close()
  }

  close() {
    if (this.#writer !== undefined) this.#openWriter().handle.close()
    this.#writer = undefined
  }

  [dispose]() {
    this.close()
  }

  /**
   * @param {BatchWriter} [previous]
   * @returns {BatchWriter}
   */
  #newWriter(previous) {
    const { json, valueCount } = this.#header
    const id = native(() => binding.builderNew(json))
    return new BatchWriter(new Handle(id, 'ProfileBuilder'), valueCount, previous)
  }

  /**
   * The writer, if the builder may be used at this moment.
   * @returns {BatchWriter}
   */
  #openWriter() {
    if (this.#writer === undefined) throw failure('ERR_PPROF_CLOSED', 'this ProfileBuilder is closed')
    if (this.#isAdding) throw failure('ERR_PPROF_INVALID_ARGUMENT', 'a getter used the builder during addSample()')
    return this.#writer
  }

  /** The two times as Rust takes them: as doubles with the same bits. */
  #timeBits() {
    return new Float64Array(this.#times.buffer)
  }

  /**
   * Gives Rust all that it does not have yet.
   * @returns {number} The id of the handle.
   */
  #flush() {
    const writer = this.#openWriter()
    writer.flush()
    return writer.handle.id
  }

  /**
   * @param {number | undefined} level Of gzip. Undefined for no compression.
   * @returns {Uint8Array}
   */
  #toBytes(level) {
    const id = this.#flush()
    return new Uint8Array(native(() => binding.builderEncode(id, this.#timeBits(), level)))
  }

  /**
   * Encodes, and reports that on the diagnostics channel.
   * @param {number | undefined} level Of gzip. Undefined for no compression.
   * @returns {Uint8Array}
   */
  #encode(level) {
    const meter = startMeter(this)
    const bytes = this.#toBytes(level)
    meter?.pause().publish(this.#openWriter().sampleCount, bytes)
    return bytes
  }

  /**
   * @param {number | undefined} level Of gzip. Undefined for no compression.
   * @returns {Promise<Uint8Array>}
   */
  #encodeAsync(level) {
    const meter = startMeter(this)
    const id = this.#flush()
    const pending = nativeBytes(() => binding.builderEncodeAsync(id, this.#timeBits(), level), meter)
    return meter ? meter.pause().publishAfter(this.#openWriter().sampleCount, pending) : pending
  }
}

module.exports = { ProfileBuilder }
