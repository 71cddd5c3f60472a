// The hand-written parts of the main entry's codec: the back end, the string table and the messages' base class.

import type { Bytes, EncodeContext } from './common.js'

/** Which codec is in use. It is `'js'` when no binary loaded. */
export declare const backend: 'native' | 'js'

/** Why no binary loaded, if one was tried. */
export declare const loadError: Error | undefined

/** Pass it to `new StringTable()` for a table without the empty string at index 0. */
export declare const emptyTableToken: unique symbol

/** A profile's strings. Messages refer to them by index. */
export declare class StringTable {
  /** The table's entries. You may edit them, and encoding writes the edited text. */
  strings: string[]
  constructor(token?: typeof emptyTableToken)
  /** Returns the index of `value`, and adds the value if it is new. Given a number, it returns that number. */
  dedup(value: string): number
  /** The number of bytes that the table takes in an encoded pprof profile. */
  get encodedLength(): number
  encode<T = never>(): Bytes | T
  encode(buffer?: Uint8Array): Uint8Array
  _measure(field?: number): number
  _encodeToBuffer(buffer: Uint8Array, offset?: number, field?: number): number
  _decodeString(buffer: Uint8Array): void
  static _encodeString(string: string): Uint8Array
  static _encodeStringFromUtf8(stringBuffer: Uint8Array): Uint8Array
}

/** The members that every message class has. */
export declare abstract class Message {
  /** The encoded size in bytes. Reading it costs as much as `encode()`. */
  get length(): number
  /** Encodes into a new array. Given a `buffer`, it writes at the start and returns the whole buffer. */
  encode<T = never>(): Bytes | T
  encode(buffer?: Uint8Array): Uint8Array
  _measure(context?: EncodeContext): number
  _encodeToBuffer(buffer: Uint8Array, offset?: number, context?: EncodeContext): number
}
