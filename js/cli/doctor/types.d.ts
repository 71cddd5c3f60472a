export type Manager = 'npm' | 'pnpm' | 'yarn' | 'bun'

export interface Project {
  /** The package that `doctor` was pointed at. */
  folder: string
  /** Where the lockfile and the overrides are. */
  root: string
  /** The packages to check: `folder`, and its workspaces if it has any. */
  members: string[]
  /** Whether the workspaces were found without their patterns, because the binary did not load. */
  areWorkspacesGuessed: boolean
  manager: Manager
  /** The path of the runtime of Yarn's Plug'n'Play, if the project uses that. */
  pnpRuntime: string | undefined
  /** Before 10.5, pnpm reads overrides only from `package.json`. */
  isOldPnpm: boolean
}

/** An installed package. */
export interface Installed {
  name: string
  version: string
  path: string
}

/** A package that depends on pprof-format. */
export interface InstalledConsumer extends Installed {
  resolvesTo?: Installed
}

/** A copy of dd-trace. */
export interface InstalledTracer extends Installed {
  /** The folder of the pprof-format that is bundled inside it. */
  ownCopy?: string
  /** Its `@datadog/pprof`. */
  profiler?: Installed
}

/** A copy of this package that a member of the project can require. */
export interface OurCopy {
  member: string
  /** The name to require it by, which is `pprof-format` under an override. */
  as: string
  path: string
}

/** What is found by following the dependencies of some members. */
export interface Survey {
  consumers: InstalledConsumer[]
  tracers: InstalledTracer[]
  /** Profilers that do not use pprof-format. */
  unreached: Installed[]
  ours: OurCopy[]
  /** How many packages were found in all. */
  installed: number
}

/** How a service is told to load the hook. */
export interface Hook {
  /** The setting that names it, such as `NODE_OPTIONS`. */
  source: string
  /** The folder of the copy of this package that it loads. */
  copy?: string
  /** Why it will not work. */
  problem?: string
}

/** A member of the project, which may be started with the hook or without it. */
export interface Service {
  folder: string
  ours: OurCopy[]
  hook: Hook | undefined
}

/** What keeps a copy of this package from using its binary. */
export type Obstacle = 'variable' | 'no-addons' | 'platform' | 'install'

export interface Consumer extends InstalledConsumer {
  /** Whether it gets the native back end. */
  ok: boolean
  /** How it gets this package, if it does. */
  through?: 'hook' | 'override'
  backend?: 'native' | 'js'
  obstacle?: Obstacle
  reason: string
}

export interface Tracer extends InstalledTracer {
  hooked: boolean
  /** What the hook does, or would do, with the installed serializer. */
  serializer: { state: string; reason: string }
}

/** How `pprof-format-native/profiler` would take its samples. */
export interface ProfilerEngine {
  /** It is `'none'` if the profiler cannot run. */
  engine: 'direct' | 'inspector' | 'none'
  reason: string
}

/** The steps that mend one fault. */
export interface Cure {
  title: string
  /** The settings to add to files. */
  edits: Array<{ file: string; add: object }>
  /** Where to run the commands. */
  folder: string
  commands: string[]
  /** A flag to start Node.js with. */
  flag?: string
}

/** What `doctor --json` prints. */
export interface Diagnosis extends Pick<Project, 'folder' | 'root' | 'manager' | 'areWorkspacesGuessed'> {
  ok: boolean
  plugAndPlay: boolean
  hooks: Array<{ folder: string; source: string; problem?: string }>
  consumers: Consumer[]
  tracers: Tracer[]
  unreached: Installed[]
  profiler: ProfilerEngine
  cures: Cure[]
}
