// The types that the profiler's modules share.

import type { ExportRequest, OtlpBody, Window } from '../generated/rust-types.js'
import type { Handle } from '../native/handle.js'
import type { Bodies } from '../native/types.js'
import type { CapturedProfile, Delivery } from './types.js'

export interface HeapSampling {
  /** The mean number of bytes between two sampled allocations. */
  interval: number
  /** The most frames of a stack. The inspector has a limit of its own. */
  depth: number
  /** Whether objects still count once they are collected. Only the inspector of Node.js 20 or later can do that. */
  keepsCollected?: boolean
}

/** One of V8's profiles while it runs. */
export interface Running {
  /** Stops it, and gives its `Piece` in Rust. The caller closes that. */
  end(): Handle
}

/** A way to V8's profilers. */
export interface Engine {
  readonly name: 'direct' | 'inspector'
  /** How many samples a piece should hold at most, so that ending it is quick. */
  readonly samplesPerPiece: number
  /** Starts a piece. Sampling does not pause as long as one is running. */
  begin(): Running
  /** Starts sampling the heap. Returns false if someone else is doing so. */
  startHeap(sampling: HeapSampling): boolean
  /** The `Allocations` in Rust, if the heap is being sampled. The caller closes them. */
  allocations(): Handle | undefined
  close(): void
}

/** Takes a piece that has ended, and must close it. */
export type PieceTaker = (piece: Handle, window: Window) => void

export interface Endpoint {
  /** Without credentials. */
  url: URL
  headers: Record<string, string>
  /** The limit on one attempt. */
  timeoutMs: number
  tls?: { ca?: Buffer; cert?: Buffer; key?: Buffer }
}

/** The options and the environment, checked and combined. */
export interface Settings {
  service: string
  period: number
  hertz: number
  labels: Array<[string, string]>
  heap: boolean | undefined
  heapSampling: HeapSampling
  sourceMaps: boolean
  stripPaths: ExportRequest['stripPaths']
  pyroscope?: Endpoint
  otlp?: Endpoint & OtlpBody
  dir?: { path: string; maxBytes: number }
  onProfile?: (profile: CapturedProfile) => unknown
  /** Whether the environment turns profiling off on purpose. */
  isDisabled: boolean
}

/** A period that has been encoded. */
export interface Exported {
  start: Date
  durationMs: number
  bodies: Bodies
}

/** One thing to deliver. */
export interface Parcel {
  bytes: number
  /** Makes one attempt. It rejects with a `PassingError` if the attempt may be repeated. */
  send(signal: AbortSignal): Promise<unknown>
}

export interface Destination {
  name: Delivery['destination']
  /** How a warning names it. It holds no credentials. */
  description: string
  parcelsOf(period: Exported): Parcel[]
}
