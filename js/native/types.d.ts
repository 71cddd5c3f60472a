// The binary's exports, as `src/node/` defines them. The loader's hash covers this file.

import type * as Rust from '../generated/rust-types.js'
import type { ErrorCode } from '../types/common.js'
import type { AccountRecord, AccountTotals, OutsideUsage, SourceMapWarning, Usage } from '../v8/types.js'

/** A value that lives in Rust. */
type Id = number
type Json = string
/** The chunks that have been handed over, and the last one. */
export type Tape = [spool: Id | undefined, words: Float64Array, count: number]

/** A function and its `Async` twin. */
type Twins<Name extends string, Args extends unknown[], Result, Later extends unknown[] = Args> = Record<
  Name,
  (...args: Args) => Result
> &
  Record<`${Name}Async`, (...args: Later) => Promise<Result>>

/** A profile as the binary takes it. */
export type Source =
  | { kind: 'file'; path: string }
  | { kind: 'bytes'; bytes: Uint8Array }
  | { kind: 'inspected'; bytes: Uint8Array; words: Int32Array }
  | { kind: 'reader' | 'held'; id: Id }
  | { kind: 'builder'; id: Id; times: Float64Array }

/** The JSON of a `T`, as `toJson` makes it. */
export type JsonOf<T> = string & { readonly of?: T }

/** What takes sources and a request: the type of each one's request, and of its result. */
export interface Entries {
  open: [Rust.OpenOptions, Id]
  /** Gives the JSON of a list of `Fault`s. */
  validate: [Rust.OpenOptions, ArrayBuffer]
  diff: [Rust.OpenOptions & { settings: Rust.Subtraction; baseCount: number }, Id]
  /** Gives the JSON of a `Comparison`. */
  compare: [Rust.OpenOptions & { settings: Rust.GateSettings; baseCount: number }, ArrayBuffer]
  /** Gives the JSON of an `Excerpt` or null for each file. */
  excerpts: [Rust.ExcerptRequest, ArrayBuffer]
  mergeJournals: [Rust.MergeJournalsRequest, Id]
  toOtlp: [Rust.ToOtlpRequest, ArrayBuffer]
  fromOtlp: [Rust.FromOtlpRequest, ArrayBuffer[]]
  v8ConvertCpu: [Rust.CpuConversion, ArrayBuffer]
  v8ConvertHeap: [Rust.HeapConversion, ArrayBuffer]
  v8Account: [Rust.AccountRequest, AccountTable]
  v8Model: [Rust.CpuAnalysis, NodeTable]
  mapleDecode: [Rust.MapleDecodeRequest, { words: ArrayBuffer; bytes: ArrayBuffer }]
}

export type Fault = import('../errors.js').Details & { code: ErrorCode; reason: string }

/** Doubles by name. An owner is a position in `packages`, or -1 for the project and -2 for the runtime. */
type Columns<Name extends string> = Record<Name, ArrayBuffer>
type Texts = {
  strings: string[]
  packages: Array<Record<'name' | 'version' | 'label', string>>
  warnings: SourceMapWarning[]
}

export interface AccountTable {
  texts: Texts
  totals: Columns<keyof AccountTotals>
  headless: Columns<keyof OutsideUsage>
  owners: Columns<keyof Usage | 'owner'>
  reports: Columns<'parent' | 'package'>
  records: Columns<Exclude<keyof AccountRecord, 'id' | 'section'> | 'owner'>
  links: Columns<keyof Usage | 'caller' | 'callee' | 'kind'>
}

export interface NodeTable {
  texts: Texts
  startTime: number
  endTime: number
  locations: Columns<'owner' | 'file' | 'name' | 'line' | 'column' | 'url' | 'scriptId'>
  /** `order` is depth first, and `energies` has the CPU's and the RAM's in turn. */
  nodes: Columns<'id' | 'location' | 'parent' | 'order' | 'hits' | 'selfTime' | 'aggregatedTime' | 'energies'>
  /** Each sample's node, start, end, and whether it is idle, in turn. */
  samples: Columns<'spans'>
}

export type Unpacked = { words: ArrayBuffer; wide: ArrayBuffer; strings: string[]; bytes: ArrayBuffer }
export type MessageCodec = { measure(...tape: Tape): number } & Twins<
  'encode',
  [...Tape, level?: number],
  ArrayBuffer
> &
  Twins<
    'decode',
    [bytes: Uint8Array, options: { whole: boolean; maxBytes: number; heapLimit: number; bigints: boolean }],
    Unpacked
  >

export type Added = { first: number; numbers: number[]; samples: number }
export type Bodies = { pprof: ArrayBuffer[]; pyroscope: ArrayBuffer[]; otlp: ArrayBuffer[] }

/** `src/node/capture.rs` and `src/node/period.rs`. */
type Capture = Twins<
  'periodAdd',
  [period: Id, piece: Id, window: JsonOf<Rust.Window>, changes: Float64Array],
  Added
> & {
  setQuietWaits(isOn: boolean): boolean
  directOpen(): boolean
  directNew(intervalMicros: number): number
  directDispose(profiler: number): void
  directBegin(profiler: number): number
  directEnd(profiler: number, piece: number, lines: boolean): Id
  directStartHeap(interval: number, depth: number): boolean
  directStopHeap(): void
  directAllocations(): Id | null
  pieceOf(source: Source): Id
  allocationsOf(source: Source): Id
  keptMapsNew(uptime: number): Id
  periodNew(intervalMicros: number): Id
  periodExportAsync(
    period: Id,
    labelSets: string[][],
    heap: Id | undefined,
    maps: Id,
    request: JsonOf<Rust.ExportRequest>,
  ): Promise<Bodies>
}

/** `src/node/record.rs`. */
type Journals = {
  journalNew(plan: JsonOf<Rust.JournalPlan>): Id
  journalIsWanted(journal: Id): boolean
  journalMarkTurn(journal: Id, time: number): void
  journalTakeNewUrls(journal: Id): string[]
  journalAddPiece(journal: Id, piece: Id, window: JsonOf<Rust.Window>): void
  journalSetHeap(journal: Id, heap: Id, value: JsonOf<Rust.HeapValue>): void
  journalEnd(journal: Id, failure?: string): void
  journalsAreSettled(folder: string): boolean
  recorderStart(journal: Id, plan: JsonOf<Rust.DirectPlan>): void
  recorderFinish(): void
}

export type Binding = Capture &
  Journals & {
    [Name in keyof Entries]: (sources: Source[], request: JsonOf<Entries[Name][0]>) => Entries[Name][1]
  } & {
    [Name in keyof Entries as `${Name}Async`]: (
      held: Id[],
      request: JsonOf<Entries[Name][0]>,
    ) => Promise<Entries[Name][1]>
  } & Record<'Profile', MessageCodec> &
  Twins<'builderEncode', [builder: Id, times: Float64Array, level?: number], ArrayBuffer> &
  Twins<'ask', [reader: Id, question: keyof Rust.Questions, request: Json], ArrayBuffer> &
  Twins<'mergerAdd', [merger: Id, reader: Id], void> &
  Twins<'mergerFinish', [merger: Id], Id> &
  Twins<'mapleEncode', [words: Uint32Array, bytes: Uint8Array, asPprof: boolean], ArrayBuffer> & {
    OtelMessage: new (name: string) => MessageCodec
    layoutHash(): number
    lastDeliveryMs(): number
    release(id: Id): void
    resize(id: Id, size: number): void
    hold(source: Source): Id
    newSpool(): Id
    encodeWalkAsync(...tape: Tape): Promise<ArrayBuffer>
    spill(spool: Id, words: Float64Array, count: number, text?: string, bytes?: Uint8Array): void
    builderNew(header: Json): Id
    builderAppend(
      builder: Id,
      text: string,
      lengths: Uint32Array,
      frames: Uint32Array,
      stacks: Uint32Array,
      samples: Uint32Array,
      wide: Float64Array,
    ): number
    filter(reader: Id, filter: Json): Id
    mergerNew(maxMemory: number): Id
    /** These two give the JSON of a list of the `Search` of `src/project.rs`. */
    manifestSearches(workspaces: Json): Json
    pnpmSearches(yaml: string): Json
    searchIncludes(search: Json, folder: string): boolean
    v8Spread(metrics: Source[], request: JsonOf<Rust.SpreadRequest>, spans: Float64Array): ArrayBuffer
  }
