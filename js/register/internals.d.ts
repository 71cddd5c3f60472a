// The private members of Node's `Module` that the hook uses.

export interface ModuleInternals {
  /** `require.cache`. */
  _cache: NodeJS.Dict<NodeJS.Module>
  /** The file that a path names, with its extension, or false. */
  _findPath(request: string, paths: string[] | null, isMain: boolean): string | false
  /** What `require` calls. It returns the module's exports. */
  _load(specifier: string, parent: NodeJS.Module | undefined, ...rest: unknown[]): unknown
  /** What `require.resolve` calls, and `_load` too. */
  _resolveFilename(specifier: string, parent: NodeJS.Module | undefined, ...rest: unknown[]): string
  prototype: NodeJS.Module & {
    /** Runs a module's source. */
    _compile(source: string, file: string, ...rest: unknown[]): unknown
  }
}
