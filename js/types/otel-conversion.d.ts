// The functions of `pprof-format-native/otel` that convert profiles to OTLP, and OTLP to pprof.

import type { Profile as PprofProfile } from '../../index.js'
import type { Path, Source } from '../reader/types.js'
import type { ExportProfilesServiceRequest, ProfilesDataInput } from '../otel/types.js'
import type { BinaryInput, Bytes, DecodeOptions } from './common.js'

/** Anything that the reader opens, in any format. */
export type PprofSource = Source

/** An attribute's value. A whole number becomes an integer attribute, and any other number a double. */
export type AttributeValue = string | number | bigint | boolean | Uint8Array | readonly AttributeValue[] | Attributes

/** OTLP attributes, by key. A key whose value is `undefined` is left out. */
export interface Attributes {
  readonly [key: string]: AttributeValue | undefined
}

export interface ToPprofOptions extends DecodeOptions {
  /**
   * Writes each profile as dd-trace does: with dd-trace's labels for sample times and spans, and with the end of the
   * profile as its time. False by default.
   */
  datadog?: boolean | undefined
  /** The most memory that each parsed input, and the result, may take. 1 GiB by default. */
  maxMemory?: number | undefined
}

export interface FromPprofOptions extends ToPprofOptions {
  /**
   * Reads the profile's time as when it ended, which is how `@datadog/pprof` writes it. A profile with dd-trace's
   * labels is recognised without this option. False by default.
   */
  datadog?: boolean | undefined
  /** The attributes of the request's resource, such as `{ 'service.name': 'checkout' }`. */
  resourceAttributes?: Attributes | undefined
  /** The instrumentation scope that each profile is put in. */
  scope?: { name?: string | undefined; version?: string | undefined; attributes?: Attributes | undefined } | undefined
  /** When each profile began, in nanoseconds since 1970, in place of its own time. Its samples' times move with it. */
  timeNanos?: bigint | number | undefined
}

export interface FromPprofToBytesOptions extends Omit<FromPprofOptions, 'integers'> {
  /** `'json'` gives OTLP/JSON in UTF-8. `'protobuf'` by default. */
  encoding?: 'protobuf' | 'json' | undefined
}

type Sources = PprofSource | readonly PprofSource[]

/** Converts one or several profiles into one OTLP request, in which they share a dictionary. */
export declare function fromPprof(source: Sources, options?: FromPprofOptions): ExportProfilesServiceRequest
export declare function fromPprofAsync(
  source: Sources,
  options?: FromPprofOptions,
): Promise<ExportProfilesServiceRequest>

/** Like `fromPprof`, but returns the encoded request and makes no JavaScript objects for it. */
export declare function fromPprofToBytes(source: Sources, options?: FromPprofToBytesOptions): Bytes
export declare function fromPprofToBytesAsync(source: Sources, options?: FromPprofToBytesOptions): Promise<Bytes>

/** Converts an OTLP request to pprof. Each profile that went into `fromPprof` comes back as one `Profile`. */
export declare function toPprof(
  request: ProfilesDataInput | BinaryInput | Path,
  options?: ToPprofOptions,
): PprofProfile[]
export declare function toPprofAsync(
  request: ProfilesDataInput | BinaryInput | Path,
  options?: ToPprofOptions,
): Promise<PprofProfile[]>

// Keeps the helper type above private.
export {}
