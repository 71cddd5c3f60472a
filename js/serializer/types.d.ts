// What `@datadog/pprof` passes to its serializers.

import type { Profile } from '../../index.js'

export interface TreeNode {
  name?: string
  scriptName: string
  scriptId?: number
  lineNumber?: number
  columnNumber?: number
  children: any[]
}

export interface Tick {
  context?: object
  timestamp: bigint
  cpuTime?: number
  asyncId?: number
}

type SpanId = bigint | { toBigInt(): bigint } | null

/** What dd-trace attaches to a tick. */
export interface SpanContext {
  spanId?: SpanId
  rootSpanId?: SpanId
  /** The live tags of the request's span. */
  webTags?: object
  endpoint?: unknown
}

export interface WallNode extends TreeNode {
  hitCount: number
  contexts?: Tick[]
}

export interface WallProfile {
  topDownRoot: WallNode
  startTime: number
  endTime: number
  totalHitCount?: number
  hasCpuTime?: boolean
  nonJSThreadsCpuTime?: number
}

export interface HeapNode extends TreeNode {
  allocations: Array<Record<string, number>>
}

export interface Place {
  file?: string
  line?: number
  column?: number
  name?: string
  missingMapFile?: boolean
}

export interface SourceMapper {
  mappingInfo(place: Place): Place
  /** The maps that have loaded, by script. */
  infoMap?: Map<string, unknown>
  /** The scripts that name a map which is not there. */
  declaredMissingMap?: Set<string>
}

export type LabelCallback = (args: { node: TreeNode; context?: Tick }) => object

export type WallArguments = [
  profile: WallProfile,
  intervalMicros: number,
  mapper?: SourceMapper,
  recomputesInterval?: boolean,
  labelsOf?: LabelCallback,
  sharedKeys?: string[],
  columns?: string,
]

export type HeapArguments = [
  root: HeapNode,
  timeNanos: number,
  intervalBytes: number,
  ignoredPath?: string,
  mapper?: SourceMapper,
  labelsOf?: LabelCallback,
  countsFreed?: boolean,
  columns?: string,
]

export interface SerializerModule {
  serializeTimeProfile(...args: WallArguments): Profile
  serializeHeapProfile(...args: HeapArguments): Profile
}
