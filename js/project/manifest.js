// Reads a project's manifests and folders, where a missing one is no error.
'use strict'

const fs = require('fs')
const path = require('path')
const { failure } = require('../errors.js')

/**
 * The fields of a `package.json` that we read. Nothing has checked that the file keeps to these types.
 * @typedef {object} Manifest
 * @property {string} [name]
 * @property {string} [version]
 * @property {string} [type]
 * @property {string[] | { packages?: string[] }} [workspaces]
 * @property {Record<string, string>} [scripts]
 * @property {Record<string, string>} [dependencies]
 * @property {Record<string, string>} [devDependencies]
 * @property {Record<string, string>} [optionalDependencies]
 * @property {Record<string, string>} [peerDependencies]
 */

/**
 * @param {string} file
 * @returns {string | undefined} Undefined if there is no such file.
 */
function readText(file) {
  try {
    return new TextDecoder().decode(fs.readFileSync(file))
  } catch (error) {
    const { code, message } = /** @type {NodeJS.ErrnoException} */ (error)
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined
    throw failure('ERR_PPROF_IO', `cannot read ${file}: ${message}`)
  }
}

/**
 * @param {string} folder
 * @returns {Manifest | undefined} Its `package.json`, if it has one.
 */
function readManifest(folder) {
  const file = path.join(folder, 'package.json')
  const text = readText(file)
  try {
    return text === undefined ? undefined : Object(JSON.parse(text))
  } catch (error) {
    throw failure('ERR_PPROF_IO', `${file} is not JSON: ${/** @type {Error} */ (error).message}`)
  }
}

/**
 * The folder, then each one above it.
 * @param {string} folder
 * @returns {string[]}
 */
function ancestors(folder) {
  return path.dirname(folder) === folder ? [folder] : [folder, ...ancestors(path.dirname(folder))]
}

/**
 * The folders and links in a folder. One that cannot be read has none.
 * @param {string} folder
 * @returns {fs.Dirent[]}
 */
function subfolders(folder) {
  try {
    return fs.readdirSync(folder, { withFileTypes: true }).filter(entry => !entry.isFile())
  } catch {
    return []
  }
}

module.exports = { ancestors, readManifest, readText, subfolders }
