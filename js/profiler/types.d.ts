/** Keys and values. A value that is empty, null or undefined gives no label. */
export type Labels = Record<string, string | number | bigint | boolean | null | undefined>

export interface Receiver {
  /** The server's base URL. A user and password in it become Basic authentication. */
  url: string | URL
  /** Sent with each upload to this receiver, and to no other. */
  headers?: Record<string, string>
  /** Sent as `Authorization: Bearer`. */
  token?: string
  /** With `password`, sent as `Authorization: Basic`. */
  user?: string
  password?: string
  /** Sent as `X-Scope-OrgID`. */
  tenant?: string
}

export interface Folder {
  path: string
  /** Past this size, the oldest profiles in the folder are removed. By default, 100 MiB. */
  maxBytes?: number
}

export interface CapturedProfile {
  type: 'wall' | 'heap'
  /** Gzipped pprof. */
  bytes: Uint8Array
  /** When its period began. */
  start: Date
  durationMs: number
}

export interface StartOptions {
  /** By default, `OTEL_SERVICE_NAME` or `PYROSCOPE_APPLICATION_NAME`. */
  service?: string
  /** A Pyroscope server, whose `/ingest` gets the profiles. */
  pyroscope?: string | URL | Receiver
  /** An OTLP/HTTP endpoint. `/v1development/profiles` is added to its path. */
  otlp?: string | URL | Receiver
  /** A folder for gzipped pprof files. */
  dir?: string | Folder
  /** Takes each profile. If it returns a promise, the next call waits for that. */
  onProfile?: (profile: CapturedProfile) => unknown
  /** The milliseconds that one profile covers. By default, 60000. */
  period?: number
  /** Samples a second. By default, 100. */
  hertz?: number
  /** Labels for every sample. */
  labels?: Labels
  /** Whether the live heap is profiled too. By default it is under the direct engine, and not under the portable one. */
  heap?: boolean
  /** Whether source maps are applied. By default they are. */
  sourceMaps?: boolean
}

export interface Profiler {
  /** How the samples are taken. It is `'none'` if nothing is being profiled. */
  readonly engine: 'direct' | 'inspector' | 'none'
  /** Calls `callback`, and labels the samples taken until it returns. The labels do not follow an `await`. */
  withLabels<Result>(labels: Labels, callback: () => Result): Result
  /** Sends the last period and stops. It gives up on a destination after 2 seconds, and never rejects. */
  stop(): Promise<void>
}

/** What became of one upload, file or call. */
export interface Delivery {
  destination: 'pyroscope' | 'otlp' | 'dir' | 'onProfile'
  bytes: number
  /** `'dropped'` means that it made room for a newer one in a full queue. */
  outcome: 'sent' | 'failed' | 'dropped'
  attempts: number
  /** Why it was not sent. It never holds credentials. */
  reason?: string
}

/** Published on the diagnostics channel `pprof-format-native:profiler`, once a period's deliveries have ended. */
export interface PeriodMessage {
  engine: 'direct' | 'inspector'
  start: Date
  durationMs: number
  samples: number
  /** The longest stretch for which the profiler's own code held the event loop. */
  longestBlockMs: number
  /** The sum of those stretches. */
  mainThreadMs: number
  deliveries: Delivery[]
}

/** Starts profiling this thread. If it is being profiled already, this returns that profiler. */
export function start(options?: StartOptions): Profiler
