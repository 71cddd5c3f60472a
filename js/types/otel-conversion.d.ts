import type { Profile as PprofProfile } from '../../index.js'
import type { Path } from '../reader/types.js'
import type { ExportProfilesServiceRequest, ProfilesDataInput } from '../otel/types.js'
import type { BinaryInput, Bytes, DecodeOptions } from './common.js'

/** A path or `file:` URL, pprof bytes, compressed or not, or a `Profile`, a reader or a builder. */
export type PprofSource = Path | BinaryInput | { encode(): Uint8Array }

/** A whole number becomes an integer attribute, and any other number a double. */
export type AttributeValue = string | number | bigint | boolean | Uint8Array | readonly AttributeValue[] | Attributes

/** A key whose value is `undefined` is left out. */
export interface Attributes {
  readonly [key: string]: AttributeValue | undefined
}

export interface ToPprofOptions extends DecodeOptions {
  /** Follows dd-trace's conventions for sample times, spans and the profile's time. False by default. */
  datadog?: boolean | undefined
  /** The most memory that each parsed input, and the result, may take. 1 GiB by default. */
  maxMemory?: number | undefined
}

export interface FromPprofOptions extends ToPprofOptions {
  /** Such as `{ 'service.name': 'checkout' }`. */
  resourceAttributes?: Attributes | undefined
  scope?: { name?: string | undefined, version?: string | undefined, attributes?: Attributes | undefined } | undefined
  /** Whether the labels `timestamp_ns`, `trace_id` and `span_id`, which `toPprof` writes, become fields again. False by default. */
  sampleFields?: boolean | undefined
  /** Whether timed samples that are otherwise equal become one sample of several values. True by default; receivers need false. */
  series?: boolean | undefined
  /** Replaces each profile's own time. */
  timeNanos?: bigint | number | undefined
}

export interface FromPprofToBytesOptions extends Omit<FromPprofOptions, 'integers'> {
  /** `'json'` gives OTLP/JSON in UTF-8. `'protobuf'` by default. */
  encoding?: 'protobuf' | 'json' | undefined
}

type Sources = PprofSource | readonly PprofSource[]

/** One request, with one dictionary, for one or several pprof profiles. */
export declare function fromPprof(source: Sources, options?: FromPprofOptions): ExportProfilesServiceRequest
export declare function fromPprofAsync(source: Sources, options?: FromPprofOptions): Promise<ExportProfilesServiceRequest>

/** The encoded request, without making its JavaScript objects. */
export declare function fromPprofToBytes(source: Sources, options?: FromPprofToBytesOptions): Bytes
export declare function fromPprofToBytesAsync(source: Sources, options?: FromPprofToBytesOptions): Promise<Bytes>

/** The profiles in a request. Each profile that went into `fromPprof` comes back as one. */
export declare function toPprof(request: ProfilesDataInput | BinaryInput | Path, options?: ToPprofOptions): PprofProfile[]
export declare function toPprofAsync(request: ProfilesDataInput | BinaryInput | Path, options?: ToPprofOptions): Promise<PprofProfile[]>

// Keeps the helper type above private.
export {}
