export interface Redirection {
  /** What was asked for: `pprof-format`, `pprof-format/otel`, or the path of dd-trace's own copy. */
  specifier: string
  /** The file that asked, if a file did. */
  importer: string | undefined
}

export interface Report {
  /** What was given this package in place of pprof-format, once for each specifier and importer. */
  redirected: Redirection[]
  /** The files of pprof-format that `require` has loaded all the same. */
  missed: string[]
}

/** What the hook has done in this thread so far. */
export declare function report(): Report
