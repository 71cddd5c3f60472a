// `pprof-format-native/v8`. Times are in microseconds and energies in millijoules, unless a name says otherwise.

import type { Profile } from '../../index.js'
import type { BinaryInput, Bytes, DecodeOptions } from '../types/common.js'

/** A path, a `file:` URL, or the bytes of a file. The file may be compressed. */
export type FileSource = string | { href: string; protocol: string } | BinaryInput

/** A function as V8 describes it. Its line and column count from 0. */
export interface CallFrame {
  functionName: string
  scriptId: string | number
  url: string
  lineNumber: number
  columnNumber: number
}

/** What `Profiler.stop` returns as `profile`. */
export interface V8CpuProfile {
  nodes: ReadonlyArray<{
    id: number
    callFrame: CallFrame
    children?: readonly number[] | undefined
    parent?: number | undefined
    hitCount?: number | undefined
  }>
  startTime: number
  endTime: number
  samples?: readonly number[] | undefined
  timeDeltas?: readonly number[] | undefined
}

export interface V8HeapNode {
  callFrame: CallFrame
  selfSize: number
  children?: readonly V8HeapNode[] | undefined
  id?: number | undefined
}

/** What `HeapProfiler.stopSampling` returns as `profile`. */
export interface V8HeapProfile {
  head: V8HeapNode
}

/** A Chrome or Node.js trace with CPU samples. */
export type Trace = { traceEvents: readonly object[] } | ReadonlyArray<{ ph: string }>

/** A CPU profile in any form that is read. An array of sources is read as the threads of one run. */
export type CpuProfileSource =
  FileSource | V8CpuProfile | { profile: V8CpuProfile } | Trace | readonly CpuProfileSource[]
/** What `account` takes beside those: a recording or any other pprof of wall time, as a file, a profile or a reader. */
export type AccountSource = CpuProfileSource | { encode(): Uint8Array } | readonly AccountSource[]
export type HeapProfileSource = FileSource | V8HeapProfile | { profile: V8HeapProfile }

/** The energy used in one interval of time. The intervals of a list follow each other without gaps. */
export interface EnergyInterval {
  /**
   * When the interval starts, on the clock of `process.hrtime.bigint()`. Only the first interval needs it, and by
   * default that one starts when the profile does.
   */
  startNs?: bigint | string | number | undefined
  durationNs: bigint | string | number
  cpuEnergy: number
  /** 0 by default. */
  ramEnergy?: number | undefined
}

/** Measurements as Oaklean saves them. */
export interface MetricsCollection {
  /** `PerfTotalSystem`, `WindowsSensorInterfaceTotalSystem` or `PowerMetricsPerProcess`. */
  type: string
  pid?: number | undefined
  items: readonly object[]
  timeInfo?: object | undefined
}

export type Metrics = FileSource | MetricsCollection | readonly EnergyInterval[]

export interface SourceOptions {
  /** The project's folder, as it appears in the profile's paths. The working directory by default. */
  rootDir?: string | { href: string; protocol: string } | undefined
  /**
   * Whether to follow the source maps of the project's scripts. `true` by default. One or more folders hold the maps
   * of a profile from another machine.
   */
  sourceMaps?: import('../reader/types.js').SourceMaps | undefined
  /** The most bytes that an input may unpack to. 1 GiB by default. */
  maxBytes?: number | undefined
}

export interface ConvertOptions extends SourceOptions {
  /** When the profile began, in nanoseconds since 1970. V8's clock does not tell the date, so it is 0 by default. */
  timeNanos?: bigint | number | undefined
}

export interface EnergyOptions {
  /** Energy measurements taken while the profile was recorded. */
  metrics?: Metrics | undefined
  /** When the profile begins on the measurements' clock. `startTime` × 1000 by default. */
  beginTimeNs?: bigint | string | undefined
  /** Whether samples may run past the last measurement, and get no energy there. `false` by default. */
  allowPartialMetrics?: boolean | undefined
}

export interface CpuConvertOptions extends ConvertOptions, EnergyOptions {
  /** Whether samples are split by the lines that they were taken on. False by default. */
  lines?: boolean | undefined
}

export type IntegerOptions = Pick<DecodeOptions, 'integers'>

export interface AccountOptions extends SourceOptions, EnergyOptions {
  /**
   * The name and version of the package in each folder, such as `node_modules/tiny` or `packages/core`. A package in
   * `node_modules` that is not listed here gets them from its `package.json`.
   */
  packages?: Record<string, { name?: string | undefined; version?: string | undefined }> | undefined
  /** Whether the workspaces of the project in `rootDir` count as packages. False by default. */
  workspaces?: boolean | undefined
  /** Whether `account` books idle time, to the runtime. True by default. */
  idle?: boolean | undefined
}

export function fromCpuProfile(source: CpuProfileSource, options?: CpuConvertOptions & IntegerOptions): Profile
export function fromCpuProfileAsync(
  source: CpuProfileSource,
  options?: CpuConvertOptions & IntegerOptions,
): Promise<Profile>
/** Converts a CPU profile to uncompressed pprof, without making a `Profile`. */
export function fromCpuProfileToBytes(source: CpuProfileSource, options?: CpuConvertOptions): Bytes
export function fromCpuProfileToBytesAsync(source: CpuProfileSource, options?: CpuConvertOptions): Promise<Bytes>

export function fromHeapProfile(source: HeapProfileSource, options?: ConvertOptions & IntegerOptions): Profile
export function fromHeapProfileAsync(
  source: HeapProfileSource,
  options?: ConvertOptions & IntegerOptions,
): Promise<Profile>
/** Converts a heap profile to uncompressed pprof, without making a `Profile`. */
export function fromHeapProfileToBytes(source: HeapProfileSource, options?: ConvertOptions): Bytes
export function fromHeapProfileToBytesAsync(source: HeapProfileSource, options?: ConvertOptions): Promise<Bytes>

/**
 * The time and energy that some code used. A `self` value was spent in that code itself. An `aggregated` value adds
 * the code that it calls, counted once under recursion.
 */
export interface Usage {
  profilerHits: number
  selfCPUTime: number
  aggregatedCPUTime: number
  selfCPUEnergyConsumption: number
  aggregatedCPUEnergyConsumption: number
  selfRAMEnergyConsumption: number
  aggregatedRAMEnergyConsumption: number
}

/** The cost of packages (`extern`) and of the runtime (`langInternal`). */
export interface OutsideUsage {
  externCPUTime: number
  langInternalCPUTime: number
  externCPUEnergyConsumption: number
  langInternalCPUEnergyConsumption: number
  externRAMEnergyConsumption: number
  langInternalRAMEnergyConsumption: number
}

export type OwnerKind = 'project' | 'package' | 'runtime'

export interface PackageSummary extends Usage {
  kind: OwnerKind
  /** `(project)`, `(runtime)`, or the package's name. */
  name: string
  /** The package's version. Empty if unknown. */
  version: string
}

/**
 * One function in one report. A report is the project, or a package as called through one chain of packages.
 * The `intern`, `extern` and `langInternal` values are sums over the links that have this record as their caller.
 */
export interface AccountRecord extends Usage, OutsideUsage {
  /** The id that links use as their `caller` or `callee`. */
  id: string
  /** The chain of packages that leads to this report, each as `name@version`. Empty for the project's report. */
  report: readonly string[]
  /** `'intern'` for the report's own functions, and `'langInternal'` for the runtime functions that they call. */
  section: 'intern' | 'langInternal'
  /** The function's file, relative to the project's root or the package's folder. */
  file: string
  /** The function's name. Empty if it is anonymous. */
  name: string
  /** The line where the function starts, counted from 1. It is 0 if unknown. */
  line: number
  /** The column where the function starts, counted from 1. It is 0 if unknown. */
  column: number
  internCPUTime: number
  internCPUEnergyConsumption: number
  internRAMEnergyConsumption: number
}

/** The calls from one record to another. */
export interface AccountLink extends Usage {
  caller: string
  callee: string
  kind: 'intern' | 'extern' | 'langInternal'
}

export interface AccountTotals {
  profilerHits: number
  cpuTime: number
  /** The time before the first sample, which belongs to no function. */
  leadInTime: number
  /** The time in which a thread was idle. It is part of `cpuTime` unless `idle` is false. */
  idleTime: number
  cpuEnergy: number
  ramEnergy: number
  /** The energy that was measured at times which no sample covers. */
  unattributedCpuEnergy: number
  unattributedRamEnergy: number
}

/**
 * A warning that the source map of the script `file` could not be used, so its functions keep their generated
 * positions. If `file` is empty, the warning is about something else that was skipped or assumed.
 */
export interface SourceMapWarning {
  file: string
  message: string
}

export interface Accounts {
  totals: AccountTotals
  /** The project, the packages from most self time to least, then the runtime. Self values sum to the totals. */
  packages: PackageSummary[]
  records: AccountRecord[]
  links: AccountLink[]
  /** The cost of packages and of the runtime where no project code was among their callers. */
  headless: OutsideUsage
  warnings: SourceMapWarning[]
}

/** Splits a CPU profile's time and energy between the project, its packages and the runtime. */
export function account(source: AccountSource, options?: AccountOptions): Accounts
export function accountAsync(source: AccountSource, options?: AccountOptions): Promise<Accounts>

export interface CpuLocation extends Readonly<Pick<AccountRecord, 'file' | 'name' | 'line' | 'column'>> {
  readonly kind: OwnerKind
  /** `name@version`, when `kind` is `'package'`. */
  readonly package: string | undefined
  /** The script's URL, exactly as the profile has it. */
  readonly url: string
  readonly scriptId: string
}

export interface CpuNode extends Readonly<Usage> {
  /** The node's position in the profile's `nodes`. */
  readonly index: number
  readonly id: number
  readonly parent: CpuNode | undefined
  readonly children: CpuNode[]
  readonly location: CpuLocation
}

export type EnergyValues = readonly [cpu: number, ram: number]

/** A CPU profile's call tree, with the time and energy of each node. */
export class CpuModel {
  constructor(source: CpuProfileSource, options?: Omit<AccountOptions, 'idle'>)
  static createAsync(source: CpuProfileSource, options?: Omit<AccountOptions, 'idle'>): Promise<CpuModel>

  readonly nodeCount: number
  readonly startTime: number
  readonly endTime: number
  readonly warnings: SourceMapWarning[]
  /** The index of each sample's node. */
  readonly samples: readonly number[]
  /** For each sample, the time since the sample before. It is never negative. */
  readonly timeDeltas: readonly number[]
  readonly profilerHitsPerNode: readonly number[]
  /** The self energy of each node. Assign a whole new list to update the nodes. */
  energyValuesPerNode: readonly EnergyValues[]

  /** Returns the node at a position in the profile's `nodes`. The root is at 0. */
  getNode(index: number): CpuNode
  /** Spreads other measurements over the nodes, without changing the model. */
  energyValuesPerNodeByMetricsData(metrics: Metrics): Array<[cpu: number, ram: number]>
}
