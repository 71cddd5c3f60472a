export type Manager = 'npm' | 'pnpm' | 'yarn' | 'bun'

export interface Project {
  folder: string
  /** Where the lockfile and the overrides are. */
  root: string
  manager: Manager
  /** The path of Plug'n'Play's runtime. */
  pnp: string | undefined
  /** Before 10.5, pnpm reads overrides only from `package.json`. */
  isOldPnpm: boolean
  /** The folders that were asked about: one, or a root and its workspaces. */
  members: string[]
}

export interface Installed {
  name: string
  version: string
  path: string
}

export interface Survey {
  consumers: Array<Installed & { resolvesTo?: Installed }>
  tracers: Array<Installed & { ownCopy?: string; profiler?: Installed }>
  /** Profilers that do not use pprof-format. */
  unreached: Installed[]
  /** The copies of this package that members can require, and by which name. */
  ours: Array<{ member: string; as: string; path: string }>
  installed: number
}

export interface Hook {
  source: string
  copy?: string
  problem?: string
}

export type Consumer = Survey['consumers'][number] & {
  ok: boolean
  through?: 'hook' | 'override'
  backend?: 'native' | 'js'
  reason: string
}

export type Tracer = Survey['tracers'][number] & {
  hooked: boolean
  /** What the hook does, or would do, with the installed serializer. */
  serializer: { state: string; reason: string }
}

export interface Cure {
  title: string
  edits: Array<{ file: string; add: object }>
  /** Where to run the commands. */
  folder: string
  commands: string[]
  /** For Node.js. */
  flag?: string
}

export interface Diagnosis extends Pick<Project, 'folder' | 'root' | 'manager'> {
  ok: boolean
  plugAndPlay: boolean
  hooks: Array<{ folder: string; source: string; problem?: string }>
  consumers: Consumer[]
  tracers: Tracer[]
  unreached: Installed[]
  cures: Cure[]
}
