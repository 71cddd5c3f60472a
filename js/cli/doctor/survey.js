// Follows a project's dependencies as Node.js resolves them. It runs no package's code.
'use strict'

const fs = require('fs')
const path = require('path')
const { ancestors, readManifest, subfolders } = require('../../project/manifest.js')

/** @import { Installed, Survey } from './types.js' */

/** They encode with protobufjs. */
const UNREACHED = ['pprof', '@google-cloud/profiler']

/**
 * @param {string} name
 * @param {string} from
 * @returns {string | undefined} The package's real folder.
 */
function locate(name, from) {
  try {
    const api = process.versions.pnp && /** @type {any} */ (require('module')).findPnpApi(from + path.sep)
    if (api) return path.resolve(api.resolveToUnqualified(name, from + path.sep))
  } catch {
    return undefined
  }
  const folder = ancestors(from)
    .map(above => path.join(above, 'node_modules', name))
    .find(found => fs.existsSync(path.join(found, 'package.json')))
  return folder && fs.realpathSync(folder)
}

/**
 * @param {string | undefined} folder
 * @returns {Installed | undefined}
 */
function describe(folder) {
  if (folder === undefined) return undefined
  const { name = path.basename(folder), version = '' } = readManifest(folder) ?? {}
  return { name: String(name), version: String(version), path: folder }
}

/**
 * A deployment may hold packages that no manifest lists.
 * @param {string} folder
 * @returns {string[]}
 */
function unlisted(folder) {
  const modules = path.join(folder, 'node_modules')
  return subfolders(modules).flatMap(({ name }) => {
    return name.startsWith('@') ? subfolders(path.join(modules, name)).map(inner => `${name}/${inner.name}`) : name
  })
}

/**
 * @param {string[]} members The folders to start from.
 * @returns {Survey}
 */
function survey(members) {
  /** @type {Survey} */
  const found = { consumers: [], tracers: [], unreached: [], ours: [], installed: 0 }
  const folders = new Set(members)
  for (const folder of folders) {
    const isMember = members.includes(folder)
    const manifest = readManifest(folder) ?? {}
    const required = { ...manifest.dependencies, ...(isMember && manifest.devDependencies) }
    const names = Object.keys({ ...required, ...manifest.optionalDependencies, ...manifest.peerDependencies })
    for (const name of isMember ? [...names, ...unlisted(folder)] : names) {
      const dependency = locate(name, folder)
      if (dependency === undefined) continue
      folders.add(dependency)
      if (isMember && readManifest(dependency)?.name === 'pprof-format-native')
        found.ours.push({ member: folder, as: name, path: dependency })
    }
    const self = /** @type {Installed} */ (describe(folder))
    const resolvesTo = names.includes('pprof-format') ? describe(locate('pprof-format', folder)) : undefined
    if (resolvesTo || 'pprof-format' in required) found.consumers.push({ ...self, resolvesTo })
    if (UNREACHED.includes(self.name) && !isMember) found.unreached.push(self)
    if (self.name === 'dd-trace') {
      const copy = path.join(folder, 'vendor', 'dist', 'pprof-format')
      found.tracers.push({
        ...self,
        ownCopy: fs.existsSync(copy) ? copy : undefined,
        profiler: describe(locate('@datadog/pprof', folder)),
      })
    }
  }
  return { ...found, installed: folders.size - members.length }
}

module.exports = { survey }
