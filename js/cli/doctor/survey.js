// Follows a project's dependencies as Node.js resolves them. It runs no package's code.
'use strict'

const fs = require('fs')
const path = require('path')
const { ancestors, readManifest, subfolders } = require('../../project/manifest.js')

/** @import { Installed, Survey } from './types.js' */

/** Profilers that encode with protobufjs, and so gain nothing from this package. */
const UNREACHED = ['pprof', '@google-cloud/profiler']

/** @typedef {{ resolveToUnqualified(name: string, from: string): string }} PnpApi */

/** What Yarn's Plug'n'Play adds to `module`. */
const yarn = /** @type {{ findPnpApi?(from: string): PnpApi | null }} */ (require('module'))

/**
 * Resolves the name of a package, as `require` in the folder `from` would.
 * @param {string} name
 * @param {string} from
 * @returns {string | undefined} The package's real folder.
 */
function locate(name, from) {
  try {
    const pnp = yarn.findPnpApi?.(from + path.sep)
    if (pnp) return path.resolve(pnp.resolveToUnqualified(name, from + path.sep))
  } catch {
    return undefined
  }
  const candidates = ancestors(from).map(above => path.join(above, 'node_modules', name))
  const folder = candidates.find(candidate => fs.existsSync(path.join(candidate, 'package.json')))
  return folder && fs.realpathSync(folder)
}

/**
 * @param {string} folder
 * @returns {Installed}
 */
function describe(folder) {
  const { name = path.basename(folder), version = '' } = readManifest(folder) ?? {}
  return { name: String(name), version: String(version), path: folder }
}

/**
 * @param {string} name
 * @param {string} from
 * @returns {Installed | undefined}
 */
function findInstalled(name, from) {
  const folder = locate(name, from)
  return folder === undefined ? undefined : describe(folder)
}

/** @param {string} folder */
const visibleNames = folder => subfolders(folder).flatMap(({ name }) => (name.startsWith('.') ? [] : name))

/**
 * The names of all that is in a package's `node_modules`. A deployment may hold packages that no manifest lists.
 * @param {string} folder
 * @returns {string[]}
 */
function namesInNodeModules(folder) {
  const modules = path.join(folder, 'node_modules')
  return visibleNames(modules).flatMap(name => {
    const isScope = name.startsWith('@')
    return isScope ? visibleNames(path.join(modules, name)).map(inner => `${name}/${inner}`) : name
  })
}

/**
 * The names of a package's dependencies. Only the project's own members have their dev dependencies installed.
 * @param {string} folder
 * @param {boolean} isMember
 * @returns {{ required: string[], listed: string[] }} `listed` has the optional ones and the peers too.
 */
function dependenciesOf(folder, isMember) {
  const manifest = readManifest(folder) ?? {}
  const required = { ...manifest.dependencies, ...(isMember && manifest.devDependencies) }
  const listed = { ...required, ...manifest.optionalDependencies, ...manifest.peerDependencies }
  return { required: Object.keys(required), listed: Object.keys(listed) }
}

/**
 * @param {Installed} tracer
 * @returns {import('./types.js').InstalledTracer}
 */
function describeTracer(tracer) {
  const bundled = path.join(tracer.path, 'vendor', 'dist', 'pprof-format')
  const ownCopy = fs.existsSync(bundled) ? bundled : undefined
  return { ...tracer, ownCopy, profiler: findInstalled('@datadog/pprof', tracer.path) }
}

/**
 * @param {string[]} members The folders to start from.
 * @returns {Survey}
 */
function survey(members) {
  /** @type {Survey} */
  const found = { consumers: [], tracers: [], unreached: [], ours: [], installed: 0 }
  // The loop also visits the folders that it adds.
  const folders = new Set(members)
  for (const folder of folders) {
    const isMember = members.includes(folder)
    const { required, listed } = dependenciesOf(folder, isMember)
    for (const name of isMember ? [...listed, ...namesInNodeModules(folder)] : listed) {
      const dependency = locate(name, folder)
      if (dependency === undefined) continue
      folders.add(dependency)
      if (isMember && readManifest(dependency)?.name === 'pprof-format-native') {
        found.ours.push({ member: folder, as: name, path: dependency })
      }
    }

    const installed = describe(folder)
    const resolvesTo = listed.includes('pprof-format') ? findInstalled('pprof-format', folder) : undefined
    if (resolvesTo || required.includes('pprof-format')) found.consumers.push({ ...installed, resolvesTo })
    if (UNREACHED.includes(installed.name) && !isMember) found.unreached.push(installed)
    if (installed.name === 'dd-trace') found.tracers.push(describeTracer(installed))
  }
  return { ...found, installed: folders.size - members.length }
}

module.exports = { survey }
