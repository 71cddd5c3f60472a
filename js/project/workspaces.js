// Finds the workspaces of an npm, pnpm or Yarn project. The binary reads their patterns, and this file the disk.
'use strict'

const fs = require('fs')
const path = require('path')
const { failure } = require('../errors.js')
const { readManifest, readText, subfolders } = require('./manifest.js')

/**
 * Where to look for the workspaces of one pattern. Paths start at the project's root, with `/` between names.
 * @typedef {object} Search
 * @property {string} base The folder to start in.
 * @property {number | null} maxDepth How many levels below it a match can be, or null for any number.
 * @property {string} pattern
 * @property {string[]} [exclusions] The negated patterns, which only the binary reads.
 */

const PNPM_FILE = 'pnpm-workspace.yaml'

/**
 * What a project says of its workspaces.
 * @param {string} root
 * @returns {{ patterns: string[], pnpmYaml: string | undefined } | undefined} Undefined if it says nothing.
 */
function readDeclaration(root) {
  const { workspaces } = readManifest(root) ?? {}
  // Yarn also takes `{ packages: [...] }`.
  const listed = Array.isArray(workspaces) ? workspaces : workspaces?.packages
  const patterns = [listed].flat().filter(pattern => typeof pattern === 'string')
  const pnpmYaml = readText(path.join(root, PNPM_FILE))
  return patterns.length > 0 || pnpmYaml !== undefined ? { patterns, pnpmYaml } : undefined
}

/**
 * The search's base and the folders below it that could match.
 * @param {string} root
 * @param {Search} search
 * @returns {string[]} Their paths from the root.
 */
function candidatesOf(root, { base, maxDepth, pattern }) {
  const candidates = [base]
  /**
   * @param {string} folder
   * @param {number} depth
   */
  function visit(folder, depth) {
    if (depth === maxDepth) return
    for (const entry of subfolders(path.join(root, folder))) {
      // A wildcard does not match a hidden folder.
      const isHidden = entry.name.startsWith('.') && !pattern.includes(entry.name)
      if (isHidden || entry.name === 'node_modules') continue
      const child = path.posix.join(folder, entry.name)
      candidates.push(child)
      // Without a limit on the depth, links could lead round in a circle.
      if (entry.isDirectory() || maxDepth !== null) visit(child, depth + 1)
    }
  }
  visit(base, 0)
  return candidates
}

/**
 * @param {string} root
 * @param {string[]} folders Paths from the root.
 * @returns {string[]} The full paths of those that hold a manifest, each once, without the root's own.
 */
function packagesAmong(root, folders) {
  const distinct = new Set(folders.map(folder => path.resolve(root, folder)))
  distinct.delete(path.resolve(root))
  return [...distinct].filter(folder => fs.existsSync(path.join(folder, 'package.json')))
}

/**
 * The folders of a project's workspaces. If it declares any, this needs the binary.
 * @param {string} root
 * @returns {string[]}
 */
function findWorkspaces(root) {
  const declaration = readDeclaration(root)
  if (declaration === undefined) return []
  // Loaded here because loading can throw, and `doctor` must run without the binary.
  const { native, requireBinding } = require('../native/binding.js')
  const binding = requireBinding('Finding workspaces')
  const { patterns, pnpmYaml = '' } = declaration

  /** @type {Search[]} */
  const searches = JSON.parse(native(() => binding.manifestSearches(JSON.stringify(patterns))))
  try {
    searches.push(...JSON.parse(native(() => binding.pnpmSearches(pnpmYaml))))
  } catch (error) {
    const { message } = /** @type {Error} */ (error)
    throw failure('ERR_PPROF_IO', `${path.join(root, PNPM_FILE)} is not YAML: ${message}`)
  }

  const matches = searches.flatMap(search => {
    const json = JSON.stringify(search)
    return candidatesOf(root, search).filter(folder => native(() => binding.searchIncludes(json, folder)))
  })
  return packagesAmong(root, matches)
}

/**
 * Whether a package's manifest can be read. A guess also meets packages that are damaged on purpose, for tests.
 * @param {string} folder
 */
function hasSoundManifest(folder) {
  try {
    return readManifest(folder) !== undefined
  } catch {
    return false
  }
}

/**
 * The nearest answer to `findWorkspaces` without the binary: every package below a project that declares workspaces.
 * @param {string} root
 * @returns {string[]}
 */
function guessWorkspaces(root) {
  if (readDeclaration(root) === undefined) return []
  const everyFolder = candidatesOf(root, { base: '', maxDepth: null, pattern: '**' })
  return packagesAmong(root, everyFolder).filter(hasSoundManifest)
}

module.exports = { findWorkspaces, guessWorkspaces }
