// Generated from the declarations in Rust by `npm run generate`. Do not edit.

/** What each question to a reader takes, and what it gives. */
export interface Questions {
  callees: { request: CalleesRequest; answer: Ranking }
  callers: { request: CallersRequest; answer: Ranking }
  column: { request: ColumnRequest; answer: number }
  file: { request: FileRequest; answer: Binary }
  flame: { request: FlameRequest; answer: Binary }
  frameChoices: { request: FrameChoicesRequest; answer: Array<string> }
  function: { request: FunctionRequest; answer: Binary }
  functionNames: { request: FunctionNamesRequest; answer: Array<string> }
  hasIdle: { request: HasIdleRequest; answer: boolean }
  hasTimeOrder: { request: HasTimeOrderRequest; answer: boolean }
  hint: { request: HintRequest; answer: string }
  info: { request: InfoRequest; answer: Info }
  labelChoices: { request: LabelChoicesRequest; answer: LabelChoices }
  labels: { request: LabelsRequest; answer: Array<LabelKey> }
  listing: { request: ListingRequest; answer: Listing }
  location: { request: LocationRequest; answer: Binary }
  locationId: { request: LocationIdRequest; answer: Big }
  ownCode: { request: OwnCodeRequest; answer: OwnCode }
  ownLines: { request: OwnLinesRequest; answer: Array<OwnLines> }
  peek: { request: PeekRequest; answer: Peek }
  sampleCount: { request: SampleCountRequest; answer: number }
  sampleTypes: { request: SampleTypesRequest; answer: Array<SampleType> }
  samples: { request: SamplesRequest; answer: Binary }
  stalls: { request: StallsRequest; answer: Stalls }
  stateTotal: { request: StateTotalRequest; answer: Big }
  string: { request: StringRequest; answer: Binary }
  stringIndex: { request: StringIndexRequest; answer: number }
  sum: { request: SumRequest; answer: Big }
  top: { request: TopRequest; answer: Ranking }
  total: { request: TotalRequest; answer: Big }
  totals: { request: TotalsRequest; answer: Array<Big> }
  warnings: { request: WarningsRequest; answer: Array<string> }
  whole: { request: WholeRequest; answer: Big }
}

/** All that `account` is asked. */
export type AccountRequest = {
  /** Whether idle time is booked. */
  keepsIdle: boolean
  /** The limit on the result once it is JavaScript objects. */
  heapLimit: number
  limits: Limits
  options: V8ReadOptions
  /** A name for each profile, where they were given as a list. */
  threads: Array<string>
  /** Present if the last source holds measurements. */
  energy?: Alignment
}

/** How a CPU profile lines up with its measurements of energy. */
export type Alignment = {
  /** When the profile begins on the measurements' clock. By default, that is its `startTime`. */
  beginTimeNs?: bigint
  /** Whether samples may run past the last measurement. They get no energy there. */
  allowPartialMetrics: boolean
}

/** Changes that are made to a profile once it has been read. */
export type Amendments = {
  /** When the profile began, in place of its own time. */
  timeNanos?: bigint
  /** Keys and values to put on every sample. */
  labels?: Array<[string, string]>
  /** Comments to add. */
  comments?: Array<string>
  /** Whether samples are split by the lines that they were taken on. */
  lines?: boolean
}

/** An integer that is written as a decimal string, which no parser rounds. */
export type Big = string

/** An answer whose bytes are handed over as they are. */
export type Binary = ArrayBuffer

/** The functions that the one of this name calls directly. */
export type CalleesRequest = {
  sampleType?: string
  name: string
  limit: number
}

/** A function whose callees hold growth that no row shows. The values leave out the rows that regressed. */
export type Caller = {
  base: number
  next: number
  change: number
  name: string
  file: string
  line: number
}

/** The functions that call the one of this name directly. */
export type CallersRequest = {
  sampleType?: string
  name: string
  limit: number
}

/** The position of a sample type among a sample's values. Without a name, that of the default one. */
export type ColumnRequest = {
  sampleType?: string
}

/** The verdict on two sets of runs. */
export type Comparison = {
  sampleType: SampleType
  runs: RunCounts
  /** Whether the total or any row has. */
  regressed: boolean
  total: Estimate
  /** Those that regressed come first, and then the largest changes. */
  rows: Array<JudgedFunction>
  callers: Array<Caller>
  /** The functions that were taken for one although their name or file differs. */
  paired: Array<Pair>
  elapsed?: Elapsed
  /** The share of intervals that hold the true change. */
  confidence: number
  /** Whether a row that regressed may hold the time of a function that V8 inlined into it. */
  mayBlameCaller: boolean
  warnings: Array<string>
}

/** All that `CpuModel` is asked. */
export type CpuAnalysis = {
  /** The limit on the result once it is JavaScript objects. */
  heapLimit: number
  limits: Limits
  options: V8ReadOptions
  /** A name for each profile, where they were given as a list. */
  threads: Array<string>
  /** Present if the last source holds measurements. */
  energy?: Alignment
}

/** All that `fromCpuProfile` is asked. */
export type CpuConversion = {
  amendments: Amendments
  limits: Limits
  options: V8ReadOptions
  /** A name for each profile, where they were given as a list. */
  threads: Array<string>
  /** Present if the last source holds measurements. */
  energy?: Alignment
}

/** Where a function's source is found. */
export type DefinitionOrigin = {
  /** The line that it starts on; 0 if unknown. */
  line: number
  /** The script that it was compiled into, whose source map may hold its text. */
  script: number
}

/** Times are in microseconds on the journal's clock. */
export type DirectPlan = {
  heap: boolean
  now: number
  from: number
  until?: number
}

/** The mean length of a run, in nanoseconds. */
export type Elapsed = {
  base: number
  next: number
  change: number
}

/** A change between the sides, in means for one run. The true change is between `low` and `high`. */
export type Estimate = {
  base: number
  next: number
  change: number
  low: number
  high: number
  /** Whether even `low` reaches the limit. */
  regressed: boolean
}

export type Excerpt = {
  /** The file or the source map that was read. */
  from: string
  /** One for each wanted line that the file has. */
  lines: Array<string>
}

/** The lines that a listing wants, of any number of files. */
export type ExcerptRequest = {
  rootDir: string
  /** The folders of source maps, which may be read as the root may. */
  mapFolders: Array<string>
  limits: Limits
  files: Array<Wanted>
}

export type ExportRequest = {
  limits: Limits
  v8: V8ReadOptions
  /** When the period began, in microseconds since 1970. */
  start: number
  /** The labels of every sample. */
  labels: Array<[string, string]>
  /** Whose paths are left out. */
  stripPaths?: Strip
  /** The mean number of bytes between two sampled allocations. */
  heapInterval: number
  /** Whether whole pprof files are wanted. */
  pprof: boolean
  /** Whether pprof within Pyroscope's limits is wanted. */
  pyroscope: boolean
  otlp?: OtlpBody
}

export type FileRequest = {
  /** The name of a format's writer. */
  writer: string
  /** That writer's own options. */
  options: Record<string, string | undefined>
  /** Without a level, nothing is compressed. */
  gzipLevel?: number
}

/**
 * What to keep. Names and label values are given by their positions in [`Model::frame_choices`] and
 * [`Model::label_choices`].
 */
export type Filter = {
  /** Whether to apply the profile's `drop_frames`. That changes the choices, so the other fields are then ignored. */
  prune?: boolean
  /** Functions of which a sample must hold one. */
  focus?: Array<number>
  /** Functions of which a sample must hold none. */
  ignore?: Array<number>
  /** Files in one of which a sample must have a frame. */
  file?: Array<number>
  /** Conditions on labels, all of which a sample must meet. */
  labels?: Array<LabelCondition>
  /** The times to keep, in nanoseconds from the profile's start. The end is left out. */
  window?: [bigint, bigint]
  /** Functions, files and binaries whose frames are dropped from the samples that are kept. */
  hide?: Array<number>
  /** Whether the samples in which nothing ran are dropped. */
  dropsIdle?: boolean
  /** The caller's warnings from its matching. Filtering adds its own. */
  warnings: Array<string>
}

/** The gzip of the JSON of a `Flame`, which only the page reads. */
export type FlameRequest = {
  /** Idle samples are kept even if it drops them, since the timeline shows them. */
  filter: Filter
}

/** The distinct names of frames. The first is empty. */
export type FrameChoicesRequest = {
  by: FrameNames
}

/** Which names of frames are listed. */
export type FrameNames = "function" | "file" | "definition"

/** All that `toPprof` is asked. */
export type FromOtlpRequest = {
  limits: Limits
  options: OtlpReadOptions
  /** The limit on the profiles once they are JavaScript objects. */
  heapLimit: number
}

/** The names of the functions in a stack: leaf first, inlined ones included. */
export type FunctionNamesRequest = {
  locationIds: Array<bigint>
}

/** A function. Its texts are positions in the answer's `texts`, since many may share a long one. */
export type FunctionPlace = {
  name: number
  file: number
  /** Where it starts, unless the report says otherwise; 0 if unknown. */
  line: number
  /** The project, a package or the runtime. */
  owner: number
}

/** One encoded `Function`. */
export type FunctionRequest = {
  id: bigint
}

/** The settings of a comparison. */
export type GateSettings = {
  sampleType?: string
  /** The growth that counts as a regression, as a share of the base total. */
  failAbove: number
  /** Whether every run is scaled to the base's mean total, so that only shares are compared. */
  normalize: boolean
  /** Whether the values are taken as they are, with no allowance for noise. */
  exact: boolean
}

/** Whether the profile has a frame for idle time. */
export type HasIdleRequest = Record<symbol, never>

/** Whether the profile is of a kind that can have stalls. */
export type HasTimeOrderRequest = Record<symbol, never>

/** All that `fromHeapProfile` is asked. */
export type HeapConversion = {
  limits: Limits
  options: V8ReadOptions
  /** When the profile was taken. */
  timeNanos?: bigint
}

/** What is counted of the heap. */
export type HeapValue = "allocated" | "inUse"

/** The end of a message about a name that matched nothing. It suggests the nearest candidates. */
export type HintRequest = {
  name: string
  candidates: Array<string>
}

export type Info = {
  format: string
  compression: string | null
  counts: TableSizes
  timeNanos: Big
  durationNanos: Big
  periodType: SampleType | null
  period: Big
  comments: Array<string>
  labelKeys: Array<string>
  /** The parts of a file that has several. */
  sections: Array<SectionSize>
}

/** The profile's format, header and sizes. */
export type InfoRequest = Record<symbol, never>

/** Whose journal it is. */
export type JournalOwner = {
  pid: number
  /** Node's number for the thread. The main thread is 0. */
  thread: number
  /** The name of the process's main script. */
  script: string
}

export type JournalPlan = {
  folder: string
  owner: JournalOwner
  /** The time now, which tells the journal from that of an earlier process with the same id. */
  now: number
  /** The pieces that end before this time are not written. */
  from: number
}

/** A function, with the change of its flat value. */
export type JudgedFunction = {
  name: string
  file: string
  line: number
  base: number
  next: number
  change: number
  low: number
  high: number
  /** Whether even `low` reaches the limit. */
  regressed: boolean
}

export type LabelChoices = {
  /** A string and no unit, or a number's digits and the position of its unit in `units`. */
  values: Array<[string, number | null]>
  units: Array<LabelUnit>
}

/** The distinct values of one label. */
export type LabelChoicesRequest = {
  key: string
}

/** A condition on a label: a sample must have one of these values for the key. */
export type LabelCondition = {
  key: string
  values: Array<number>
}

export type LabelKey = {
  key: string
  /** The sum over the samples that have it. */
  total: Big
  /** The number of values before the limit. */
  count: number
  /** Each value's text and sum, heaviest first. */
  values: Array<[string, Big]>
}

export type LabelUnit = {
  /** It is empty for numbers that have no unit. */
  name: string
  /** In nanoseconds or bytes. It is 1 for a unit that is neither a time nor a size. */
  size: number
}

/** Every key that a sample with a value has. */
export type LabelsRequest = {
  sampleType?: string
  /** The most values for one key. */
  limit: number
}

/** What one call may use. */
export type Limits = {
  /** The limit on each input, once it is unpacked. */
  maxBytes: number
  /** The limit on each parsed input, and on the result. */
  maxMemory?: number
  /** Which of the files that a profile names may be read. Without verdicts, all may. */
  verdicts?: Record<string, boolean>
}

/** Says that some time in a file is at the start of its function, and not on its line. */
export type LineNote = {
  /** The file that it is about. `None` for a stored note about a file that the profile does not have. */
  file: string | null
  /** The note as people read it: `FILE in SCRIPT: EXPLANATION`. */
  message: string
}

/** One function in one place. Its texts are positions in the listing's `texts`. */
export type ListedDefinition = {
  name: number
  file: number
  origin: DefinitionOrigin
  flat: Big
  cum: Big
  /** Each line's number, flat and cumulative value. */
  lines: Array<[number, Big, Big]>
}

export type Listing = {
  definitions: Array<ListedDefinition>
  /** The names, files and scripts of the definitions. */
  texts: Array<string>
  /** Why some time is not on its line. */
  notes: Array<LineNote>
}

/** The lines of the chosen functions that have a value. */
export type ListingRequest = {
  sampleType?: string
  /** The functions, as positions in the answer of `frameChoices` by function. */
  chosen: Array<number>
}

/** The id of the first location with a line in the last function of this name. */
export type LocationIdRequest = {
  name: string
}

/** One encoded `Location`. */
export type LocationRequest = {
  id: bigint
}

/** All that `MapleProfile.decode` is asked. */
export type MapleDecodeRequest = {
  limits: Limits
  /** The limit on the result once it is JavaScript objects. */
  heapLimit: number
  /** The only module to keep. If it is empty, all are kept. */
  module: string
}

/** Times are in microseconds on the journals' clock. */
export type MergeJournalsRequest = {
  folder: string
  heap: boolean
  /** The part of the journals that counts. */
  from: number
  until: number
  /** What turns a time into one since 1970. */
  dateOffset: number
  /** The folder of the scripts that are loaded into a recorded thread. */
  agentFolder: string
  /** The one of them whose functions only pass the program's own calls on. */
  wrappersFile: string
  /** What the threads that could not start a journal have to say. */
  problems: Array<string>
  /** The name of one of [`super::FORMATS`]. Without it, the contents decide. */
  format?: string
  limits: Limits
  amendments: Amendments
  v8?: V8ReadOptions
  otlp?: OtlpReadOptions
}

/** How to open a profile whose format may not be known yet. */
export type OpenOptions = {
  /** The name of one of [`super::FORMATS`]. Without it, the contents decide. */
  format?: string
  limits: Limits
  amendments: Amendments
  v8?: V8ReadOptions
  otlp?: OtlpReadOptions
}

export type OtlpBody = {
  /** The attributes of the resource. */
  resource: Array<[string, string]>
  json: boolean
  gzip: boolean
}

export type OtlpReadOptions = {
  /** Whether the result is made to follow dd-trace's conventions for pprof. */
  datadog: boolean
}

export type OtlpWriteOptions = {
  /** Whether a profile's time is that of its end, as dd-trace writes it, even without dd-trace's labels. */
  timeIsEnd: boolean
  /** Whether the request is written as JSON, and not as protobuf. */
  json: boolean
  /** The `Resource` of the request, encoded. */
  resource: Array<number>
  /** The `InstrumentationScope` of each profile, encoded. */
  scope: Array<number>
}

export type OwnCode = {
  /** Whether any function is the project's. */
  hasProject: boolean
  functions: Array<OwnFunction>
  texts: Array<string>
}

/** The heaviest of the project's functions. In a profile that has none, every function counts as the project's. */
export type OwnCodeRequest = {
  sampleType?: string
  limit: number
}

/** Each list has the heaviest few, heaviest first. */
export type OwnFunction = {
  place: FunctionPlace
  /** The sum over the samples in which it is the innermost of the project's functions. */
  value: Big
  /** The part of `value` that is in its own code. */
  flat: Big
  /** The lines on which `flat` fell. */
  lines: Array<[number, Big]>
  /** The direct callers under which `value` fell. */
  callers: Array<[FunctionPlace, Big]>
  /** The functions of packages and of the runtime through which the rest of `value` went. */
  callees: Array<[FunctionPlace, Big]>
}

export type OwnLines = {
  file: string
  /** What the file was compiled into, whose source map may hold its text. */
  script: string
  lines: Array<number>
}

/**
 * The lines that have a value of their own, by file. The base of a difference does not count, since the text is not
 * the base's.
 */
export type OwnLinesRequest = Record<symbol, never>

/** A heavy function that has another name or file on the base side. */
export type Pair = {
  base: Place
  next: Place
  reason: Reason
}

export type Peek = {
  /** Every function of the profile. */
  rows: Array<Row>
  /** The names and files of the rows. */
  texts: Array<string>
  /** The number of matches before the limit. */
  count: number
  /** The chosen functions that have a value, heaviest first, as positions in `rows`. */
  matches: Array<number>
  /** A caller's and a callee's position in `rows`, and the sum over the samples that hold that call. */
  calls: Array<[number, number, Big]>
}

/** Whether all functions of one name are one, or each definition is its own. */
export type PeekBy = "function" | "definition"

/** The heaviest of the chosen functions, and the calls into and out of them. */
export type PeekRequest = {
  sampleType?: string
  by: PeekBy
  /** The functions, as positions in the answer of `frameChoices` by function. */
  chosen: Array<number>
  limit: number
}

/** A function's name, and where it is. */
export type Place = {
  name: string
  file: string
  line: number
}

export type Ranking = {
  /** The number of rows before the limit. */
  count: number
  rows: Array<Row>
  /** The names and files of the rows. */
  texts: Array<string>
  /** Why some time is not on its line. */
  notes: Array<LineNote>
}

/** Why two functions that differ in name or file were taken for one. */
export type Reason = "renamed" | "moved" | "rehashed"

/**
 * A function, line, file, package or label value, with its sums.
 * Its texts are positions in the answer's `texts`, since many rows may share a long one.
 */
export type Row = {
  name: number
  /** With `line`, the place of the line that has the most flat value. */
  file: number
  line: number
  /** How many files a function's name is found in, if that is more than one. It then has no place. */
  files?: number
  /** The sum over the samples that end here. */
  flat: Big
  /** The sum over the samples that pass through here, each counted once. */
  cum: Big
}

/** How many runs of each side were compared. */
export type RunCounts = {
  base: number
  next: number
}

/** The number of sample records, whatever their values. */
export type SampleCountRequest = Record<symbol, never>

export type SampleType = {
  type: string
  unit: string
}

/** What each of a sample's values measures. */
export type SampleTypesRequest = Record<symbol, never>

/** An encoded `Profile` that holds only the samples whose innermost function has this name. */
export type SamplesRequest = {
  name: string
}

export type SectionSize = {
  name: string
  entries: number
}

/** The value that rows are ordered by. */
export type Sort = "flat" | "cum"

/** All that is asked when measurements are spread over a `CpuModel` that JavaScript holds. */
export type SpreadRequest = {
  limits: Limits
  alignment: Alignment
  /** The profile's `startTime`. */
  startTime: number
  nodeCount: number
}

export type Stall = {
  /** The key and text of the label that names its thread, as positions in `texts`. */
  thread: [number, number] | null
  /** From the profile's start. */
  start: number
  end: number
  /** The part of it that is idle time. */
  waiting: number
  garbageCollection: number
  isCertain: boolean
  mayBeShortTurns: boolean
  isStartUp: boolean
  /** The stack that held most of it, leaf first, with the time of each frame. The leaf has its heaviest line. */
  stack: Array<[FunctionPlace, number]>
}

/** Times are in nanoseconds. */
export type Stalls = {
  /** The number of stalls before the limit. */
  count: number
  /** How many of them may be short turns. */
  doubtful: number
  /** The sum of their lengths. */
  total: number
  /** The longest first. */
  stalls: Array<Stall>
  texts: Array<string>
  /** Those of the filter. */
  warnings: Array<string>
}

/** The longest stalls. */
export type StallsRequest = {
  limit: number
  /** The shortest that counts, in nanoseconds. */
  minDuration: bigint
  /** A stall is chosen if it overlaps the window, and if the samples that the rest keeps of it are long enough. */
  filter: Filter
}

export type State = "idle" | "program" | "collectingGarbage"

/** The sum over the samples that are idle, or in another of the engine's states. */
export type StateTotalRequest = {
  state: State
  sampleType?: string
}

/** The lowest index of the string table that holds this text. */
export type StringIndexRequest = {
  text: string
}

/** The bytes of one entry of the string table. */
export type StringRequest = {
  index: bigint
}

export type Strip = "all" | "dependencies"

/** The settings of a difference. */
export type Subtraction = {
  /** Whether the base's samples get a label, and so stay apart from the others. */
  markBase: boolean
  /** Whether the next profile is first scaled to the base's totals. */
  normalize: boolean
  /** Whether a function that seems to have been renamed, or moved to another file, counts as one function. */
  followRenames: boolean
  /** How many runs each profile is the sum of. The result is a difference of means. */
  baseRuns: number
  nextRuns: number
}

/** The sum over the samples whose innermost function has this name. */
export type SumRequest = {
  name: string
  sampleType?: string
}

export type TableSizes = {
  samples: number
  locations: number
  functions: number
  mappings: number
  strings: number
}

/** All that `fromPprof` is asked. */
export type ToOtlpRequest = {
  output: OtlpWriteOptions
  /** The name of one of [`super::FORMATS`]. Without it, the contents decide. */
  format?: string
  limits: Limits
  amendments: Amendments
  v8?: V8ReadOptions
  otlp?: OtlpReadOptions
}

/** The heaviest rows. */
export type TopRequest = {
  sampleType?: string
  /** What a row is: `function`, `definition`, `line`, `file`, `package`, or else a label's key. */
  by: string
  sort: Sort
  limit: number
}

/** The sum of one sample type's values. */
export type TotalRequest = {
  sampleType?: string
}

/** The total of each sample type. */
export type TotalsRequest = Record<symbol, never>

/** How the functions of a V8 profile are placed in files and packages. */
export type V8ReadOptions = {
  /** The project's folder. It is an absolute path, of this system or another. */
  rootDir?: string
  /** Whether the source maps on this machine are applied. */
  sourceMaps: boolean
  /**
   * The folders that hold the source maps of a profile from another machine, in any format. Their paths are
   * absolute.
   */
  mapFolders?: Array<string>
  /** Whether the caller has just recorded the profile itself, so that its maps may be anywhere. */
  isOwnRecording?: boolean
  /** Packages by their folder, which is absolute or starts from `root_dir`. Others are looked up on disk. */
  packages?: Record<string, {
    name: string
    version: string
  }>
}

/** The lines that are wanted of one file. */
export type Wanted = {
  file: string
  /** The script that the file was compiled into, or empty. */
  script: string
  /** Their numbers, from 1 and in order. */
  lines: Array<number>
}

/** What was skipped or assumed while the profile was read. */
export type WarningsRequest = Record<symbol, never>

/** What shares are measured against: the base of a difference that marks it, or else the sum without signs. */
export type WholeRequest = {
  sampleType?: string
}

/**
 * The part of a piece that counts, in microseconds on the host's clock.
 *
 * Pieces overlap, so that V8 never stops sampling. Each counts from the end of the call that started it to the end
 * of the call that started the next. V8 adds a sample of the profiler's own stack in such a call, which must not count.
 */
export type Window = {
  /** When the call that started this piece began. */
  starting: number
  /** When that call returned. */
  from: number
  /** When the call that started the next piece began. */
  ending: number
  /** When that call returned. */
  until: number
}
