// The parts of the main entry that are not generated.

import type { Bytes, EncodeContext } from './common.js'

/** Which codec is in use. It is `'js'` when no binary loaded. */
export declare const backend: 'native' | 'js'

/** Why no binary loaded, if one was tried. */
export declare const loadError: Error | undefined

/** Pass it to `new StringTable()` for a table without the empty string at index 0. */
export declare const emptyTableToken: unique symbol

export declare class StringTable {
  /** What gets written. It may be edited. */
  strings: string[]
  constructor(token?: typeof emptyTableToken)
  /** The index of `value`, which is added if it is new. A number is returned as it is. */
  dedup(value: string): number
  /** The size in bytes as a pprof profile's table. */
  get encodedLength(): number
  encode<T = never>(): Bytes | T
  encode(buffer?: Uint8Array): Uint8Array
  _measure(field?: number): number
  _encodeToBuffer(buffer: Uint8Array, offset?: number, field?: number): number
  _decodeString(buffer: Uint8Array): void
  static _encodeString(string: string): Uint8Array
  static _encodeStringFromUtf8(stringBuffer: Uint8Array): Uint8Array
}

export declare abstract class Message {
  /** The encoded size in bytes. It costs as much as `encode()`. */
  get length(): number
  /** Encodes into a new array, or fills the start of `buffer` and returns that. */
  encode<T = never>(): Bytes | T
  encode(buffer?: Uint8Array): Uint8Array
  _measure(context?: EncodeContext): number
  _encodeToBuffer(buffer: Uint8Array, offset?: number, context?: EncodeContext): number
}
