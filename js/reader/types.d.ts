import type { Function, Location, Profile, Sample } from '../../index.js'
import type { Trace, V8CpuProfile, V8HeapProfile } from '../v8/types.js'
import type { BinaryInput, Bytes, DecodeOptions, ErrorCode, GzipOptions, Numeric } from '../types/common.js'

export * from '../record/types.js'

export type Format =
  'pprof' | 'otlp' | 'folded' | 'cpuprofile' | 'heapprofile' | 'maple' | 'trace' | 'v8log' | 'perf' | 'speedscope'

/** A file's bytes, compressed or not, a `Profile`, a builder, a reader, or what an inspector returned. */
export type ProfileData =
  | BinaryInput
  | { encode(): Uint8Array }
  | V8CpuProfile
  | V8HeapProfile
  | { profile: V8CpuProfile | V8HeapProfile }
  | Trace

/** A path or a `file:` URL. */
export type Path = string | { href: string; protocol: string }

export type Source = Path | ProfileData

export type SourceMaps = boolean | Path | readonly Path[]

export interface OpenOptions {
  /** By default the contents decide. */
  format?: Format | undefined
  /**
   * The folder whose source maps may be read. By default, the projects of the working folder and of the profile's file.
   */
  rootDir?: string | { href: string; protocol: string } | undefined
  /**
   * Whether a V8 profile is placed through its project's source maps. `true` by default. One or more folders hold the
   * maps of a profile from another machine, in any format.
   */
  sourceMaps?: SourceMaps | undefined
  /**
   * Whether a V8 profile's samples are split by the lines that they were taken on, also in what is saved. False by
   * default.
   */
  lines?: boolean | undefined
  /** Labels for every sample, such as `{ thread: 'worker' }`. A key that the profile has is left as it is. */
  labels?: { readonly [key: string]: string } | undefined
  /** Replaces the profile's own time, which many formats lack. */
  timeNanos?: Numeric | undefined
  /** The most bytes that the input may unpack to. 1 GiB by default. */
  maxBytes?: number | undefined
  /** About the most memory that the parsed profile, or one answer about it, may take. 1 GiB by default. */
  maxMemory?: number | undefined
}

export interface DiffOptions extends OpenOptions {
  /** Labels the subtracted samples `pprof::base`, as `go tool pprof -diff_base` does. False by default. */
  markBase?: boolean | undefined
  /** Scales `next` to the totals of `base` first, as `go tool pprof -normalize` does. False by default. */
  normalize?: boolean | undefined
  /** Gives a function that seems renamed, or moved to another file, its new name in the base too. False by default. */
  followRenames?: boolean | undefined
  /** How many runs each side is the sum of, to subtract their means. 1 by default. */
  baseRuns?: number | undefined
  nextRuns?: number | undefined
}

export interface CompareOptions extends OpenOptions, FoldedOptions {
  /** The growth that counts as a regression, as a share of the base total. 0.05 by default. */
  failAbove?: number | undefined
  /** Scales every run to the base's mean total, so that only shares are compared. False by default. */
  normalize?: boolean | undefined
  /** Takes the values as they are, with no allowance for noise, as suits counts and sizes. False by default. */
  exact?: boolean | undefined
}

/** Means for one run, in the sample type's unit, without idle time. */
export interface Change {
  base: number
  next: number
  change: number
  /** The ends of the change's confidence interval. */
  low: number
  high: number
  /** Whether even `low` reaches the limit. */
  regressed: boolean
}

export interface Place {
  name: string
  file: string
  line: number
}

export interface Comparison {
  sampleType: SampleType
  runs: { base: number; next: number }
  /** Whether the total or any row has. */
  regressed: boolean
  total: Change
  /** The flat value of each definition: regressions first, then the largest changes. `line` is its heaviest. */
  rows: Array<Change & Place>
  /** If the total has regressed: the innermost functions whose callees hold the growth that no row shows. */
  callers: Array<Place & Pick<Change, 'base' | 'next' | 'change'>>
  /** The functions that were taken for one although their name or file differs. */
  paired: Array<{ base: Place; next: Place; reason: 'renamed' | 'moved' | 'rehashed' }>
  /** The mean length of a run in nanoseconds, idle time included, if the profiles tell. */
  elapsed?: Pick<Change, 'base' | 'next' | 'change'>
  /** The share of intervals that hold the true change: 0.9, or more where many rows could reach the limit by chance. */
  confidence: number
  /** Whether a row that regressed may hold the time of a function that V8 inlined into it. */
  mayBlameCaller: boolean
  /** Such as that there are too few runs or samples to tell. */
  warnings: string[]
}

export interface SampleType {
  type: string
  unit: string
}

export interface ProfileInfo {
  format: Format
  compression: 'gzip' | 'zstd' | 'lz4' | undefined
  counts: { samples: number; locations: number; functions: number; mappings: number; strings: number }
  timeNanos: bigint
  durationNanos: bigint
  periodType: SampleType | undefined
  period: bigint
  comments: string[]
  labelKeys: string[]
  /** The sections of a Maple file, the threads of a trace, or the profiles of an OTLP or speedscope file. */
  sections: Array<{ name: string; entries: number }>
}

export interface FoldedOptions {
  /** By default the one that the profile names, or else the last. */
  sampleType?: string | undefined
}

export interface CallOptions extends FoldedOptions {
  /** The most rows. `Infinity` by default. */
  limit?: number | undefined
}

export interface TopOptions extends CallOptions {
  /** Rows are in falling order of this value's size. `'flat'` by default. */
  sort?: 'flat' | 'cum' | undefined
  /** What a row is. `'function'` by default. Any other string is a label key, with or without `label:` before it. */
  by?: 'function' | 'definition' | 'line' | 'file' | 'package' | (string & {}) | undefined
}

export interface TopRow {
  name: string
  /** The sum over the samples that end here. */
  flat: bigint
  /** The sum over the samples that pass through here, each counted once. */
  cum: bigint
  /** The place of a function's line with the most flat value, if that is known. */
  file?: string
  line?: number
  /** In place of those, how many files have a function of this name. */
  files?: number
}

export interface Ranking {
  /** The number of rows before the limit. */
  count: number
  rows: TopRow[]
  /** By line, why some time is not on its line. */
  notes: string[]
}

export interface PeekOptions extends CallOptions {
  /** `'function'` by default. */
  by?: 'function' | 'definition' | undefined
}

export interface Peek extends TopRow {
  callers: Array<Call & { file?: string }>
  callees: Array<Call & { file?: string }>
}

export interface Peeks {
  /** The number of functions before the limit. */
  count: number
  functions: Peek[]
}

export interface ListOptions extends FoldedOptions {
  /** No source outside this folder is read. The working directory by default. */
  rootDir?: Path | undefined
  /** The folders of source maps that the profile was opened with. Source may be read from these too. */
  sourceMaps?: SourceMaps | undefined
  /** Whether to read any source. True by default. */
  source?: boolean | undefined
}

export interface ListedLine {
  /** From 1; 0 if unknown. */
  line: number
  flat: bigint
  cum: bigint
  text?: string | undefined
}

export interface ListedFunction {
  name: string
  file: string
  /** Where it starts; 0 if unknown. */
  line: number
  flat: bigint
  cum: bigint
  /** The file or source map that the text was read from. */
  sourceFrom?: string
  /** Those with a value, and with source also those around them. */
  lines: ListedLine[]
}

export interface Listing {
  functions: ListedFunction[]
  /** Why some time is not on its line. */
  notes: string[]
}

export interface LabelKey {
  key: string
  /** The sum over the samples that have it. */
  total: bigint
  /** The number of values before the limit. */
  count: number
  values: Array<{ name: string; value: bigint }>
}

export interface FunctionPlace extends Place {
  /** `(project)`, `(runtime)`, or the name of a package. */
  owner: string
}

export interface StallOptions {
  /** The most stalls. `Infinity` by default. */
  limit?: number | undefined
  /** The shortest that counts: milliseconds, or text such as `'1s'`. 20 by default. */
  minDuration?: number | string | undefined
  /** Chooses among the stalls of the whole profile. It never shortens or splits one. */
  filter?: FilterOptions | undefined
}

export interface StallFrame extends FunctionPlace {
  /** How many milliseconds of the stall it held, with what it calls. */
  duration: number
}

/** A stretch in which a thread's event loop did not turn. Times are in milliseconds. */
export interface Stall {
  /** The label that names its thread, if there is one. */
  thread?: { key: string; name: string }
  /** From the profile's start, as `filter` takes them. */
  since: number
  until: number
  duration: number
  /** The part of `duration` in which a call such as `spawnSync` waited. Only a recording tells. */
  waiting: number
  /** The part of `duration` in which the garbage collector ran. */
  garbageCollection: number
  /** Whether the profile counts the turns. Otherwise this is an estimate from the stacks. */
  isCertain: boolean
  /** Whether it is an estimate whose callback ran back to back, in stretches like this one, as short turns do. */
  mayBeShortTurns: boolean
  /** Whether the program was loading and running its main module. */
  isStartUp: boolean
  /** The stack that held most of it, leaf first. The leaf's line is its heaviest; the others' are where they start. */
  stack: StallFrame[]
}

export interface Stalls {
  /** The number of stalls before the limit. */
  count: number
  /** How many of those have `mayBeShortTurns`. */
  doubtful: number
  /** The milliseconds that all of them add up to. */
  duration: number
  /** The longest first. */
  stalls: Stall[]
  /** Such as that a pattern of the filter matches nothing. */
  warnings: string[]
}

export interface SummaryOptions extends FoldedOptions {
  /** The most functions, and the most stalls. 5 by default. */
  limit?: number | undefined
  /** What to sum up. Idle time is left out unless this has `idle: true`. */
  filter?: FilterOptions | undefined
}

/** One of the project's functions. Each list has the heaviest three. */
export interface OwnFunction extends FunctionPlace {
  /** The sum over the samples in which it is the innermost of the project's functions. */
  value: bigint
  /** The part of `value` that is in its own code. */
  flat: bigint
  /** The lines on which `flat` fell. */
  lines: Array<{ line: number; value: bigint }>
  callers: Array<FunctionPlace & { value: bigint }>
  /** The functions of packages and of the runtime through which the rest of `value` went. */
  callees: Array<FunctionPlace & { value: bigint }>
}

export interface Summary {
  sampleType: SampleType
  /** Of what the filter keeps. */
  total: bigint
  /** What shares are measured against. No filter changes it. */
  whole: bigint
  /** The idle time that was left out. */
  idle: bigint
  /** The part of `total` in which the garbage collector ran. */
  garbageCollection: bigint
  /** The project, each package and the runtime, as `top({ by: 'package' })` gives them. */
  owners: TopRow[]
  /** Whether any function is the project's. If none is, `functions` are chosen among all. */
  hasProject: boolean
  functions: OwnFunction[]
  /** Only for a profile that has wall time and says when each sample was taken. */
  stalls?: Stalls
  /** Those of the reader, and of the filter. */
  warnings: string[]
}

export interface FlameGraphOptions extends FoldedOptions {
  title?: string | undefined
  /** A line under the title. The filter is named there too. */
  note?: string | undefined
  /** What to draw. Shares stay those of the whole profile. Idle time is left out unless this has `idle: true`. */
  filter?: FilterOptions | undefined
  /** Whether to embed the source of hot lines. False by default. */
  source?: boolean | undefined
  /** No source outside this folder is read. The working directory by default. */
  rootDir?: Path | undefined
  /** The folders of source maps that the profile was opened with. Source may be read from these too. */
  sourceMaps?: SourceMaps | undefined
}

export interface Call {
  name: string
  /** The sum over the samples that hold this call. */
  value: bigint
}

/** A string must equal the value. A number matches that number in any unit, or its digits as a string. */
export type LabelPattern = string | Numeric | RegExp | NumberRange

/** Both ends are included. Times are compared in nanoseconds and sizes in bytes, whatever a label's own unit. */
export interface NumberRange {
  min?: Numeric | undefined
  max?: Numeric | undefined
}

/** A sample is kept if it meets every condition. A string for names or files matches the names that contain it. */
export interface FilterOptions {
  /** Some function in the stack matches. */
  focus?: RegExp | string | undefined
  /** No function in the stack matches. */
  ignore?: RegExp | string | undefined
  /** Each key has a value that matches. An array gives alternatives. */
  labels?: { readonly [key: string]: LabelPattern | readonly LabelPattern[] } | undefined
  /** Some frame in the stack is in a file that matches. */
  file?: RegExp | string | undefined
  /** From the profile's start: milliseconds, or text such as `'2s'`. The samples must have times. */
  since?: number | string | undefined
  until?: number | string | undefined
  /** Drops the frames whose function, file or binary matches, and keeps their samples. */
  hide?: RegExp | string | undefined
  /** Whether the samples in which nothing ran are kept. True by default, except in a page or a summary. */
  idle?: boolean | undefined
  /** Applies the profile's own `dropFrames` and `keepFrames` first. */
  prune?: boolean | undefined
  /**
   * Throws `ERR_PPROF_NOT_FOUND` if a pattern matches nothing or no sample is left. Otherwise that is one of the
   * result's `warnings`.
   */
  strict?: boolean | undefined
}

export interface Problem {
  code: ErrorCode
  message: string
  /** The item at fault, such as `Profile.sample[12].locationId[0]`. */
  path?: string
  offset?: number
}

/** A valid profile that stays outside the JavaScript heap. It never changes. */
export declare class ProfileReader {
  private constructor()
  static open(path: Path, options?: OpenOptions): ProfileReader
  static openAsync(path: Path, options?: OpenOptions): Promise<ProfileReader>
  static from(source: ProfileData, options?: OpenOptions): ProfileReader
  static fromAsync(source: ProfileData, options?: OpenOptions): Promise<ProfileReader>

  get sampleTypes(): SampleType[]
  /** The sample type that is used when none is given. */
  get defaultSampleType(): string | undefined
  /** What was skipped or assumed while reading. */
  get warnings(): string[]
  info(): ProfileInfo
  total(sampleType?: string): bigint
  /** One for each of `sampleTypes`. */
  totals(): bigint[]
  /** What shares are measured against: the base of a difference that marks it, or else the sum of absolute values. */
  whole(sampleType?: string): bigint
  /** Whether it has a frame for idle time. In a difference, `idleTotal` may be 0 even so. */
  hasIdle(): boolean
  /** The part of `total` in which a thread was idle. */
  idleTotal(sampleType?: string): bigint
  /** `top`, with the number of rows before the limit. */
  rank(options?: TopOptions): Ranking
  rankAsync(options?: TopOptions): Promise<Ranking>
  top(options?: TopOptions): TopRow[]
  topAsync(options?: TopOptions): Promise<TopRow[]>
  /** The functions that call `name` directly, heaviest first. */
  callers(name: string, options?: CallOptions): Call[]
  /** The functions that `name` calls directly, heaviest first. */
  callees(name: string, options?: CallOptions): Call[]
  /**
   * The functions that match, heaviest first, with their callers and callees. A string matches the names that contain
   * it.
   */
  peek(pattern: RegExp | string, options?: PeekOptions): Peeks
  peekAsync(pattern: RegExp | string, options?: PeekOptions): Promise<Peeks>
  /** The functions that match, heaviest first, line by line. */
  list(pattern: RegExp | string, options?: ListOptions): Listing
  listAsync(pattern: RegExp | string, options?: ListOptions): Promise<Listing>
  /** Every key, with its heaviest values. */
  labels(options?: CallOptions): LabelKey[]
  labelsAsync(options?: CallOptions): Promise<LabelKey[]>
  /** The longest stretches in which a thread's event loop did not turn. The samples must have times. */
  stalls(options?: StallOptions): Stalls
  stallsAsync(options?: StallOptions): Promise<Stalls>
  /** The owners, the project's heaviest functions, the stalls and garbage collection, in one answer. */
  summary(options?: SummaryOptions): Summary
  summaryAsync(options?: SummaryOptions): Promise<Summary>
  /** One HTML page that loads nothing. For a difference, make it with `markBase`. */
  flameGraphAsync(options?: FlameGraphOptions): Promise<string>
  /** One line for each distinct stack: `outer;inner;leaf 42`. */
  folded(options?: FoldedOptions): string
  foldedAsync(options?: FoldedOptions): Promise<string>
  /** The same text as UTF-8, outside the heap. */
  encodeFoldedAsync(options?: FoldedOptions): Promise<Bytes>
  /** The profile as an uncompressed file of a format that `convert --to` takes, with that format's own options. */
  encodeAs(format: string, options?: Record<string, string | undefined>): Bytes
  encodeAsAsync(format: string, options?: Record<string, string | undefined>): Promise<Bytes>
  /** The distinct units of a label's numbers. A number without a unit gives empty text. */
  labelUnits(key: string): string[]
  /** A new reader with the samples that match, and nothing that they do not reach. */
  filter(options: FilterOptions): ProfileReader

  /** The number of sample records, not the sum of their values. */
  getSampleCount(): number
  getStringByIndex(index: Numeric): string
  /** The lowest index that holds `text`. */
  getStringIndex(text: string): number
  findLocation(id: Numeric): Location
  findFunction(id: Numeric): Function
  /** The first location with a line in the last function of this name. It is a bigint only past 2^53. */
  findLocationId(name: string): Numeric
  /** Leaf first, with inlined functions. */
  getSampleFunctionNames(sample: { readonly locationId: readonly Numeric[] }): string[]
  /** Copies of the samples whose innermost function has this name. */
  getSamples(name: string): Array<Sample & { value: bigint[] }>
  /** The position of a sample type among a sample's values. */
  getSampleValueIndex(sampleType: string): number
  /** The sum over `getSamples(name)`. */
  getSamplesValueSum(name: string, sampleType?: string): bigint

  toProfile(options?: Pick<DecodeOptions, 'integers'>): Profile
  encode<T = never>(): Bytes | T
  encode(buffer?: Uint8Array): Uint8Array
  encodeAsync<T = never>(): Promise<Bytes | T>
  encodeAsync(buffer?: Uint8Array): Promise<Uint8Array>
  encodeGzip(options?: GzipOptions): Bytes
  encodeGzipAsync(options?: GzipOptions): Promise<Bytes>

  /** Frees the memory at once. Tasks that have started still finish. */
  close(): void
  [Symbol.dispose](): void
}

/** Adds profiles up, opening one at a time. */
export declare function merge(sources: Iterable<Source>, options?: OpenOptions): ProfileReader
/** An array is taken as it is at the call. Any other iterable is read one source at a time. */
export declare function mergeAsync(
  sources: Iterable<Source> | AsyncIterable<Source>,
  options?: OpenOptions,
): Promise<ProfileReader>

/** `next` minus `base`: what grew is positive. */
export declare function diff(base: Source, next: Source, options?: DiffOptions): ProfileReader
export declare function diffAsync(base: Source, next: Source, options?: DiffOptions): Promise<ProfileReader>

/** Whether the `next` runs are heavier than the `base` runs, beyond their noise. Each source is one run. */
export declare function compare(base: Iterable<Source>, next: Iterable<Source>, options?: CompareOptions): Comparison
export declare function compareAsync(
  base: Iterable<Source>,
  next: Iterable<Source>,
  options?: CompareOptions,
): Promise<Comparison>

/** The first 100 reasons why the source would not open. Empty for a valid profile. */
export declare function validate(source: Source, options?: OpenOptions): Problem[]
export declare function validateAsync(source: Source, options?: OpenOptions): Promise<Problem[]>
