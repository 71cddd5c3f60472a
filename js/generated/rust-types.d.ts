// Generated from the declarations in Rust by `npm run generate`. Do not edit.

/** A function whose callees hold growth that no row shows. The values leave out the rows that regressed. */
export type Caller = {
  base: number
  next: number
  change: number
  name: string
  file: string
  line: number
}

export type Comparison = {
  sampleType: SampleType
  runs: RunCounts
  regressed: boolean
  total: Estimate
  /** Those that regressed come first, and then the largest changes. */
  rows: Array<JudgedFunction>
  callers: Array<Caller>
  paired: Array<Pair>
  elapsed?: Elapsed
  /** The share of intervals that hold the true change. */
  confidence: number
  /** Whether a row that regressed may hold the time of a function that V8 inlined into it. */
  mayBlameCaller: boolean
  warnings: Array<string>
}

/** The mean length of a run, in nanoseconds. */
export type Elapsed = {
  base: number
  next: number
  change: number
}

/** Means for one run. The true change is between `low` and `high`. */
export type Estimate = {
  base: number
  next: number
  change: number
  low: number
  high: number
  /** Whether even `low` reaches the limit. */
  regressed: boolean
}

export type GateSettings = {
  sampleType?: string
  /** A share of the base total. */
  failAbove: number
  normalize: boolean
  /** Whether the values are taken as they are, with no allowance for noise. */
  exact: boolean
}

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

/** A heavy function that has another name or file on the base side. */
export type Pair = {
  base: Place
  next: Place
  reason: Reason
}

export type Place = {
  name: string
  file: string
  line: number
}

export type Reason = "renamed" | "moved" | "rehashed"

export type RunCounts = {
  base: number
  next: number
}

export type SampleType = {
  type: string
  unit: string
}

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
