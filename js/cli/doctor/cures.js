// The steps that put this package in pprof-format's place, for each package manager.
'use strict'

const path = require('path')
const { readManifest } = require('../../project/manifest.js')

/** @import { Cure, Obstacle, Project, Service } from './types.js' */

const OVERRIDE = { 'pprof-format': 'npm:pprof-format-native@^1' }
const DEPENDENCY_FIELDS = /** @type {const} */ ([
  'dependencies',
  'devDependencies',
  'optionalDependencies',
  'peerDependencies',
])

const REINSTALL = {
  npm: 'npm ci --include=optional',
  pnpm: 'pnpm install --force',
  yarn: 'yarn install',
  bun: 'bun install',
}

/**
 * The override, in the place where this package manager reads it.
 * @param {Project} project
 * @returns {Cure['edits'][number]}
 */
function overrideEdit({ root, manager, isOldPnpm }) {
  const manifest = path.join(root, 'package.json')
  if (manager === 'yarn') return { file: manifest, add: { resolutions: OVERRIDE } }
  if (manager !== 'pnpm') return { file: manifest, add: { overrides: OVERRIDE } }
  if (isOldPnpm) return { file: manifest, add: { pnpm: { overrides: OVERRIDE } } }
  return { file: path.join(root, 'pnpm-workspace.yaml'), add: { overrides: OVERRIDE } }
}

/**
 * Points a package's own dependency on pprof-format, if it has one, at this package.
 * @param {string} folder
 * @returns {Cure['edits']}
 */
function directDependencyEdits(folder) {
  const manifest = readManifest(folder) ?? {}
  const fields = DEPENDENCY_FIELDS.filter(field => manifest[field]?.['pprof-format'])
  return fields.map(field => ({ file: path.join(folder, 'package.json'), add: { [field]: OVERRIDE } }))
}

/**
 * @param {Project} project
 * @returns {Cure}
 */
function overrideCure(project) {
  const { root, manager, members } = project
  const edits = [overrideEdit(project)]
  const commands = [`${manager} install`]
  if (manager === 'npm') {
    // npm refuses an override that disagrees with a direct dependency.
    for (const folder of new Set([root, ...members])) edits.push(...directDependencyEdits(folder))
    // Where a workspace owns the dependency, `npm install` says "up to date" and keeps the locked package.
    commands.push('npm update pprof-format')
  }
  return { title: 'Override pprof-format', edits, folder: root, commands }
}

/**
 * @param {Project} project
 * @param {Service} service
 * @returns {Cure}
 */
function hookCure({ manager, root, members }, { folder, ours }) {
  const isInstalled = ours.some(copy => copy.as === 'pprof-format-native')
  const isPnpmWorkspaceRoot = manager === 'pnpm' && folder === root && members.length > 1
  const add = manager === 'npm' ? 'npm install' : `${manager} add${isPnpmWorkspaceRoot ? ' -w' : ''}`
  return {
    title: 'Load the hook before anything else',
    edits: [],
    folder,
    commands: isInstalled ? [] : [`${add} pprof-format-native`],
    flag: '-r pprof-format-native/register',
  }
}

/**
 * @param {Project} project
 * @param {Obstacle} obstacle
 * @returns {Cure}
 */
function backendCure({ root, manager }, obstacle) {
  const cure = { edits: [], folder: root, commands: [] }
  if (obstacle === 'variable') return { ...cure, title: 'Unset PPROF_FORMAT_NATIVE_BACKEND' }
  if (obstacle === 'no-addons') return { ...cure, title: 'Remove --no-addons' }
  if (obstacle === 'platform') {
    return { ...cure, title: 'Install pprof-format-native from its git URL, on a machine with Rust' }
  }
  const title =
    'Delete node_modules and install again, with optional dependencies, where the service runs; ' +
    'if that does not help, delete the lockfile too'
  return { ...cure, title, commands: [REINSTALL[manager]] }
}

module.exports = { backendCure, hookCure, overrideCure }
