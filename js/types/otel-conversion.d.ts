import type { Profile as PprofProfile } from '../../index.js'
import type { Path, Source } from '../reader/types.js'
import type { ExportProfilesServiceRequest, ProfilesDataInput } from '../otel/types.js'
import type { BinaryInput, Bytes, DecodeOptions } from './common.js'

/** Anything that the reader opens, in any format. */
export type PprofSource = Source

/** A whole number becomes an integer attribute, and any other number a double. */
export type AttributeValue = string | number | bigint | boolean | Uint8Array | readonly AttributeValue[] | Attributes

/** A key whose value is `undefined` is left out. */
export interface Attributes {
  readonly [key: string]: AttributeValue | undefined
}

export interface ToPprofOptions extends DecodeOptions {
  /** Gives the result dd-trace's labels for sample times and spans, and its end as its time. False by default. */
  datadog?: boolean | undefined
  /** The most memory that each parsed input, and the result, may take. 1 GiB by default. */
  maxMemory?: number | undefined
}

export interface FromPprofOptions extends ToPprofOptions {
  /**
   * Takes the profile's time for its end, as `@datadog/pprof` writes it. Only a profile without dd-trace's labels
   * needs this. False by default.
   */
  datadog?: boolean | undefined
  /** Such as `{ 'service.name': 'checkout' }`. */
  resourceAttributes?: Attributes | undefined
  scope?: { name?: string | undefined; version?: string | undefined; attributes?: Attributes | undefined } | undefined
  /** When each profile began, in place of its own time. The times of its samples move with it. */
  timeNanos?: bigint | number | undefined
}

export interface FromPprofToBytesOptions extends Omit<FromPprofOptions, 'integers'> {
  /** `'json'` gives OTLP/JSON in UTF-8. `'protobuf'` by default. */
  encoding?: 'protobuf' | 'json' | undefined
}

type Sources = PprofSource | readonly PprofSource[]

/** One request, with one dictionary, for one or several profiles. */
export declare function fromPprof(source: Sources, options?: FromPprofOptions): ExportProfilesServiceRequest
export declare function fromPprofAsync(
  source: Sources,
  options?: FromPprofOptions,
): Promise<ExportProfilesServiceRequest>

/** The encoded request, without making its JavaScript objects. */
export declare function fromPprofToBytes(source: Sources, options?: FromPprofToBytesOptions): Bytes
export declare function fromPprofToBytesAsync(source: Sources, options?: FromPprofToBytesOptions): Promise<Bytes>

/** The profiles in a request. Each profile that went into `fromPprof` comes back as one. */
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
