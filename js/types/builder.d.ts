// The main entry's `ProfileBuilder`, and what its methods take.

import type { Profile } from '../../index.js'
import type { Bytes, DecodeOptions, GzipOptions, Numeric } from './common.js'

export interface ProfileBuilderOptions {
  /** What each value of a sample measures, such as `{ type: 'wall', unit: 'nanoseconds' }`. At least one. */
  sampleTypes: ReadonlyArray<{ type: string; unit: string }>
  /** The sample type that viewers show first. The last by default. */
  defaultSampleType?: string | undefined
  /** What `period` measures, such as `{ type: 'wall', unit: 'nanoseconds' }`. */
  periodType?: { type: string; unit: string } | undefined
  /** The sampling interval, in the unit of `periodType`. */
  period?: Numeric | undefined
  /** When the profile began, in nanoseconds since 1970. */
  timeNanos?: Numeric | undefined
  durationNanos?: Numeric | undefined
  comments?: readonly string[] | undefined
  /** Adds up samples whose stacks and labels are equal. False by default. */
  aggregate?: boolean | undefined
}

/** A position in a function. Lines and columns count from 1, and 0 means unknown. */
export interface Frame {
  name: string
  file?: string | undefined
  line?: number | undefined
  column?: number | undefined
  /** The line on which the function starts. It tells apart functions that have the same name and file. */
  startLine?: number | undefined
}

/** A label's value: a string, an integer, or an integer with its unit. */
export type LabelValue = string | Numeric | { value: Numeric; unit: string }

/**
 * A sample's labels, by key. An array gives a key several values. A key whose value is `undefined` or `null` is left
 * out.
 */
export type Labels = { readonly [key: string]: LabelValue | readonly LabelValue[] | null | undefined }

/** Builds a valid profile from names and numbers, and keeps its samples outside the JavaScript heap. */
export declare class ProfileBuilder {
  constructor(options: ProfileBuilderOptions)
  /** When the profile began, in nanoseconds since 1970. Reading it always gives a bigint. */
  timeNanos: Numeric
  /** How long the profile lasted. Reading it always gives a bigint. */
  durationNanos: Numeric
  /** Returns the id of a frame. Equal frames get the same id, which is valid until `reset()`. */
  addFrame(frame: Frame): number
  /**
   * Returns the id of the stack that has `frame` as its leaf. Equal stacks get the same id, which is valid until
   * `reset()`.
   * @param frame A frame id, or a frame to add.
   * @param parentStack The stack id of the frame's callers. Leave it out for an outermost frame.
   */
  addStack(frame: number | Frame, parentStack?: number): number
  /**
   * Adds a sample. If an argument is wrong, it throws and adds nothing.
   * @param stack A stack id, or frame ids with the leaf first.
   * @param values One integer per sample type.
   */
  addSample(stack: number | ArrayLike<number>, values: ArrayLike<Numeric>, labels?: Labels): void
  /** Encodes the profile as pprof. The samples stay in the builder. */
  encode<T = never>(): Bytes | T
  encode(buffer?: Uint8Array): Uint8Array
  /** Encodes on the thread pool. You may change, reset or close the builder without waiting for the result. */
  encodeAsync<T = never>(): Promise<Bytes | T>
  encodeAsync(buffer?: Uint8Array): Promise<Uint8Array>
  encodeGzip(options?: GzipOptions): Bytes
  encodeGzipAsync(options?: GzipOptions): Promise<Bytes>
  toProfile(options?: Pick<DecodeOptions, 'integers'>): Profile
  /** Forgets the samples, frames, stacks and times, and keeps the other options. Earlier ids are then refused. */
  reset(): void
  /** Frees the memory at once. */
  close(): void
  [Symbol.dispose](): void
}
