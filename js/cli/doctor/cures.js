// The steps that put this package in pprof-format's place, for each package manager.
'use strict'

const path = require('path')
const { readManifest } = require('../../project/manifest.js')

/** @import { Cure, Project } from './types.js' */

const ALIAS = 'npm:pprof-format-native@^1'
const OVERRIDE = { 'pprof-format': ALIAS }

/**
 * @param {Project} project
 * @returns {Cure}
 */
function overrideCure({ root, manager, isOldPnpm, members }) {
  const manifest = path.join(root, 'package.json')
  const override = {
    npm: { file: manifest, add: { overrides: OVERRIDE } },
    bun: { file: manifest, add: { overrides: OVERRIDE } },
    yarn: { file: manifest, add: { resolutions: OVERRIDE } },
    pnpm: isOldPnpm
      ? { file: manifest, add: { pnpm: { overrides: OVERRIDE } } }
      : { file: path.join(root, 'pnpm-workspace.yaml'), add: { overrides: OVERRIDE } },
  }[manager]
  // npm refuses an override that disagrees with a direct dependency.
  const agreeing = (manager === 'npm' ? [...new Set([root, ...members])] : []).flatMap(member => {
    const fields = Object.entries(readManifest(member) ?? {}).filter(
      ([field, list]) => /dependencies$/i.test(field) && list?.['pprof-format'],
    )
    return fields.map(([field]) => ({ file: path.join(member, 'package.json'), add: { [field]: OVERRIDE } }))
  })
  // Where a workspace owns the dependency, `npm install` says "up to date" and keeps the locked package.
  const commands = manager === 'npm' ? ['npm install', 'npm update pprof-format'] : [`${manager} install`]
  return { title: 'Override pprof-format', edits: [override, ...agreeing], folder: root, commands }
}

/**
 * @param {Project} project
 * @param {string} member
 * @param {boolean} isInstalled
 * @returns {Cure}
 */
function hookCure({ manager, root, members }, member, isInstalled) {
  const atRoot = member === root && members.length > 1 && manager === 'pnpm' ? ' -w' : ''
  return {
    title: 'Load the hook before anything else',
    edits: [],
    folder: member,
    commands: isInstalled ? [] : [`${manager} ${manager === 'npm' ? 'install' : 'add'}${atRoot} pprof-format-native`],
    flag: '-r pprof-format-native/register',
  }
}

/**
 * @param {Project} project
 * @param {string} reason Why the binary is not in use.
 * @returns {Cure}
 */
function backendCure({ root, manager }, reason) {
  const cure = { edits: [], folder: root, commands: [] }
  if (/PPROF_FORMAT_NATIVE_BACKEND is js/.test(reason)) return { ...cure, title: 'Unset PPROF_FORMAT_NATIVE_BACKEND' }
  if (/addons is disabled/.test(reason)) return { ...cure, title: 'Remove --no-addons' }
  if (/no prebuilt binary/.test(reason))
    return { ...cure, title: 'Install pprof-format-native from its git URL, on a machine with Rust' }
  const again = {
    npm: 'npm ci --include=optional',
    pnpm: 'pnpm install --force',
    yarn: 'yarn install',
    bun: 'bun install',
  }[manager]
  const title =
    'Delete node_modules and install again, with optional dependencies, where the service runs; if that does not help, delete the lockfile too'
  return { ...cure, title, commands: [again] }
}

module.exports = { backendCure, hookCure, overrideCure }
