// Chooses between the binary and the JavaScript codec.
'use strict'

const { binding } = require('../native/binding.js')

/** @import { Meter } from './meter.js' */
/** @import { Packer } from './packer.js' */
/** @import { Unpacker } from './unpacker.js' */
/** @import { Schema } from '../fallback/schema.js' */

/**
 * @typedef {object} MessageType
 * @property {'pprof' | 'otel'} package
 * @property {string} name
 * @property {(tape: Packer, at: number, list: ArrayLike<any>, path: string, isList: boolean) => number} pack
 * @property {(tape: Unpacker) => any} unpack
 * @property {() => Record<string, Schema>} schema Loaded on demand: the binary does not need it.
 * @property {boolean} [whole] Whether the message is a whole file, which may be compressed.
 *
 * @typedef {object} DecodeSettings
 * @property {'compat' | 'safe' | 'bigint'} integers
 * @property {number} maxBytes
 * @property {number} heapLimit
 *
 * @typedef {object} Backend The asynchronous methods have read their input by the time they return.
 * @property {() => any} newSpool Somewhere to keep the chunks of a tape.
 * @property {(spool: any, words: Float64Array, count: number, text?: string, bytes?: Uint8Array) => void} spill
 * @property {(spool: any) => void} release
 * @property {(type: MessageType, tape: Packer) => number} measure
 * @property {(type: MessageType, tape: Packer, gzipLevel?: number) => Uint8Array} encode
 * @property {(type: MessageType, tape: Packer, gzipLevel?: number, meter?: Meter) => Promise<Uint8Array>} encodeAsync
 * @property {(type: MessageType, bytes: Uint8Array, settings: DecodeSettings) => any} decode
 * @property {(type: MessageType, bytes: Uint8Array, settings: DecodeSettings) => Promise<any>} decodeAsync
 */

/** @type {Backend} */
const backend = binding ? require('../native/codec.js') : require('../fallback/index.js')

module.exports = { backend }
