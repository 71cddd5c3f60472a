// `pprof-format-native/register`: what the preload hook reports.

export interface Redirection {
  /** What was asked for: `pprof-format`, `pprof-format/otel`, or the path of dd-trace's own copy. */
  specifier: string
  /** The file that asked, if a file did. */
  importer: string | undefined
}

export interface SerializerReport {
  /**
   * - `'active'`: we serialize dd-trace's profiles, so its exports do not block.
   * - `'off'`: `PPROF_FORMAT_NATIVE_SERIALIZER=off`.
   * - `'unsupported'`: `@datadog/pprof`'s own serializer runs.
   * - `'not loaded'`: nothing has loaded `@datadog/pprof`.
   */
  state: 'active' | 'off' | 'unsupported' | 'not loaded'
  reason: string
}

export interface Report {
  /** What was given this package in place of pprof-format, once for each specifier and importer. */
  redirected: Redirection[]
  /** The files of pprof-format that have loaded all the same. */
  missed: string[]
  serializer: SerializerReport
}

/** What the hook has done in this thread so far. */
export declare function report(): Report
