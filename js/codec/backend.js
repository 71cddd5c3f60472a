// Chooses the back end of the message classes: the binary, or else the JavaScript codec. It also starts the meter of an
// encode, so that `meter.js` loads only when somebody listens.
'use strict'

const { binding, native, nativeAsync, nativeBytes } = require('../native/binding.js')
const platform = require('../platform/node.js')

/** @import { Meter, Origin } from './meter.js' */
/** @import { Backend, DecodeSettings, MessageType } from './types.js' */

/**
 * The binary's codec for one class of message.
 * @param {MessageType} type
 */
function nativeClass(type) {
  if (type.package === 'otel') return (type.native ??= new binding.OtelMessage(type.name))
  // The binary exports a class for each pprof message. They are all alike, so only `Profile` is declared.
  return binding[/** @type {'Profile'} */ (type.name)]
}

/**
 * @param {MessageType} type
 * @param {DecodeSettings} settings
 */
function nativeOptions(type, { maxBytes, heapLimit, integers }) {
  return { whole: type.whole === true, maxBytes, heapLimit, bigints: integers === 'bigint' }
}

/**
 * Makes a message from the tape that the binary decoded.
 * @param {MessageType} type
 * @param {import('../native/types.js').Unpacked} tape
 * @param {DecodeSettings} settings
 */
function unpack(type, tape, { integers }) {
  // Loaded on first use: a profiler only encodes.
  const { Unpacker } = require('./unpacker.js')
  return type.unpack(new Unpacker(tape, integers))
}

/** Its spools live in Rust, and are known by number. @type {Backend<number>} */
const nativeBackend = {
  newSpool: () => binding.newSpool(),
  spill: (spool, words, count, text, bytes) => native(() => binding.spill(spool, words, count, text, bytes)),
  release: spool => binding.release(spool),

  measure: (type, { spool, words, count }) => native(() => nativeClass(type).measure(spool, words, count)),

  encode(type, { spool, words, count }, level) {
    return new Uint8Array(native(() => nativeClass(type).encode(spool, words, count, level)))
  },

  encodeAsync(type, { spool, words, count }, level, meter) {
    return nativeBytes(() => nativeClass(type).encodeAsync(spool, words, count, level), meter)
  },

  decode(type, bytes, settings) {
    const tape = native(() => nativeClass(type).decode(bytes, nativeOptions(type, settings)))
    return unpack(type, tape, settings)
  },

  async decodeAsync(type, bytes, settings) {
    const tape = await nativeAsync(() => nativeClass(type).decodeAsync(bytes, nativeOptions(type, settings)))
    return unpack(type, tape, settings)
  },
}

/** @type {Backend} */
const backend = binding ? nativeBackend : require('../fallback/index.js')

/** @type {import('diagnostics_channel').Channel | undefined} */
const channel = platform.builtin('diagnostics_channel')?.channel('pprof-format-native:encode')

/** Where each profile came from that the hook saw a profiler make. @type {WeakMap<object, Origin>} */
const origins = new WeakMap()

/**
 * Starts to time an encode, if anybody listens on the diagnostics channel.
 * @param {object} profile
 * @returns {Meter | undefined}
 */
function startMeter(profile) {
  if (!channel?.hasSubscribers) return undefined
  const { Meter } = require('./meter.js')
  return new Meter(channel, binding ? 'native' : 'js', origins.get(profile))
}

module.exports = { backend, origins, startMeter }
