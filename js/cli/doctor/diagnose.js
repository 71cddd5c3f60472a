// Finds out what each consumer of pprof-format in a project gets.
'use strict'

const { spawnSync } = require('child_process')
const path = require('path')
const { UserError } = require('../arguments.js')
const { backendCure, hookCure, overrideCure } = require('./cures.js')
const { findHook } = require('./hook.js')
const { findProject } = require('./project.js')

/** @import { Consumer, Diagnosis, Project, Survey, Tracer } from './types.js' */

const THIS_COPY = path.join(__dirname, '..', '..', '..')
const PROBE_TIMEOUT_MS = 60_000

/**
 * @param {Project} project
 * @returns {(question: string, about: unknown) => { answer?: any, failure?: string }}
 */
function prober({ pnp, root }) {
  // Without the preloads, which could start a profiler.
  const env = { ...process.env, NODE_OPTIONS: /--no-addons\b/.exec(process.env.NODE_OPTIONS ?? '')?.[0] ?? '' }
  // This very file may be in one of the archives that the running Plug'n'Play opens.
  const runtime = pnp ?? (process.versions.pnp && require.resolve('pnpapi'))
  const args = [...(runtime ? ['-r', runtime] : []), path.join(__dirname, 'probe.js')]
  const answers = new Map()
  return (question, about) => {
    const input = JSON.stringify({ question, about })
    if (!answers.has(input)) {
      const run = spawnSync(process.execPath, args, {
        cwd: root,
        env,
        input,
        encoding: 'utf8',
        timeout: PROBE_TIMEOUT_MS,
        maxBuffer: Infinity,
      })
      const last = run.status === 0 && /^{.*}$/m.exec(run.stdout)?.[0]
      answers.set(
        input,
        last
          ? JSON.parse(last)
          : {
              failure: `the check ended with ${run.error?.message ?? run.signal ?? run.stderr.match(/^\w*Error.*/m)?.[0] ?? run.status}`,
            },
      )
    }
    return answers.get(input)
  }
}

/**
 * @param {string} folder A real path.
 * @param {boolean} isHookDeclared
 * @returns {Diagnosis}
 */
function diagnose(folder, isHookDeclared) {
  const project = findProject(folder)
  const ask = prober(project)
  /**
   * @param {string[]} members
   * @returns {Survey}
   */
  const survey = members => {
    const { answer, failure } = ask('survey', members)
    if (failure !== undefined) throw new UserError(failure)
    return answer
  }
  const all = survey(project.members)
  if (all.installed === 0)
    throw new UserError(`no packages are installed in ${project.folder}; run ${project.manager} install first`)

  // Each member is a service of its own, with or without the hook.
  const services = project.members.map(member => {
    const hoisted = project.pnp || member === project.root ? [] : survey([project.root]).ours
    const ours = [...all.ours.filter(copy => copy.member === member), ...hoisted]
    return { member, ours, hook: findHook(member, ours, isHookDeclared) }
  })
  const hasHooks = services.some(({ hook }) => hook)
  /**
   * The services that load a package, leaving out a root that only holds the workspaces' packages.
   * @param {string} used
   */
  const servicesOf = used => {
    if (services.length === 1 || !(hasHooks || all.tracers.length > 0)) return services
    const users = services.filter(({ member }) => {
      const { consumers, tracers } = survey([member])
      return [...consumers, ...tracers].some(({ path }) => path === used)
    })
    return users.length > 1 ? users.filter(({ member, hook }) => hook || member !== project.root) : users
  }
  /**
   * The copy of ours that the hook gives a package, if every service that loads it has the hook.
   * @param {string} used
   */
  const hookedCopy = used => {
    const hooks = servicesOf(used).map(({ hook }) => hook)
    return hooks.every(hook => hook && !hook.problem) ? hooks[0]?.copy : undefined
  }

  /** @type {Consumer[]} */
  const consumers = all.consumers.map(consumer => {
    const hooked = hookedCopy(consumer.path)
    const copy = hooked ?? (consumer.resolvesTo?.name === 'pprof-format-native' ? consumer.resolvesTo.path : undefined)
    if (copy === undefined) {
      return {
        ...consumer,
        ok: false,
        reason: consumer.resolvesTo ? 'neither an override nor the hook replaces it' : 'pprof-format is not installed',
      }
    }
    const { answer, failure } = ask('backend', copy)
    return {
      ...consumer,
      through: hooked ? 'hook' : 'override',
      reason: failure,
      ...answer,
      ok: answer?.backend === 'native',
    }
  })

  /** @type {Tracer[]} */
  const tracers = all.tracers.map(tracer => {
    const copy = hookedCopy(tracer.path)
    const { profiler } = tracer
    const probed =
      profiler &&
      ask('serializer', { copy: copy ?? all.ours[0]?.path ?? THIS_COPY, tracer: tracer.path, profiler: profiler.path })
    const { state = 'unsupported', reason = probed?.failure ?? '@datadog/pprof is not installed' } =
      probed?.answer ?? {}
    return { ...tracer, hooked: copy !== undefined, serializer: { state, reason } }
  })

  const unreplaced = consumers.filter(({ through }) => through === undefined)
  const needHook = new Set([
    ...tracers.flatMap(({ path }) => servicesOf(path)).filter(({ hook }) => !hook),
    ...services.filter(({ hook }) => hook?.problem),
  ])
  const cures = [
    ...[...needHook].map(({ member, ours }) =>
      hookCure(
        project,
        member,
        ours.some(({ as }) => as === 'pprof-format-native'),
      ),
    ),
    ...(unreplaced.length > 0 ? [overrideCure(project)] : []),
    ...[...new Set(consumers.filter(({ through, ok }) => through && !ok).map(({ reason }) => reason))].map(reason =>
      backendCure(project, reason),
    ),
  ]
  const hooks = services.flatMap(({ member, hook }) =>
    hook ? { folder: member, source: hook.source, problem: hook.problem } : [],
  )
  const { folder: own, root, manager, pnp } = project
  return {
    ok: consumers.every(({ ok }) => ok),
    folder: own,
    root,
    manager,
    plugAndPlay: pnp !== undefined,
    hooks,
    consumers,
    tracers,
    unreached: all.unreached,
    cures,
  }
}

module.exports = { diagnose }
