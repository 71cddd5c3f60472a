// The runtime of the generated classes: the methods that they share, which forward to the back end.
'use strict'

const { checkTarget, createAll, deliver, fill, gzipLevel, listLength, notAMessage } = require('../arguments.js')
const { backend, startMeter } = require('./backend.js')
const { ROOM, SHORT, withTape } = require('./packer.js')
const { StringTable, emptyTableToken, packStringTable, unpackStringTable } = require('./string-table.js')

/** @import { MessageType } from './types.js' */
/** @import { DecodeOptions, GzipOptions } from '../types/common.js' */
/** @import { ProfileInput } from '../../index.js' */
/** @import { ProfilesDataInput } from '../otel/types.js' */

/** @typedef {new (data?: object) => object} MessageClass */

// Loaded on first use: a profiler only encodes, and each file adds to a cold start.
const decoding = () => require('./decode-arguments.js')
const partial = () => require('../fallback/partial.js')

/** The type of each generated class. @type {Map<MessageClass, MessageType>} */
const types = new Map()

/**
 * For each profile that the hook has deferred, an `encodeAsync` that does not make its samples first. It gives
 * undefined if the profile has been used since, and so must be encoded from its fields.
 * @type {WeakMap<object, () => Promise<Uint8Array> | undefined>}
 */
const shortcuts = new WeakMap()

/**
 * The base class of one generated class, with the methods that every message has.
 * @param {MessageClass} Class
 * @param {MessageType} type
 */
function baseOf(Class, type) {
  return class Message {
    get length() {
      return withTape(type, this, backend.measure)
    }

    /**
     * @param {Uint8Array} [buffer]
     * @returns {Uint8Array}
     */
    encode(buffer) {
      return deliver(withTape(type, this, backend.encode), buffer)
    }

    // pprof-format calls these two on the messages inside its own, with a context that we do not need.

    _measure() {
      return withTape(type, this, backend.measure)
    }

    /**
     * @param {Uint8Array} buffer
     * @param {number} [offset]
     * @returns {number}
     */
    _encodeToBuffer(buffer, offset = 0) {
      return fill(buffer, offset, withTape(type, this, backend.encode))
    }

    /**
     * @param {unknown} buffer
     * @param {number | DecodeOptions} [startOrOptions]
     * @param {number} [end]
     */
    static decode(buffer, startOrOptions, end) {
      const { bytes, start, settings } = decoding().decodeArguments(type, buffer, startOrOptions, end)
      try {
        return asSubclass(this, Class, backend.decode(type, bytes, settings))
      } catch (error) {
        throw decoding().fromStart(error, start)
      }
    }

    /**
     * Decodes the value of one field, given by its number, into `data`.
     * @param {object} data
     * @param {number} field
     * @param {unknown} buffer
     * @param {number} [start]
     * @param {number} [end]
     * @param {number} [wireType]
     */
    static decodeValue(data, field, buffer, start, end, wireType) {
      const request = decoding().decodeArguments(type, buffer, start, end)
      partial().decodeValue(type.schema()[type.name], request, data, field, wireType)
    }
  }
}

/**
 * A decoded message as an instance of the class that `decode` was called on, which may be the caller's subclass.
 * @param {unknown} Wanted
 * @param {MessageClass} Class
 * @param {object} message
 * @returns {object}
 */
function asSubclass(Wanted, Class, message) {
  const isSubclass = typeof Wanted === 'function' && Wanted.prototype instanceof Class
  return isSubclass ? new /** @type {MessageClass} */ (Wanted)(message) : message
}

/**
 * The samples of a whole pprof or OTLP message, for the diagnostics channel.
 * @param {MessageType} type
 * @param {ProfileInput & ProfilesDataInput} message
 * @returns {number}
 */
function countSamples(type, message) {
  if (type.package === 'pprof') return message.sample?.length ?? 0
  let count = 0
  for (const resource of Array.from(message.resourceProfiles || [])) {
    for (const scope of Array.from(resource.scopeProfiles || [])) {
      for (const profile of Array.from(scope.profiles || [])) count += profile.samples?.length ?? 0
    }
  }
  return count
}

/**
 * Encodes a whole file, and reports that on the diagnostics channel.
 * @param {MessageType} type
 * @param {object} message
 * @param {number} [level]
 * @returns {Uint8Array}
 */
function encodeWhole(type, message, level) {
  const meter = startMeter(message)
  const bytes = withTape(type, message, backend.encode, level)
  meter?.pause().publish(countSamples(type, message), bytes)
  return bytes
}

/**
 * @param {MessageType} type
 * @param {object} message
 * @param {number} [level]
 * @returns {Promise<Uint8Array>}
 */
function encodeWholeAsync(type, message, level) {
  const meter = startMeter(message)
  const pending = withTape(type, message, backend.encodeAsync, level, meter)
  return meter ? meter.pause().publishAfter(countSamples(type, message), pending) : pending
}

/**
 * The base class of a message that is a whole file, which adds compression and the asynchronous methods.
 * @param {MessageClass} Class
 * @param {MessageType} type
 */
function wholeBaseOf(Class, type) {
  return class WholeMessage extends baseOf(Class, type) {
    /**
     * @param {Uint8Array} [buffer]
     * @returns {Uint8Array}
     */
    encode(buffer) {
      return deliver(encodeWhole(type, this), buffer)
    }

    /**
     * @param {Uint8Array} [buffer]
     * @returns {Promise<Uint8Array>}
     */
    async encodeAsync(buffer) {
      if (buffer !== undefined) checkTarget(buffer)
      const shortcut = shortcuts.get(this)
      const pending = shortcut?.() ?? encodeWholeAsync(type, this)
      return deliver(await pending, buffer)
    }

    /**
     * @param {GzipOptions} [options]
     * @returns {Uint8Array}
     */
    encodeGzip(options) {
      return encodeWhole(type, this, gzipLevel(options))
    }

    /**
     * @param {GzipOptions} [options]
     * @returns {Promise<Uint8Array>}
     */
    async encodeGzipAsync(options) {
      return encodeWholeAsync(type, this, gzipLevel(options))
    }

    /**
     * @param {unknown} buffer
     * @param {number | DecodeOptions} [startOrOptions]
     * @param {number} [end]
     */
    static async decodeAsync(buffer, startOrOptions, end) {
      const { bytes, start, settings } = decoding().decodeArguments(type, buffer, startOrOptions, end)
      try {
        return asSubclass(this, Class, await backend.decodeAsync(type, bytes, settings))
      } catch (error) {
        throw decoding().fromStart(error, start)
      }
    }
  }
}

/**
 * Adds methods as a class body would: not enumerable.
 * @param {object} target
 * @param {Record<string, (...args: never[]) => unknown>} methods
 */
function addMethods(target, methods) {
  for (const [name, value] of Object.entries(methods)) {
    Object.defineProperty(target, name, { value, writable: true, configurable: true })
  }
}

/**
 * Gives a generated class its methods. The base is attached here rather than by `extends`, which would
 * cost a `super()` call for each of a profile's tens of thousands of objects.
 * @param {MessageClass} Class
 * @param {MessageType} type
 */
function defineMessage(Class, type) {
  const Base = type.whole ? wholeBaseOf(Class, type) : baseOf(Class, type)
  types.set(Class, type)
  Object.setPrototypeOf(Class, Base)
  Object.setPrototypeOf(Class.prototype, Base.prototype)
  // Beyond that, each class has the methods that its namesake in pprof-format has.
  if (type.whole || type.name === 'ProfilesDictionary') addMethods(Base.prototype, asyncWriter(type))
  if (type.package === 'otel') addMethods(Base, inputDecoder(type))
  if (type.package === 'pprof' && type.whole) addMethods(Base.prototype, partWriters(type))
}

/**
 * pprof-format's method that encodes a large message into a caller's buffer, asynchronously.
 * @param {MessageType} type
 */
function asyncWriter(type) {
  return {
    /**
     * @param {Uint8Array} buffer
     * @param {number} [offset]
     */
    async _encodeToBufferAsync(buffer, offset = 0) {
      checkTarget(buffer)
      return fill(buffer, offset, await withTape(type, this, backend.encodeAsync))
    },
  }
}

/**
 * pprof-format's static method that decodes an OTLP message to a plain object of the fields that are present.
 * @param {MessageType} type
 */
function inputDecoder(type) {
  return {
    /**
     * @param {unknown} buffer
     * @param {number} [start]
     * @param {number} [end]
     * @param {object} [into]
     */
    decodeInput(buffer, start, end, into = {}) {
      const request = decoding().decodeArguments(type, buffer, start, end)
      return partial().decodeInput(type.schema()[type.name], request, into)
    },
  }
}

/**
 * pprof-format's methods that write one part of a pprof profile.
 * @param {MessageType} type
 */
function partWriters(type) {
  /** @param {(profile: ProfileInput) => ProfileInput} select Picks the fields of the part. */
  const writer = select => {
    /**
     * @this {object}
     * @param {Uint8Array} buffer
     * @param {number} [offset]
     */
    return function (buffer, offset = 0) {
      // Without a table of its own, the part would be given one that holds the empty string.
      const part = { ...select(this), stringTable: { strings: [] } }
      return fill(buffer, offset, withTape(type, part, backend.encode))
    }
  }
  return {
    _encodeSampleTypesToBuffer: writer(({ sampleType }) => ({ sampleType })),
    _encodeSamplesToBuffer: writer(({ sample }) => ({ sample })),
    _encodeMappingsToBuffer: writer(({ mapping }) => ({ mapping })),
    _encodeLocationsToBuffer: writer(({ location }) => ({ location })),
    _encodeFunctionsToBuffer: writer(profile => ({ function: profile.function })),
    _encodeBasicValuesToBuffer: writer(profile => {
      return { ...profile, sampleType: [], sample: [], mapping: [], location: [], function: [] }
    }),
  }
}

// The generated code takes all that it needs from here.
module.exports = {
  ROOM,
  SHORT,
  StringTable,
  createAll,
  defineMessage,
  emptyTableToken,
  listLength,
  notAMessage,
  packStringTable,
  shortcuts,
  types,
  unpackStringTable,
}
