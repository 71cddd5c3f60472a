// Which package manager installed a folder, and from where.
'use strict'

const fs = require('fs')
const path = require('path')
const { ancestors, readManifest, readText } = require('../../project/manifest.js')
const { findWorkspaces } = require('../../project/workspaces.js')

/** @import { Manager, Project } from './types.js' */

/**
 * What an install leaves comes first, since a project may keep another manager's lockfile.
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

/**
 * @param {string} folder A real path.
 * @returns {Project}
 */
function findProject(folder) {
  const own =
    ancestors(folder).find(
      candidate => readManifest(candidate) || fs.existsSync(path.join(candidate, 'node_modules')),
    ) ?? folder
  const root =
    ancestors(own)
      .slice(1)
      .find(candidate => findWorkspaces(candidate).includes(own)) ?? own
  const [mark = '', manager = 'npm'] = MARKS.find(([name]) => fs.existsSync(path.join(root, name))) ?? []
  const state = manager === 'pnpm' ? readText(path.join(root, 'node_modules', '.modules.yaml')) : undefined
  const [, major, minor] = /pnpm@(\d+)\.(\d+)/.exec(state ?? '')?.map(Number) ?? []
  return {
    folder: own,
    root,
    manager,
    pnp: mark.startsWith('.pnp') ? path.join(root, mark) : undefined,
    isOldPnpm: major < 10 || (major === 10 && minor < 5),
    members: own === root ? [root, ...findWorkspaces(root)] : [own],
  }
}

module.exports = { findProject }
