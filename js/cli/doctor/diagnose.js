// Finds out what each consumer of pprof-format in a project gets.
'use strict'

const path = require('path')
const { UserError } = require('../errors.js')
const { backendCure, hookCure, overrideCure } = require('./cures.js')
const { findHook } = require('./hook.js')
const { Prober } = require('./prober.js')
const { findProject } = require('./project.js')

/** @import { Consumer, Cure, Diagnosis, InstalledConsumer, InstalledTracer } from './types.js' */
/** @import { ProfilerEngine, Project, Service, Survey, Tracer } from './types.js' */

const THIS_COPY = path.join(__dirname, '..', '..', '..')

/** An installed project: its packages, and which of its services load each of them. */
class Examination {
  #project
  #prober

  /**
   * @param {Project} project
   * @param {boolean} isHookDeclared
   */
  constructor(project, isHookDeclared) {
    this.#project = project
    this.#prober = new Prober(project)
    this.found = this.#survey(project.members)
    if (this.found.installed === 0) {
      throw new UserError(`no packages are installed in ${project.folder}; run ${project.manager} install first`)
    }
    this.services = project.members.map(member => this.#describeService(member, isHookDeclared))
  }

  /**
   * @param {string[]} members
   * @returns {Survey}
   */
  #survey(members) {
    const { answer, failure } = this.#prober.ask('survey', members)
    if (answer === undefined) throw new UserError(failure)
    return answer
  }

  /**
   * @param {string} folder
   * @param {boolean} isHookDeclared
   * @returns {Service}
   */
  #describeService(folder, isHookDeclared) {
    const { root, pnpRuntime } = this.#project
    const own = this.found.ours.filter(copy => copy.member === folder)
    // A workspace can require the root's dependencies too, except under Plug'n'Play.
    const inherited = pnpRuntime || folder === root ? [] : this.#survey([root]).ours
    const ours = [...own, ...inherited]
    return { folder, ours, hook: findHook(folder, ours, isHookDeclared) }
  }

  /**
   * The services that load a package.
   * @param {string} packageFolder
   * @returns {Service[]}
   */
  #servicesLoading(packageFolder) {
    // Telling them apart takes a process for each, and matters only for the hook.
    const hookMatters = this.found.tracers.length > 0 || this.services.some(({ hook }) => hook)
    if (this.services.length === 1 || !hookMatters) return this.services

    const loading = this.services.filter(({ folder }) => {
      const { consumers, tracers } = this.#survey([folder])
      return [...consumers, ...tracers].some(({ path }) => path === packageFolder)
    })
    if (loading.length <= 1) return loading
    // The root's `node_modules` holds its workspaces' packages, which does not make the root a service.
    return loading.filter(({ folder, hook }) => hook || folder !== this.#project.root)
  }

  /**
   * The copy of this package that the hook gives to a package, if every service that loads it has a working hook.
   * @param {string} packageFolder
   * @returns {string | undefined}
   */
  #copyFromHook(packageFolder) {
    const hooks = this.#servicesLoading(packageFolder).map(({ hook }) => hook)
    return hooks.every(hook => hook && !hook.problem) ? hooks[0]?.copy : undefined
  }

  /**
   * @param {InstalledConsumer} consumer
   * @returns {Consumer}
   */
  checkConsumer(consumer) {
    const { resolvesTo } = consumer
    const fromHook = this.#copyFromHook(consumer.path)
    const fromOverride = resolvesTo?.name === 'pprof-format-native' ? resolvesTo.path : undefined
    const copy = fromHook ?? fromOverride
    if (copy === undefined) {
      const reason = resolvesTo ? 'neither an override nor the hook replaces it' : 'pprof-format is not installed'
      return { ...consumer, ok: false, reason }
    }
    const through = fromHook ? 'hook' : 'override'
    const { answer, failure } = this.#prober.ask('backend', copy)
    if (answer === undefined) return { ...consumer, through, reason: failure, obstacle: 'install', ok: false }
    return { ...consumer, through, ...answer, ok: answer.backend === 'native' }
  }

  /**
   * @param {InstalledTracer} tracer
   * @returns {Tracer}
   */
  checkTracer(tracer) {
    const fromHook = this.#copyFromHook(tracer.path)
    const hooked = fromHook !== undefined
    if (tracer.profiler === undefined) {
      return { ...tracer, hooked, serializer: { state: 'unsupported', reason: '@datadog/pprof is not installed' } }
    }
    const copy = fromHook ?? this.found.ours[0]?.path ?? THIS_COPY
    const folders = { copy, tracer: tracer.path, profiler: tracer.profiler.path }
    const { answer, failure } = this.#prober.ask('serializer', folders)
    return { ...tracer, hooked, serializer: answer ?? { state: 'unsupported', reason: failure } }
  }

  /** @returns {ProfilerEngine} */
  checkProfiler() {
    const [copy] = this.services.flatMap(({ ours }) => ours)
    const { answer, failure } = this.#prober.ask('engine', copy?.path ?? THIS_COPY)
    return answer ?? { engine: 'none', reason: failure }
  }

  /**
   * @param {Consumer[]} consumers
   * @returns {Cure[]}
   */
  curesFor(consumers) {
    const project = this.#project
    const traced = this.found.tracers.flatMap(tracer => this.#servicesLoading(tracer.path))
    const needHook = new Set([
      ...traced.filter(({ hook }) => !hook),
      ...this.services.filter(({ hook }) => hook?.problem),
    ])
    const needsOverride = consumers.some(({ through }) => through === undefined)
    const obstacles = new Set(consumers.flatMap(({ obstacle }) => obstacle ?? []))
    return [
      ...Array.from(needHook, service => hookCure(project, service)),
      ...(needsOverride ? [overrideCure(project)] : []),
      ...Array.from(obstacles, obstacle => backendCure(project, obstacle)),
    ]
  }
}

/**
 * @param {string} folder A real path.
 * @param {boolean} isHookDeclared Whether the user says that the service starts with the hook.
 * @returns {Diagnosis}
 */
function diagnose(folder, isHookDeclared) {
  const project = findProject(folder)
  const examination = new Examination(project, isHookDeclared)
  const { found, services } = examination
  const consumers = found.consumers.map(consumer => examination.checkConsumer(consumer))
  return {
    ok: consumers.every(({ ok }) => ok),
    folder: project.folder,
    root: project.root,
    manager: project.manager,
    plugAndPlay: project.pnpRuntime !== undefined,
    areWorkspacesGuessed: project.areWorkspacesGuessed,
    hooks: services.flatMap(({ folder, hook }) => (hook ? { folder, source: hook.source, problem: hook.problem } : [])),
    consumers,
    tracers: found.tracers.map(tracer => examination.checkTracer(tracer)),
    unreached: found.unreached,
    profiler: examination.checkProfiler(),
    cures: examination.curesFor(consumers),
  }
}

module.exports = { diagnose }
