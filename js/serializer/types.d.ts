// What `@datadog/pprof` passes to its serializers.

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

export interface WallNode extends TreeNode {
  hitCount: number
  contexts?: Tick[]
}

export interface WallTree {
  topDownRoot: WallNode
  startTime: number
  endTime: number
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
}

export type LabelCallback = (args: { node: TreeNode, context?: Tick }) => object

export type WallArguments = [
  tree: WallTree,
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
