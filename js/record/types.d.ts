import type { OpenOptions, ProfileReader } from '../reader/types.js'

interface RecordingOptions extends Pick<OpenOptions, 'sourceMaps' | 'maxMemory'> {
  /**
   * Records the heap instead of time: `inuse_space` and `alloc_space`. Node's inspector can count only one of them.
   * Where it is the engine, `true` gives the first and `'allocations'` the second.
   */
  heap?: boolean | 'allocations' | undefined
  /** The milliseconds to leave out at the start. */
  delay?: number | undefined
  /** The milliseconds to record, after the delay. By default, until the process ends. */
  duration?: number | undefined
}

export interface RecordOptions extends RecordingOptions {
  /** Whether V8 may inline functions, which can book a function's time to its caller. `true` by default. */
  inlining?: boolean | undefined
  cwd?: string | undefined
  env?: Record<string, string | undefined> | undefined
  /** The command's standard streams, each of which may be a file descriptor. `'inherit'` by default. */
  stdio?: 'inherit' | 'ignore' | Array<'inherit' | 'ignore' | number> | undefined
}

/** How a command ended. One of the two is null. */
export interface Ending {
  code: number | null
  signal: string | null
}

export interface Recording {
  /** Sends the command a signal, `'SIGTERM'` by default. */
  kill(signal?: string): void
  ended: Promise<Ending>
  /** Resolves when the command has ended or the duration is over. It rejects if no process left a profile. */
  profile: Promise<ProfileReader>
}

export interface RecordProcessOptions extends RecordingOptions {
  /** The port of the process's inspector, if that is open already on one that its flags do not name. */
  port?: number | undefined
  /** An `AbortSignal` that ends the recording early. What has been recorded is kept. */
  signal?: { readonly aborted: boolean } | undefined
}

/** Starts a command, and profiles every Node.js process and worker in it. No shell is used. */
export declare function record(command: readonly string[], options?: RecordOptions): Recording

/** Profiles a Node.js process that is running, through its inspector. It closes the inspector again if it opened it. */
export declare function recordProcess(pid: number, options?: RecordProcessOptions): Promise<ProfileReader>
