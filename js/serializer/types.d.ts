// What `@datadog/pprof` passes to its serializers, and how the walk sees that.

import type { Profile, ProfileInput } from '../../index.js'
import type { FrameOptions } from './frames.js'
import type { WalkTape } from './walk-tape.js'

export interface TreeNode {
  name?: string
  scriptName: string
  scriptId?: number
  lineNumber?: number
  columnNumber?: number
  children: TreeNode[]
}

/** One moment at which the wall profiler took a sample. */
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
  children: WallNode[]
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
  children: HeapNode[]
  allocations: Array<Record<string, number>>
}

/** A position in a script, or in the source that it maps to. */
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

/** A wall or a heap tree, as the walk sees it. An item is a tick or an allocation: what may become a sample. */
export interface Tree<Node extends TreeNode = TreeNode> {
  /** The nodes at the top. */
  children: Node[]
  frameOptions: FrameOptions
  /** The profile's fields that are known at the call. */
  times: ProfileInput
  /** Called before the first node. */
  begin(tape: WalkTape): Pick<ProfileInput, 'sampleType' | 'periodType' | 'period'>
  /** Called before a node's items. Returns how many it has. */
  enter(tape: WalkTape, node: Node): number
  item(tape: WalkTape, node: Node, index: number): void
  /** Called after a node's items, and before its children. */
  leave(tape: WalkTape, node: Node): void
}
