// Generated from the declarations in Rust by `npm run generate`. Do not edit.

import type { BinaryInput, Bytes, DecodeOptions, EncodeContext, GzipOptions, Numeric } from '../types/common.js'
import { Message, StringTable, emptyTableToken } from '../types/codec.js'

export { StringTable, emptyTableToken }
export type { BinaryInput, DecodeOptions, GzipOptions, Numeric }
export type { ErrorCode, ProfileError } from '../types/common.js'

export type AnyValueInput = {
  stringValue?: string | undefined
  boolValue?: boolean | undefined
  intValue?: Numeric | undefined
  doubleValue?: number | undefined
  arrayValue?: ArrayValueInput | undefined
  kvlistValue?: KeyValueListInput | undefined
  bytesValue?: Uint8Array | undefined
  stringValueStrindex?: number | undefined
}

/** An attribute's value. At most one field is set. */
export declare class AnyValue extends Message {
  stringValue?: string | undefined
  boolValue?: boolean | undefined
  intValue?: Numeric | undefined
  doubleValue?: number | undefined
  arrayValue?: ArrayValue | undefined
  kvlistValue?: KeyValueList | undefined
  bytesValue?: Uint8Array | undefined
  stringValueStrindex?: number | undefined
  constructor(data?: AnyValueInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: AnyValueInput): AnyValue
  static decode(buffer: BinaryInput, options?: DecodeOptions): AnyValue
  static decode(buffer: BinaryInput, start?: number, end?: number): AnyValue
  /** Reads the value of one field into `data`. */
  static decodeValue(data: AnyValueInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
  /** Reads the fields that are present into a plain object. */
  static decodeInput(buffer: BinaryInput, start?: number, end?: number, into?: AnyValueInput): AnyValueInput
}

export type ArrayValueInput = {
  values?: Array<AnyValueInput> | undefined
}

/** A list as an attribute's value. */
export declare class ArrayValue extends Message {
  values: Array<AnyValue>
  constructor(data?: ArrayValueInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: ArrayValueInput): ArrayValue
  static decode(buffer: BinaryInput, options?: DecodeOptions): ArrayValue
  static decode(buffer: BinaryInput, start?: number, end?: number): ArrayValue
  /** Reads the value of one field into `data`. */
  static decodeValue(data: ArrayValueInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
  /** Reads the fields that are present into a plain object. */
  static decodeInput(buffer: BinaryInput, start?: number, end?: number, into?: ArrayValueInput): ArrayValueInput
}

export type KeyValueListInput = {
  values?: Array<KeyValueInput> | undefined
}

/** A map as an attribute's value. */
export declare class KeyValueList extends Message {
  values: Array<KeyValue>
  constructor(data?: KeyValueListInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: KeyValueListInput): KeyValueList
  static decode(buffer: BinaryInput, options?: DecodeOptions): KeyValueList
  static decode(buffer: BinaryInput, start?: number, end?: number): KeyValueList
  /** Reads the value of one field into `data`. */
  static decodeValue(data: KeyValueListInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
  /** Reads the fields that are present into a plain object. */
  static decodeInput(buffer: BinaryInput, start?: number, end?: number, into?: KeyValueListInput): KeyValueListInput
}

export type KeyValueInput = {
  /** Set this or `keyStrindex`. */
  key?: string | undefined
  value?: AnyValueInput | undefined
  keyStrindex?: number | undefined
}

/** An attribute of a resource or a scope. */
export declare class KeyValue extends Message {
  /** Set this or `keyStrindex`. */
  key: string
  value?: AnyValue | undefined
  keyStrindex: number
  constructor(data?: KeyValueInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: KeyValueInput): KeyValue
  static decode(buffer: BinaryInput, options?: DecodeOptions): KeyValue
  static decode(buffer: BinaryInput, start?: number, end?: number): KeyValue
  /** Reads the value of one field into `data`. */
  static decodeValue(data: KeyValueInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
  /** Reads the fields that are present into a plain object. */
  static decodeInput(buffer: BinaryInput, start?: number, end?: number, into?: KeyValueInput): KeyValueInput
}

export type InstrumentationScopeInput = {
  name?: string | undefined
  version?: string | undefined
  attributes?: Array<KeyValueInput> | undefined
  droppedAttributesCount?: number | undefined
}

/** The library that recorded the profiles. */
export declare class InstrumentationScope extends Message {
  name: string
  version: string
  attributes: Array<KeyValue>
  droppedAttributesCount: number
  constructor(data?: InstrumentationScopeInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: InstrumentationScopeInput): InstrumentationScope
  static decode(buffer: BinaryInput, options?: DecodeOptions): InstrumentationScope
  static decode(buffer: BinaryInput, start?: number, end?: number): InstrumentationScope
  /** Reads the value of one field into `data`. */
  static decodeValue(data: InstrumentationScopeInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
  /** Reads the fields that are present into a plain object. */
  static decodeInput(buffer: BinaryInput, start?: number, end?: number, into?: InstrumentationScopeInput): InstrumentationScopeInput
}

export type EntityRefInput = {
  schemaUrl?: string | undefined
  type?: string | undefined
  idKeys?: Array<string> | undefined
  descriptionKeys?: Array<string> | undefined
}

/** Names the attributes of a resource that describe one entity. */
export declare class EntityRef extends Message {
  schemaUrl: string
  type: string
  idKeys: Array<string>
  descriptionKeys: Array<string>
  constructor(data?: EntityRefInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: EntityRefInput): EntityRef
  static decode(buffer: BinaryInput, options?: DecodeOptions): EntityRef
  static decode(buffer: BinaryInput, start?: number, end?: number): EntityRef
  /** Reads the value of one field into `data`. */
  static decodeValue(data: EntityRefInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
  /** Reads the fields that are present into a plain object. */
  static decodeInput(buffer: BinaryInput, start?: number, end?: number, into?: EntityRefInput): EntityRefInput
}

export type ResourceInput = {
  attributes?: Array<KeyValueInput> | undefined
  droppedAttributesCount?: number | undefined
  entityRefs?: Array<EntityRefInput> | undefined
}

/** What was profiled, such as a service. */
export declare class Resource extends Message {
  attributes: Array<KeyValue>
  droppedAttributesCount: number
  entityRefs: Array<EntityRef>
  constructor(data?: ResourceInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: ResourceInput): Resource
  static decode(buffer: BinaryInput, options?: DecodeOptions): Resource
  static decode(buffer: BinaryInput, start?: number, end?: number): Resource
  /** Reads the value of one field into `data`. */
  static decodeValue(data: ResourceInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
  /** Reads the fields that are present into a plain object. */
  static decodeInput(buffer: BinaryInput, start?: number, end?: number, into?: ResourceInput): ResourceInput
}

export type ProfilesDictionaryInput = {
  mappingTable?: Array<MappingInput> | undefined
  locationTable?: Array<LocationInput> | undefined
  functionTable?: Array<FunctionInput> | undefined
  linkTable?: Array<LinkInput> | undefined
  stringTable?: StringTable | undefined
  attributeTable?: Array<KeyValueAndUnitInput> | undefined
  stackTable?: Array<StackInput> | undefined
}

/** The tables that all profiles of a request share. Entry 0 of each is its zero value and means "none". */
export declare class ProfilesDictionary extends Message {
  mappingTable: Array<Mapping>
  locationTable: Array<Location>
  functionTable: Array<Function>
  linkTable: Array<Link>
  stringTable: StringTable
  attributeTable: Array<KeyValueAndUnit>
  stackTable: Array<Stack>
  constructor(data?: ProfilesDictionaryInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: ProfilesDictionaryInput): ProfilesDictionary
  static decode(buffer: BinaryInput, options?: DecodeOptions): ProfilesDictionary
  static decode(buffer: BinaryInput, start?: number, end?: number): ProfilesDictionary
  /** Reads the value of one field into `data`. */
  static decodeValue(data: ProfilesDictionaryInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
  /** Reads the fields that are present into a plain object. */
  static decodeInput(buffer: BinaryInput, start?: number, end?: number, into?: ProfilesDictionaryInput): ProfilesDictionaryInput
  _encodeToBufferAsync(buffer: Uint8Array, offset?: number, context?: EncodeContext): Promise<number>
}

export type ProfilesDataInput = {
  resourceProfiles?: Array<ResourceProfilesInput> | undefined
  dictionary?: ProfilesDictionaryInput | undefined
}

/** Profiles and their dictionary. */
export declare class ProfilesData extends Message {
  resourceProfiles: Array<ResourceProfiles>
  dictionary?: ProfilesDictionary | undefined
  constructor(data?: ProfilesDataInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: ProfilesDataInput): ProfilesData
  /** Decodes plain, gzip, zstd or LZ4 bytes. */
  static decode(buffer: BinaryInput, options?: DecodeOptions): ProfilesData
  static decode(buffer: BinaryInput, start?: number, end?: number): ProfilesData
  /** Unpacks and parses on the thread pool. */
  static decodeAsync(buffer: BinaryInput, options?: DecodeOptions): Promise<ProfilesData>
  static decodeAsync(buffer: BinaryInput, start?: number, end?: number): Promise<ProfilesData>
  /** Reads the value of one field into `data`. */
  static decodeValue(data: ProfilesDataInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
  /** Reads the fields that are present into a plain object. */
  static decodeInput(buffer: BinaryInput, start?: number, end?: number, into?: ProfilesDataInput): ProfilesDataInput
  /** Encodes on the thread pool. The bytes are those of the moment of the call. */
  encodeAsync<T = never>(): Promise<Bytes | T>
  encodeAsync(buffer?: Uint8Array): Promise<Uint8Array>
  /** Encodes and compresses. */
  encodeGzip(options?: GzipOptions): Bytes
  /** Encodes and compresses on the thread pool. */
  encodeGzipAsync(options?: GzipOptions): Promise<Bytes>
  _encodeToBufferAsync(buffer: Uint8Array, offset?: number, context?: EncodeContext): Promise<number>
}

export type ResourceProfilesInput = {
  resource?: ResourceInput | undefined
  scopeProfiles?: Array<ScopeProfilesInput> | undefined
  schemaUrl?: string | undefined
}

/** The profiles of one resource. */
export declare class ResourceProfiles extends Message {
  resource?: Resource | undefined
  scopeProfiles: Array<ScopeProfiles>
  schemaUrl: string
  constructor(data?: ResourceProfilesInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: ResourceProfilesInput): ResourceProfiles
  static decode(buffer: BinaryInput, options?: DecodeOptions): ResourceProfiles
  static decode(buffer: BinaryInput, start?: number, end?: number): ResourceProfiles
  /** Reads the value of one field into `data`. */
  static decodeValue(data: ResourceProfilesInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
  /** Reads the fields that are present into a plain object. */
  static decodeInput(buffer: BinaryInput, start?: number, end?: number, into?: ResourceProfilesInput): ResourceProfilesInput
}

export type ScopeProfilesInput = {
  scope?: InstrumentationScopeInput | undefined
  profiles?: Array<ProfileInput> | undefined
  schemaUrl?: string | undefined
}

/** The profiles that one library recorded. */
export declare class ScopeProfiles extends Message {
  scope?: InstrumentationScope | undefined
  profiles: Array<Profile>
  schemaUrl: string
  constructor(data?: ScopeProfilesInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: ScopeProfilesInput): ScopeProfiles
  static decode(buffer: BinaryInput, options?: DecodeOptions): ScopeProfiles
  static decode(buffer: BinaryInput, start?: number, end?: number): ScopeProfiles
  /** Reads the value of one field into `data`. */
  static decodeValue(data: ScopeProfilesInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
  /** Reads the fields that are present into a plain object. */
  static decodeInput(buffer: BinaryInput, start?: number, end?: number, into?: ScopeProfilesInput): ScopeProfilesInput
}

export type ProfileInput = {
  sampleType?: ValueTypeInput | undefined
  samples?: Array<SampleInput> | undefined
  /** When the profile starts. */
  timeUnixNano?: Numeric | undefined
  durationNano?: Numeric | undefined
  periodType?: ValueTypeInput | undefined
  /** The distance between samples, in `periodType`. */
  period?: Numeric | undefined
  /** 16 bytes, or empty. */
  profileId?: Uint8Array | undefined
  droppedAttributesCount?: number | undefined
  originalPayloadFormat?: string | undefined
  originalPayload?: Uint8Array | undefined
  attributeIndices?: Array<number> | undefined
}

/** The samples of one sample type. */
export declare class Profile extends Message {
  sampleType?: ValueType | undefined
  samples: Array<Sample>
  /** When the profile starts. */
  timeUnixNano: Numeric
  durationNano: Numeric
  periodType?: ValueType | undefined
  /** The distance between samples, in `periodType`. */
  period: Numeric
  /** 16 bytes, or empty. */
  profileId: Uint8Array
  droppedAttributesCount: number
  originalPayloadFormat: string
  originalPayload: Uint8Array
  attributeIndices: Array<number>
  constructor(data?: ProfileInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: ProfileInput): Profile
  static decode(buffer: BinaryInput, options?: DecodeOptions): Profile
  static decode(buffer: BinaryInput, start?: number, end?: number): Profile
  /** Reads the value of one field into `data`. */
  static decodeValue(data: ProfileInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
  /** Reads the fields that are present into a plain object. */
  static decodeInput(buffer: BinaryInput, start?: number, end?: number, into?: ProfileInput): ProfileInput
}

export type LinkInput = {
  /** 16 bytes. */
  traceId?: Uint8Array | undefined
  /** 8 bytes. */
  spanId?: Uint8Array | undefined
}

/** The span that a sample was taken in. */
export declare class Link extends Message {
  /** 16 bytes. */
  traceId: Uint8Array
  /** 8 bytes. */
  spanId: Uint8Array
  constructor(data?: LinkInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: LinkInput): Link
  static decode(buffer: BinaryInput, options?: DecodeOptions): Link
  static decode(buffer: BinaryInput, start?: number, end?: number): Link
  /** Reads the value of one field into `data`. */
  static decodeValue(data: LinkInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
  /** Reads the fields that are present into a plain object. */
  static decodeInput(buffer: BinaryInput, start?: number, end?: number, into?: LinkInput): LinkInput
}

export type ValueTypeInput = {
  typeStrindex?: number | undefined
  unitStrindex?: number | undefined
}

/** What a value measures, such as `cpu` in `nanoseconds`. */
export declare class ValueType extends Message {
  typeStrindex: number
  unitStrindex: number
  constructor(data?: ValueTypeInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: ValueTypeInput): ValueType
  static decode(buffer: BinaryInput, options?: DecodeOptions): ValueType
  static decode(buffer: BinaryInput, start?: number, end?: number): ValueType
  /** Reads the value of one field into `data`. */
  static decodeValue(data: ValueTypeInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
  /** Reads the fields that are present into a plain object. */
  static decodeInput(buffer: BinaryInput, start?: number, end?: number, into?: ValueTypeInput): ValueTypeInput
}

export type SampleInput = {
  stackIndex?: number | undefined
  attributeIndices?: Array<number> | undefined
  linkIndex?: number | undefined
  /** One per observation. Without them, each timestamp counts as 1. */
  values?: Array<Numeric> | undefined
  /** One per observation, or none. */
  timestampsUnixNano?: Array<Numeric> | undefined
}

/** What was observed on one stack, with one set of attributes and one link. */
export declare class Sample extends Message {
  stackIndex: number
  attributeIndices: Array<number>
  linkIndex: number
  /** One per observation. Without them, each timestamp counts as 1. */
  values: Array<Numeric>
  /** One per observation, or none. */
  timestampsUnixNano: Array<Numeric>
  constructor(data?: SampleInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: SampleInput): Sample
  static decode(buffer: BinaryInput, options?: DecodeOptions): Sample
  static decode(buffer: BinaryInput, start?: number, end?: number): Sample
  /** Reads the value of one field into `data`. */
  static decodeValue(data: SampleInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
  /** Reads the fields that are present into a plain object. */
  static decodeInput(buffer: BinaryInput, start?: number, end?: number, into?: SampleInput): SampleInput
}

export type MappingInput = {
  memoryStart?: Numeric | undefined
  memoryLimit?: Numeric | undefined
  fileOffset?: Numeric | undefined
  filenameStrindex?: number | undefined
  attributeIndices?: Array<number> | undefined
}

/** A binary, and where it was loaded. */
export declare class Mapping extends Message {
  memoryStart: Numeric
  memoryLimit: Numeric
  fileOffset: Numeric
  filenameStrindex: number
  attributeIndices: Array<number>
  constructor(data?: MappingInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: MappingInput): Mapping
  static decode(buffer: BinaryInput, options?: DecodeOptions): Mapping
  static decode(buffer: BinaryInput, start?: number, end?: number): Mapping
  /** Reads the value of one field into `data`. */
  static decodeValue(data: MappingInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
  /** Reads the fields that are present into a plain object. */
  static decodeInput(buffer: BinaryInput, start?: number, end?: number, into?: MappingInput): MappingInput
}

export type StackInput = {
  /** Leaf first. */
  locationIndices?: Array<number> | undefined
}

/** A call stack. */
export declare class Stack extends Message {
  /** Leaf first. */
  locationIndices: Array<number>
  constructor(data?: StackInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: StackInput): Stack
  static decode(buffer: BinaryInput, options?: DecodeOptions): Stack
  static decode(buffer: BinaryInput, start?: number, end?: number): Stack
  /** Reads the value of one field into `data`. */
  static decodeValue(data: StackInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
  /** Reads the fields that are present into a plain object. */
  static decodeInput(buffer: BinaryInput, start?: number, end?: number, into?: StackInput): StackInput
}

export type LocationInput = {
  mappingIndex?: number | undefined
  address?: Numeric | undefined
  /** The innermost inlined function first. */
  lines?: Array<LineInput> | undefined
  attributeIndices?: Array<number> | undefined
}

/** One entry of a stack. */
export declare class Location extends Message {
  mappingIndex: number
  address: Numeric
  /** The innermost inlined function first. */
  lines: Array<Line>
  attributeIndices: Array<number>
  constructor(data?: LocationInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: LocationInput): Location
  static decode(buffer: BinaryInput, options?: DecodeOptions): Location
  static decode(buffer: BinaryInput, start?: number, end?: number): Location
  /** Reads the value of one field into `data`. */
  static decodeValue(data: LocationInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
  /** Reads the fields that are present into a plain object. */
  static decodeInput(buffer: BinaryInput, start?: number, end?: number, into?: LocationInput): LocationInput
}

export type LineInput = {
  functionIndex?: number | undefined
  /** From 1; 0 if unknown. */
  line?: Numeric | undefined
  /** From 1; 0 if unknown. */
  column?: Numeric | undefined
}

/** A position in a function's source. */
export declare class Line extends Message {
  functionIndex: number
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
  /** Reads the fields that are present into a plain object. */
  static decodeInput(buffer: BinaryInput, start?: number, end?: number, into?: LineInput): LineInput
}

export type FunctionInput = {
  nameStrindex?: number | undefined
  systemNameStrindex?: number | undefined
  filenameStrindex?: number | undefined
  startLine?: Numeric | undefined
}

/** A function in the source. */
export declare class Function extends Message {
  nameStrindex: number
  systemNameStrindex: number
  filenameStrindex: number
  startLine: Numeric
  constructor(data?: FunctionInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: FunctionInput): Function
  static decode(buffer: BinaryInput, options?: DecodeOptions): Function
  static decode(buffer: BinaryInput, start?: number, end?: number): Function
  /** Reads the value of one field into `data`. */
  static decodeValue(data: FunctionInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
  /** Reads the fields that are present into a plain object. */
  static decodeInput(buffer: BinaryInput, start?: number, end?: number, into?: FunctionInput): FunctionInput
}

export type KeyValueAndUnitInput = {
  keyStrindex?: number | undefined
  value?: AnyValueInput | undefined
  unitStrindex?: number | undefined
}

/** An attribute in the dictionary. */
export declare class KeyValueAndUnit extends Message {
  keyStrindex: number
  value?: AnyValue | undefined
  unitStrindex: number
  constructor(data?: KeyValueAndUnitInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: KeyValueAndUnitInput): KeyValueAndUnit
  static decode(buffer: BinaryInput, options?: DecodeOptions): KeyValueAndUnit
  static decode(buffer: BinaryInput, start?: number, end?: number): KeyValueAndUnit
  /** Reads the value of one field into `data`. */
  static decodeValue(data: KeyValueAndUnitInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
  /** Reads the fields that are present into a plain object. */
  static decodeInput(buffer: BinaryInput, start?: number, end?: number, into?: KeyValueAndUnitInput): KeyValueAndUnitInput
}

export type ExportProfilesServiceResponseInput = {
  /** Absent when everything was accepted. */
  partialSuccess?: ExportProfilesPartialSuccessInput | undefined
}

/** A collector's answer to an export. */
export declare class ExportProfilesServiceResponse extends Message {
  /** Absent when everything was accepted. */
  partialSuccess?: ExportProfilesPartialSuccess | undefined
  constructor(data?: ExportProfilesServiceResponseInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: ExportProfilesServiceResponseInput): ExportProfilesServiceResponse
  static decode(buffer: BinaryInput, options?: DecodeOptions): ExportProfilesServiceResponse
  static decode(buffer: BinaryInput, start?: number, end?: number): ExportProfilesServiceResponse
  /** Reads the value of one field into `data`. */
  static decodeValue(data: ExportProfilesServiceResponseInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
  /** Reads the fields that are present into a plain object. */
  static decodeInput(buffer: BinaryInput, start?: number, end?: number, into?: ExportProfilesServiceResponseInput): ExportProfilesServiceResponseInput
}

export type ExportProfilesPartialSuccessInput = {
  rejectedProfiles?: Numeric | undefined
  errorMessage?: string | undefined
}

/** What a collector refused, and why. */
export declare class ExportProfilesPartialSuccess extends Message {
  rejectedProfiles: Numeric
  errorMessage: string
  constructor(data?: ExportProfilesPartialSuccessInput)
  /** Returns an instance as it is, and makes one from anything else. */
  static create(data: ExportProfilesPartialSuccessInput): ExportProfilesPartialSuccess
  static decode(buffer: BinaryInput, options?: DecodeOptions): ExportProfilesPartialSuccess
  static decode(buffer: BinaryInput, start?: number, end?: number): ExportProfilesPartialSuccess
  /** Reads the value of one field into `data`. */
  static decodeValue(data: ExportProfilesPartialSuccessInput, field: number, buffer: BinaryInput, start?: number, end?: number, wireType?: number): void
  /** Reads the fields that are present into a plain object. */
  static decodeInput(buffer: BinaryInput, start?: number, end?: number, into?: ExportProfilesPartialSuccessInput): ExportProfilesPartialSuccessInput
}

export type ExportProfilesServiceRequestInput = ProfilesDataInput

/** The body of an export. */
export declare class ExportProfilesServiceRequest extends ProfilesData {
  static create(data: ExportProfilesServiceRequestInput): ExportProfilesServiceRequest
  /** Decodes plain, gzip, zstd or LZ4 bytes. */
  static decode(buffer: BinaryInput, options?: DecodeOptions): ExportProfilesServiceRequest
  static decode(buffer: BinaryInput, start?: number, end?: number): ExportProfilesServiceRequest
  /** Unpacks and parses on the thread pool. */
  static decodeAsync(buffer: BinaryInput, options?: DecodeOptions): Promise<ExportProfilesServiceRequest>
  static decodeAsync(buffer: BinaryInput, start?: number, end?: number): Promise<ExportProfilesServiceRequest>
}

export * from '../types/otel-conversion.js'
