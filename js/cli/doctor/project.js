// Finds the project that a folder belongs to: its root, its workspaces and its package manager.
'use strict'

const fs = require('fs')
const path = require('path')
const { ancestors, readManifest, readText } = require('../../project/manifest.js')
const { findWorkspaces, guessWorkspaces } = require('../../project/workspaces.js')

/** @import { Manager, Project } from './types.js' */

/**
 * The files that show which package manager a project uses. Those that an install leaves come before the
 * lockfiles, since a project may keep another manager's lockfile.
 * @type {Array<[string, Manager]>}
 */
const MARKS = [
  ['.pnp.cjs', 'yarn'],
  ['.pnp.js', 'yarn'],
  ['node_modules/.modules.yaml', 'pnpm'],
  ['node_modules/.yarn-state.yml', 'yarn'],
  ['node_modules/.yarn-integrity', 'yarn'],
  ['node_modules/.package-lock.json', 'npm'],
  ['pnpm-lock.yaml', 'pnpm'],
  ['yarn.lock', 'yarn'],
  ['bun.lock', 'bun'],
  ['bun.lockb', 'bun'],
  ['package-lock.json', 'npm'],
]

/** @param {string} folder */
const markIn = folder => MARKS.find(([name]) => fs.existsSync(path.join(folder, name)))

/** @param {string} folder */
const isPackage = folder => readManifest(folder) !== undefined || fs.existsSync(path.join(folder, 'node_modules'))

/**
 * A folder's workspaces. Reading their patterns takes the binary, whose absence may be why `doctor` was called.
 * Without it, every package below the folder counts, unless it has an install or a lockfile of its own.
 * @param {string} root
 * @returns {{ folders: string[], areGuessed: boolean }}
 */
function workspacesOf(root) {
  try {
    return { folders: findWorkspaces(root), areGuessed: false }
  } catch (error) {
    if (/** @type {NodeJS.ErrnoException} */ (error).code !== 'ERR_PPROF_NATIVE_REQUIRED') throw error
    const folders = guessWorkspaces(root).filter(folder => markIn(folder) === undefined)
    return { folders, areGuessed: folders.length > 0 }
  }
}

/**
 * Whether a package is a workspace of a folder above it, or else the root of its own workspaces.
 * @param {string} folder
 * @returns {Pick<Project, 'root' | 'members' | 'areWorkspacesGuessed'>}
 */
function findRoot(folder) {
  for (const root of ancestors(folder).slice(1)) {
    const { folders, areGuessed } = workspacesOf(root)
    if (folders.includes(folder)) return { root, members: [folder], areWorkspacesGuessed: areGuessed }
  }
  const { folders, areGuessed } = workspacesOf(folder)
  return { root: folder, members: [folder, ...folders], areWorkspacesGuessed: areGuessed }
}

/**
 * Whether a pnpm before 10.5 installed the project.
 * @param {string} root
 */
function hasOldPnpm(root) {
  const state = readText(path.join(root, 'node_modules', '.modules.yaml')) ?? ''
  const [, major, minor] = /pnpm@(\d+)\.(\d+)/.exec(state)?.map(Number) ?? []
  return major < 10 || (major === 10 && minor < 5)
}

/**
 * @param {string} start A real path.
 * @returns {Project}
 */
function findProject(start) {
  const folder = ancestors(start).find(isPackage) ?? start
  const { root, members, areWorkspacesGuessed } = findRoot(folder)
  const [mark = '', manager = 'npm'] = markIn(root) ?? []
  return {
    folder,
    root,
    members,
    areWorkspacesGuessed,
    manager,
    pnpRuntime: mark.startsWith('.pnp') ? path.join(root, mark) : undefined,
    isOldPnpm: manager === 'pnpm' && hasOldPnpm(root),
  }
}

module.exports = { findProject }
