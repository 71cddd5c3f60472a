import type { Format } from '../reader/types.js'

/** How a command declares one of its flags. */
export interface Flag {
  help: string
  /** The letter that may stand for it, as in `-o`. */
  short?: string
  /** What the help calls its value. Without one, the flag is a switch. */
  value?: string
  /** Turns the text into the value. For bad text, it throws an error that says what it expected. */
  read?: (text: string) => unknown
  /** Whether it may be given several times. Its value is then an array. */
  repeats?: boolean
  /** Whether the words after it are values too, as a shell's `*` gives them. */
  gathers?: boolean
}

/** Flags by their long names, without the dashes in front. */
export type FlagGroup = Record<string, Flag>

/** What a file in `commands/` exports. */
export interface Command {
  summary: string
  /** What the help calls the words that are not flags. */
  operands: string
  /** How many of those words it takes. */
  files: [min: number, max: number]
  /** Whether the operands are a command to run, so that the first one ends our flags. */
  runsOperands?: boolean
  flags: FlagGroup
  examples: string[]
  /** Resolves to the exit code, or to nothing for 0. */
  run(files: string[], flags: Flags): Promise<number | void>
}

/** A percentage as it was typed, and as an exact fraction. */
export interface Share {
  text: string
  numerator: bigint
  denominator: bigint
}

interface InputFlags {
  format?: Format
  root?: string
  sourceMaps?: string[]
  noSourceMaps?: boolean
  noThreads?: boolean
  maxBytes?: number
  maxMemory?: number
}

interface FilterFlags {
  focus?: RegExp
  ignore?: RegExp
  file?: RegExp
  label?: string[]
  since?: string
  until?: string
  hide?: RegExp
  prune?: boolean
}

interface ReportFlags {
  sampleType?: string
  by?: string
  sort?: 'flat' | 'cum'
  limit?: number
  idle?: boolean
  json?: boolean
  markdown?: boolean
  output?: string
}

interface SaveFlags {
  to?: string
  lines?: boolean
  service?: string
  time?: bigint
}

interface ComparisonFlags {
  base?: string[]
  next?: string[]
  failAbove?: Share
  normalize?: boolean
}

/** The values of the flags that were given, by their names in camel case. A command sees only those it declares. */
export interface Flags extends InputFlags, FilterFlags, ReportFlags, SaveFlags, ComparisonFlags {
  help?: boolean

  // account
  workspaces?: boolean
  metrics?: string
  beginTimeNs?: string
  allowPartialMetrics?: boolean

  // doctor
  hook?: boolean

  // stalls
  minDuration?: string

  // flamegraph
  title?: string
  source?: boolean

  // record
  heap?: boolean
  allocations?: boolean
  delay?: number
  duration?: number
  pid?: number
  port?: number
  noInlining?: boolean
  runs?: number
}
