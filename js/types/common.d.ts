// Types that every entry shares.

export type Numeric = number | bigint

/** The bytes that this package takes: a `Uint8Array`, a `Buffer`, a `DataView` or a whole `ArrayBuffer`. */
export type BinaryInput = ArrayBufferView | ArrayBufferLike

/**
 * The bytes that this package returns: a `Uint8Array` whose memory is not shared. From TypeScript 5.9, `fetch` asks
 * for such an array. The type is spelled this way so that older versions of TypeScript compile it too.
 *
 * Some methods return `Bytes | T`. They are generic only so that a subclass may still return a plain `Uint8Array`.
 */
export type Bytes = ReturnType<Uint8Array['slice']>

/** pprof-format's record of measured lengths. This package accepts it and ignores it. */
export type EncodeContext = { lengths: number[]; cursor: number }

export interface DecodeOptions {
  /**
   * How 64-bit integers are returned.
   * - `'compat'` (the default): a bigint when negative or at least 2^28, as in pprof-format.
   * - `'safe'`: a number whenever that is exact.
   * - `'bigint'`: always a bigint.
   */
  integers?: 'compat' | 'safe' | 'bigint' | undefined
  /** The most bytes that the input may unpack to. 1 GiB by default. */
  maxBytes?: number | undefined
}

export interface GzipOptions {
  /** The compression level, from 0 (none) to 9 (smallest output). 4 by default. */
  level?: number | undefined
}

/** A message on the diagnostics channel `pprof-format-native:encode`. */
export interface EncodeMessage {
  backend: 'native' | 'js'
  /** The number of samples. For a builder, the number added in this period, before `aggregate` adds any up. */
  samples: number
  /** The size of the result, after compression if there was any. */
  bytes: number
  /** All the time that the encode took on the event loop. */
  mainThreadMs: number
  /** The longest unbroken stretch of `mainThreadMs`. */
  longestBlockMs: number
  /** Which of dd-trace's profiles this is, under the hook: `'wall'`, `'space'` or `'events'`. */
  profileType?: string
  /** Under the hook, how long `@datadog/pprof` took to stop its profiler and return this profile. */
  stopMs?: number
}

export type ErrorCode =
  | 'ERR_PPROF_TRUNCATED'
  | 'ERR_PPROF_MALFORMED'
  | 'ERR_PPROF_WRONG_FORMAT'
  | 'ERR_PPROF_COMPRESSION'
  | 'ERR_PPROF_INVALID_PROFILE'
  | 'ERR_PPROF_TOO_LARGE'
  | 'ERR_PPROF_TOO_DEEP'
  | 'ERR_PPROF_INVALID_ARGUMENT'
  | 'ERR_PPROF_OUT_OF_RANGE'
  | 'ERR_PPROF_BUFFER_TOO_SMALL'
  | 'ERR_PPROF_NOT_FOUND'
  | 'ERR_PPROF_INCOMPATIBLE'
  | 'ERR_PPROF_OVERFLOW'
  | 'ERR_PPROF_CLOSED'
  | 'ERR_PPROF_IO'
  | 'ERR_PPROF_OUT_OF_MEMORY'
  | 'ERR_PPROF_NATIVE_REQUIRED'
  | 'ERR_PPROF_INTERNAL'

/** What this package throws: an `Error`, `TypeError` or `RangeError` with these properties. */
export interface ProfileError extends Error {
  code: ErrorCode
  /** The field or argument at fault, such as `Profile.sample[12].label[0]`. */
  path?: string
  /** The position of the byte at fault. For compressed input that unpacks, it is a position in the unpacked bytes. */
  offset?: number
  cause?: unknown
}

declare global {
  // So that `[Symbol.dispose]` compiles whatever the program's `lib` setting is.
  interface SymbolConstructor {
    readonly dispose: unique symbol
  }
}
