// `pprof-format-native/maple`: the profile files of the Maple runtime (OpenArkCompiler).

import type { Profile } from '../../index.js'
import type { Path } from '../reader/types.js'
import type { BinaryInput, Bytes, DecodeOptions, Numeric } from '../types/common.js'

/** A method, in JVM descriptors: `Lcom/example/Main;`, `run`, `(I)V`. */
export interface MapleMethod {
  class: string
  method: string
  signature: string
}

export interface MapleFunction extends MapleMethod {
  callTimes: number
  /** 0 boot hot, 1 both hot, 2 run hot, 3 startup only, 4 used once, 5 executed, 6 unused. */
  layout: number
}

export interface MapleBlockInfo extends MapleMethod {
  /** Of the control-flow graph. Decoded as a bigint. */
  hash: Numeric
  /** Positions in the `irCounter` block of the same module. Both are included. */
  counterStart: number
  counterEnd: number
  /** A copy of that range, filled in by `decode`. If present, it must agree with the range. */
  counters?: number[]
}

/** One module's items. */
export interface MapleBlock<Item> {
  module: string
  items: Item[]
}

/** `type` is the number in the file. `decode` fills it in, and `name` is enough for writing. */
export type MapleSection =
  | { name: 'function'; type?: 0; blocks: Array<MapleBlock<MapleFunction>> }
  | { name: 'classMeta'; type?: 1; blocks: Array<MapleBlock<string>> }
  | { name: 'fieldMeta'; type?: 2; blocks: Array<MapleBlock<string>> }
  | { name: 'methodMeta'; type?: 3; blocks: Array<MapleBlock<string>> }
  | { name: 'reflectionStr'; type?: 4; blocks: Array<MapleBlock<{ string: string; layout: number }>> }
  | { name: 'literal'; type?: 5; lines: string[] }
  | { name: 'bbInfo'; type?: 6; blocks: Array<MapleBlock<MapleBlockInfo>> }
  | { name: 'bbText'; type?: 6; items: Array<{ name: string; count: Numeric }> }
  | { name: 'irCounter'; type?: 7; blocks: Array<MapleBlock<number>> }
  | { name: 'methodSig'; type?: 9; blocks: Array<MapleBlock<{ method: string; signature: string }>> }
  | { name: 'fileDesc'; type?: 255; packageName: string }
  | MapleUnknownSection

export interface MapleUnknownSection {
  name: 'unknown'
  type: number
  blockCount?: number
  bytes: Uint8Array
}

export interface MapleData {
  /** `[0, 0, 1]` by default. */
  version?: [number, number, number] | undefined
  /** 0 by default. Nothing computes or checks it. */
  checksum?: number | undefined
  /** 0 for the system server, 1 for an app. By default 1 if there is a `fileDesc` section. */
  fileType?: number | undefined
  /** 0 by default. Nothing relies on it. */
  headerSize?: number | undefined
  /** The start of the string table. Writing appends whatever else the sections use. */
  strings?: string[] | undefined
  sections?: MapleSection[] | undefined
}

export interface MapleDecodeOptions extends Pick<DecodeOptions, 'maxBytes'> {
  /** Keeps the blocks whose module's name is part of this, as `core-all` is of `libmaplecore-all.so`. */
  module?: string | undefined
}

export type ToPprofOptions = Pick<DecodeOptions, 'integers'>

export interface HotnessOptions {
  /** The fewest calls that make a function hot. */
  threshold?: number | undefined
  /** Or the share of functions that are hot, in millionths. 500,000 by default. */
  rate?: number | undefined
}

/** Answers from the sections as they were when it was made. */
export interface Hotness {
  readonly threshold: number
  /** True for every class when the list is empty, as are the next two. */
  isClassHot(className: string): boolean
  areFieldsHot(className: string): boolean
  areMethodsHot(className: string): boolean
  isReflectionStringHot(text: string): boolean
  isLiteralHot(symbol: string): boolean
  isSignatureHot(method: string, signature: string): boolean
  isFunctionHot(className: string, method: string, signature: string): boolean
}

export class MapleProfile implements Required<MapleData> {
  /** The data is kept by reference, and checked when it is written. */
  constructor(data?: MapleData)
  /** The bytes may be compressed. */
  static decode(source: BinaryInput | Path, options?: MapleDecodeOptions): MapleProfile
  static decodeAsync(source: BinaryInput | Path, options?: MapleDecodeOptions): Promise<MapleProfile>

  version: [number, number, number]
  checksum: number
  fileType: number
  headerSize: number
  strings: string[]
  sections: MapleSection[]
  /** From the `fileDesc` section. */
  readonly packageName: string | undefined
  readonly unknownSections: MapleUnknownSection[]

  hotness(options?: HotnessOptions): Hotness
  encode(): Bytes
  encodeAsync(): Promise<Bytes>
  toPprof(options?: ToPprofOptions): Profile
  toPprofAsync(options?: ToPprofOptions): Promise<Profile>
  /** Uncompressed pprof, without making a `Profile`. */
  toPprofBytes(): Bytes
  toPprofBytesAsync(): Promise<Bytes>
}
