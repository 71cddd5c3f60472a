// The types that the modules of `record` share. Times are in microseconds on the clock of `js/profiler/clock.js`.

import type { HeapValue } from '../generated/rust-types.js'

/** What the recorder tells each thread of the command. */
export interface AgentSettings {
  folder: string
  /** What the portable engine is to count of the heap. The direct one counts both. Without it, time is recorded. */
  heap?: HeapValue | undefined
  inlining: boolean
  /** Whether the maps of scripts that are compiled in memory are wanted. */
  sourceMaps: boolean
  from: number
  until?: number | undefined
}

/** The options of a recording, checked. */
export interface Plan {
  heap: HeapValue | undefined
  delayMicros: number
  durationMicros: number | undefined
  inlining: boolean
  openOptions: import('../reader/open.js').Settings
}

/** Records one thread of the command. */
export interface ThreadRecorder {
  /** Writes all that is left, and stops. A second call does nothing. */
  finish(): void
  /** Is called when the program has started a worker. */
  afterWorker?(worker: import('worker_threads').Worker): void
  /** Is called before and after `vm` runs a script that it may terminate. */
  countLimitedScript?(change: 1 | -1): void
  /** Is called before the program terminates a worker. */
  beforeTerminate?(worker: import('worker_threads').Worker): void
  /** A worker of the recorder's own, of which the program must not hear. */
  ownWorker?: object | undefined
}

/** Saves a script that was compiled in memory, by the path or URL that V8 knows it by. Its map is JSON. */
export type SaveScript = (file: string, script: { code?: string; map: string }) => void

/** The inspector of one thread of another process. */
export interface RemoteSession {
  post(method: string, params?: object): Promise<RemoteAnswer>
  on(event: string, listener: (params: RemoteEvent) => void): unknown
  /** Resolves when the thread or the connection has gone. */
  closed: Promise<void>
}

/** The members that we read of any of the inspector's answers. */
export interface RemoteAnswer {
  result?: { value?: unknown; objectId?: string }
  exceptionDetails?: { text: string; exception?: { description?: string } }
  profile?: unknown
}

/** The same for its events. */
export interface RemoteEvent {
  title?: string
  profile?: unknown
  sessionId: string
  message: string
}
