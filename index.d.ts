// Generated from the declarations in Rust by `npm run generate`. Do not edit.

import type { BinaryInput, Bytes, DecodeOptions, EncodeContext, GzipOptions, Numeric } from './js/types/common.js'
import { Message, StringTable, emptyTableToken } from './js/types/codec.js'

export { StringTable, emptyTableToken }
export type { BinaryInput, DecodeOptions, GzipOptions, Numeric }
export type { ErrorCode, ProfileError } from './js/types/common.js'

export type ValueTypeInput = {
  /** A string index. */
  type?: Numeric | undefined
  /** A string index. */
  unit?: Numeric | undefined
}

/** What a value measures, such as `cpu` in `nanoseconds`. */
export declare class ValueType extends Message {
  /** A string index. */
  type: Numeric
  /** A string index. */
  unit: Numeric
  constructor(data?: ValueTypeInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: ValueTypeInput): ValueType
  static decode(buffer: BinaryInput, options?: DecodeOptions): ValueType
  static decode(buffer: BinaryInput, start?: number, end?: number): ValueType
  /** Reads the value of one field into `data`. */
  static decodeValue(data: ValueTypeInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
}

export type LabelInput = {
  /** A string index. */
  key?: Numeric | undefined
  /** A string index. Set this or `num`. */
  str?: Numeric | undefined
  num?: Numeric | undefined
  /** A string index: the unit of `num`. */
  numUnit?: Numeric | undefined
}

/** A key with a string or a number, attached to a sample. */
export declare class Label extends Message {
  /** A string index. */
  key: Numeric
  /** A string index. Set this or `num`. */
  str: Numeric
  num: Numeric
  /** A string index: the unit of `num`. */
  numUnit: Numeric
  constructor(data?: LabelInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: LabelInput): Label
  static decode(buffer: BinaryInput, options?: DecodeOptions): Label
  static decode(buffer: BinaryInput, start?: number, end?: number): Label
  /** Reads the value of one field into `data`. */
  static decodeValue(data: LabelInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
}

export type SampleInput = {
  /** Leaf first. */
  locationId?: Array<Numeric> | undefined
  /** One value per sample type. */
  value?: Array<Numeric> | undefined
  label?: Array<LabelInput> | undefined
}

/** One stack and what was measured on it. */
export declare class Sample extends Message {
  /** Leaf first. */
  locationId: Array<Numeric>
  /** One value per sample type. */
  value: Array<Numeric>
  label: Array<Label>
  constructor(data?: SampleInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: SampleInput): Sample
  static decode(buffer: BinaryInput, options?: DecodeOptions): Sample
  static decode(buffer: BinaryInput, start?: number, end?: number): Sample
  /** Reads the value of one field into `data`. */
  static decodeValue(data: SampleInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
}

export type MappingInput = {
  /** Unique and not zero. */
  id?: Numeric | undefined
  memoryStart?: Numeric | undefined
  memoryLimit?: Numeric | undefined
  fileOffset?: Numeric | undefined
  /** A string index. */
  filename?: Numeric | undefined
  /** A string index. */
  buildId?: Numeric | undefined
  hasFunctions?: boolean | undefined
  hasFilenames?: boolean | undefined
  hasLineNumbers?: boolean | undefined
  hasInlineFrames?: boolean | undefined
}

/** A binary, and where it was loaded. */
export declare class Mapping extends Message {
  /** Unique and not zero. */
  id: Numeric
  memoryStart: Numeric
  memoryLimit: Numeric
  fileOffset: Numeric
  /** A string index. */
  filename: Numeric
  /** A string index. */
  buildId: Numeric
  hasFunctions: boolean
  hasFilenames: boolean
  hasLineNumbers: boolean
  hasInlineFrames: boolean
  constructor(data?: MappingInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: MappingInput): Mapping
  static decode(buffer: BinaryInput, options?: DecodeOptions): Mapping
  static decode(buffer: BinaryInput, start?: number, end?: number): Mapping
  /** Reads the value of one field into `data`. */
  static decodeValue(data: MappingInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
}

export type LineInput = {
  functionId?: Numeric | undefined
  /** From 1; 0 if unknown. */
  line?: Numeric | undefined
  /** From 1; 0 if unknown. */
  column?: Numeric | undefined
}

/** A position in a function's source. */
export declare class Line extends Message {
  functionId: Numeric
  /** From 1; 0 if unknown. */
  line: Numeric
  /** From 1; 0 if unknown. */
  column: Numeric
  constructor(data?: LineInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: LineInput): Line
  static decode(buffer: BinaryInput, options?: DecodeOptions): Line
  static decode(buffer: BinaryInput, start?: number, end?: number): Line
  /** Reads the value of one field into `data`. */
  static decodeValue(data: LineInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
}

export type LocationInput = {
  /** Unique and not zero. */
  id?: Numeric | undefined
  /** 0 if there is no mapping. */
  mappingId?: Numeric | undefined
  address?: Numeric | undefined
  /** The innermost inlined function first. */
  line?: Array<LineInput> | undefined
  /** Whether the linker merged several functions at this address. */
  isFolded?: boolean | undefined
}

/** One entry of a stack. */
export declare class Location extends Message {
  /** Unique and not zero. */
  id: Numeric
  /** 0 if there is no mapping. */
  mappingId: Numeric
  address: Numeric
  /** The innermost inlined function first. */
  line: Array<Line>
  /** Whether the linker merged several functions at this address. */
  isFolded: boolean
  constructor(data?: LocationInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: LocationInput): Location
  static decode(buffer: BinaryInput, options?: DecodeOptions): Location
  static decode(buffer: BinaryInput, start?: number, end?: number): Location
  /** Reads the value of one field into `data`. */
  static decodeValue(data: LocationInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
}

export type FunctionInput = {
  /** Unique and not zero. */
  id?: Numeric | undefined
  /** A string index. */
  name?: Numeric | undefined
  /** A string index: the name as the linker knows it. */
  systemName?: Numeric | undefined
  /** A string index. */
  filename?: Numeric | undefined
  startLine?: Numeric | undefined
}

/** A function in the source. */
export declare class Function extends Message {
  /** Unique and not zero. */
  id: Numeric
  /** A string index. */
  name: Numeric
  /** A string index: the name as the linker knows it. */
  systemName: Numeric
  /** A string index. */
  filename: Numeric
  startLine: Numeric
  constructor(data?: FunctionInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: FunctionInput): Function
  static decode(buffer: BinaryInput, options?: DecodeOptions): Function
  static decode(buffer: BinaryInput, start?: number, end?: number): Function
  /** Reads the value of one field into `data`. */
  static decodeValue(data: FunctionInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
}

export type ProfileInput = {
  sampleType?: Array<ValueTypeInput> | undefined
  sample?: Array<SampleInput> | undefined
  mapping?: Array<MappingInput> | undefined
  location?: Array<LocationInput> | undefined
  function?: Array<FunctionInput> | undefined
  /** Entry 0 is the empty string. */
  stringTable?: StringTable | undefined
  /** A string index: a pattern of functions that viewers hide, with their callees. */
  dropFrames?: Numeric | undefined
  /** A string index: a pattern of functions that `dropFrames` spares. */
  keepFrames?: Numeric | undefined
  /** Since the Unix epoch. */
  timeNanos?: Numeric | undefined
  durationNanos?: Numeric | undefined
  periodType?: ValueTypeInput | undefined
  /** The distance between samples, in `periodType`. */
  period?: Numeric | undefined
  /** String indexes. */
  comment?: Array<Numeric> | undefined
  /** A string index: the sample type to show first. Without it, the last. */
  defaultSampleType?: Numeric | undefined
  /** A string index. */
  docUrl?: Numeric | undefined
}

/** A whole profile. */
export declare class Profile extends Message {
  sampleType: Array<ValueType>
  sample: Array<Sample>
  mapping: Array<Mapping>
  location: Array<Location>
  function: Array<Function>
  /** Entry 0 is the empty string. */
  stringTable: StringTable
  /** A string index: a pattern of functions that viewers hide, with their callees. */
  dropFrames: Numeric
  /** A string index: a pattern of functions that `dropFrames` spares. */
  keepFrames: Numeric
  /** Since the Unix epoch. */
  timeNanos: Numeric
  durationNanos: Numeric
  periodType?: ValueType | undefined
  /** The distance between samples, in `periodType`. */
  period: Numeric
  /** String indexes. */
  comment: Array<Numeric>
  /** A string index: the sample type to show first. Without it, the last. */
  defaultSampleType: Numeric
  /** A string index. */
  docUrl: Numeric
  constructor(data?: ProfileInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: ProfileInput): Profile
  /** Decodes plain, gzip, zstd or LZ4 bytes. */
  static decode(buffer: BinaryInput, options?: DecodeOptions): Profile
  static decode(buffer: BinaryInput, start?: number, end?: number): Profile
  /** Unpacks and parses on the thread pool. */
  static decodeAsync(buffer: BinaryInput, options?: DecodeOptions): Promise<Profile>
  static decodeAsync(buffer: BinaryInput, start?: number, end?: number): Promise<Profile>
  /** Reads the value of one field into `data`. */
  static decodeValue(data: ProfileInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
  /** Encodes on the thread pool. The bytes are those of the moment of the call. */
  encodeAsync<T = never>(): Promise<Bytes | T>
  encodeAsync(buffer?: Uint8Array): Promise<Uint8Array>
  /** Encodes and compresses. */
  encodeGzip(options?: GzipOptions): Bytes
  /** Encodes and compresses on the thread pool. */
  encodeGzipAsync(options?: GzipOptions): Promise<Bytes>
  _encodeToBufferAsync(buffer: Uint8Array, offset?: number, context?: EncodeContext): Promise<number>
  _encodeSampleTypesToBuffer(buffer: Uint8Array, offset?: number, context?: EncodeContext): number
  _encodeSamplesToBuffer(buffer: Uint8Array, offset?: number, context?: EncodeContext): number
  _encodeMappingsToBuffer(buffer: Uint8Array, offset?: number, context?: EncodeContext): number
  _encodeLocationsToBuffer(buffer: Uint8Array, offset?: number, context?: EncodeContext): number
  _encodeFunctionsToBuffer(buffer: Uint8Array, offset?: number, context?: EncodeContext): number
  _encodeBasicValuesToBuffer(buffer: Uint8Array, offset?: number, context?: EncodeContext): number
}

export { backend, loadError } from './js/types/codec.js'
export * from './js/types/builder.js'
export type { EncodeMessage } from './js/types/common.js'
