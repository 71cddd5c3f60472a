'use strict'

const { checkInteger, checkOptions, checkString, checkTarget, deliver, gzipLevel } = require('../arguments.js')
const { startMeter } = require('../codec/backend.js')
const { failure, wrongType } = require('../errors.js')
const { Profile } = require('../generated/pprof.js')
const { binding, native, nativeBytes, requireBinding } = require('../native/binding.js')
const { Handle, dispose, residents } = require('../native/handle.js')
const { toHeader } = require('./header.js')
const { Log, toInt64 } = require('./log.js')

/** @import * as T from '../../index.js' */

const MAX_POSITION = 2 ** 32 - 1

class ProfileBuilder {
  #header
  /** @type {Log | undefined} */
  #log
  /** The start and the duration. */
  #times = new BigInt64Array(2)
  /** True while the caller's getters may run. */
  #isAdding = false

  /** @param {T.ProfileBuilderOptions} options */
  constructor(options) {
    requireBinding('ProfileBuilder')
    const checked = checkOptions(options, [
      'sampleTypes',
      'defaultSampleType',
      'periodType',
      'period',
      'timeNanos',
      'durationNanos',
      'comments',
      'aggregate',
    ])
    this.#header = toHeader(checked)
    this.timeNanos = checked.timeNanos ?? 0
    this.durationNanos = checked.durationNanos ?? 0
    this.#log = this.#newLog()
    residents.set(this, () => ({ kind: 'builder', id: this.#flush(), times: new Float64Array(this.#times.buffer) }))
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
    return this.#openLog().addFrame(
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
      if (typeof frame !== 'object' || frame === null)
        throw wrongType('frame', 'a frame id or { name, file, line, column }', frame)
      // Checked first, so that a call that fails adds no frame.
      if (parentStack !== undefined) this.#openLog().stackNumber(parentStack, 'parentStack')
      frame = this.addFrame(frame)
    }
    return this.#openLog().addStack(frame, parentStack)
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
    const log = this.#openLog()
    this.#isAdding = true
    try {
      log.addSample(stack, values, labels)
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
    return /** @type {any} */ (Profile).decode(this.#toBytes(undefined), { integers, maxBytes: Infinity })
  }

  reset() {
    const old = this.#openLog()
    this.#log = this.#newLog(old)
    this.#times.fill(0n)
    old.handle.close()
  }

  close() {
    if (this.#log !== undefined) this.#openLog().handle.close()
    this.#log = undefined
  }

  [dispose]() {
    this.close()
  }

  /**
   * @param {Log} [previous]
   * @returns {Log}
   */
  #newLog(previous) {
    const { json, valueCount } = this.#header
    return new Log(
      new Handle(
        native(() => binding.builderNew(json)),
        'ProfileBuilder',
      ),
      valueCount,
      previous,
    )
  }

  /** @returns {Log} */
  #openLog() {
    if (this.#log === undefined) throw failure('ERR_PPROF_CLOSED', 'this ProfileBuilder is closed')
    if (this.#isAdding) throw failure('ERR_PPROF_INVALID_ARGUMENT', 'a getter used the builder during addSample()')
    return this.#log
  }

  /** @returns {number} The handle, once Rust has everything. */
  #flush() {
    const log = this.#openLog()
    log.flush()
    return log.handle.id
  }

  /**
   * @param {number | undefined} level
   * @returns {Uint8Array}
   */
  #toBytes(level) {
    const id = this.#flush()
    return new Uint8Array(native(() => binding.builderEncode(id, new Float64Array(this.#times.buffer), level)))
  }

  /**
   * @param {number | undefined} level
   * @returns {Uint8Array}
   */
  #encode(level) {
    const meter = startMeter(this)
    const bytes = this.#toBytes(level)
    meter?.pause().publish(this.#openLog().sampleCount, bytes)
    return bytes
  }

  /**
   * @param {number | undefined} level
   * @returns {Promise<Uint8Array>}
   */
  #encodeAsync(level) {
    const meter = startMeter(this)
    const id = this.#flush()
    const pending = nativeBytes(
      () => binding.builderEncodeAsync(id, new Float64Array(this.#times.buffer), level),
      meter,
    )
    return meter ? meter.pause().publishAfter(this.#openLog().sampleCount, pending) : pending
  }
}

module.exports = { ProfileBuilder }
