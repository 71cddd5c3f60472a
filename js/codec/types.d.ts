// What the message classes and their two back ends know of each other.

import type { Schema } from '../fallback/schema.js'
import type { MessageCodec } from '../native/types.js'
import type { Meter } from './meter.js'
import type { Packer } from './packer.js'
import type { Unpacker } from './unpacker.js'

/** What the generated code tells the runtime about one class of message. */
export interface MessageType {
  package: 'pprof' | 'otel'
  name: string
  /** Whether the message is a whole file, which may be compressed. */
  whole?: boolean
  /** Writes a list of these messages, and returns the next position. With `isList`, an error's path has an index. */
  pack(tape: Packer, at: number, list: ArrayLike<object>, path: string, isList: boolean): number
  unpack(tape: Unpacker): object
  /** The fallback's tables for the whole package, by name. They load on demand: the binary does not need them. */
  schema(): Record<string, Schema>
  /** An OTLP message's class in the binary, once it has been used. */
  native?: MessageCodec
}

/** A decoder's options, checked and with their defaults. */
export interface DecodeSettings {
  integers: 'compat' | 'safe' | 'bigint'
  maxBytes: number
  /** How many bytes of the JavaScript heap the result may take. */
  heapLimit: number
}

/** A message that has been packed: the chunks that were handed over, if any, and `count` words of the last one. */
export interface Packed<Spool> {
  spool: Spool | undefined
  words: Float64Array
  count: number
}

/**
 * Turns tapes into the wire format, and the wire format into messages. A spool is where a back end keeps the chunks
 * of one tape. The asynchronous methods have read their input by the time they return.
 */
export interface Backend<Spool = unknown> {
  newSpool(): Spool
  /** Copies a chunk to the end of a spool. */
  spill(spool: Spool, words: Float64Array, count: number, text?: string, bytes?: Uint8Array): void
  release(spool: Spool): void
  /** The size of the encoded message. */
  measure(type: MessageType, tape: Packed<Spool>): number
  encode(type: MessageType, tape: Packed<Spool>, gzipLevel?: number): Uint8Array
  encodeAsync(type: MessageType, tape: Packed<Spool>, gzipLevel?: number, meter?: Meter): Promise<Uint8Array>
  decode(type: MessageType, bytes: Uint8Array, settings: DecodeSettings): object
  decodeAsync(type: MessageType, bytes: Uint8Array, settings: DecodeSettings): Promise<object>
}
