// The platforms that have a prebuilt binary. `package.json` lists them under `napi`.
'use strict'

const path = require('node:path')
const { NapiCli, parseTriple } = require('@napi-rs/cli')
const { napi } = require('../../package.json')
const { root } = require('./tools.js')

const GLIBC_FLOOR = '2.17'
const MACOS_FLOOR = '11.0'

/**
 * @typedef {object} Target
 * @property {string} name
 * @property {string} os
 * @property {string | null} abi
 * @property {string} triple Rust's name for it.
 * @property {string} [crossTriple] What a build from Linux targets. Absent if there is no such build.
 * @property {string} folder Its package.
 * @property {string} binary
 */

/**
 * Linking for MSVC takes the Windows SDK. Node-API is a C interface, so either toolchain's binary loads.
 * @type {Record<string, string | undefined>}
 */
const FROM_LINUX = { 'x86_64-pc-windows-msvc': 'x86_64-pc-windows-gnullvm', 'aarch64-pc-windows-msvc': undefined }

/** @type {Target[]} */
const TARGETS = napi.targets.map(triple => {
  const { platformArchABI: name, platform: os, abi } = parseTriple(triple)
  const folder = path.join(root, 'npm', name)
  const binary = path.join(folder, `${napi.binaryName}.${name}.node`)
  return { name, os, abi, triple, crossTriple: triple in FROM_LINUX ? FROM_LINUX[triple] : triple, folder, binary }
})

/** Writes the manifest of each platform package, beside any binary that is there. */
const writePackages = () => new NapiCli().createNpmDirs({ cwd: root })

/**
 * The targets with these names or, given none, all that build from Linux.
 * @param {string[]} names
 * @returns {Target[]}
 */
function chooseTargets(names) {
  if (names.length === 0) return TARGETS.filter(target => target.crossTriple)
  return names.map(name => {
    const target = TARGETS.find(target => target.name === name)
    if (!target)
      throw new Error(`There is no target ${name}. Choose from ${TARGETS.map(({ name }) => name).join(', ')}.`)
    return target
  })
}

module.exports = { GLIBC_FLOOR, MACOS_FLOOR, TARGETS, chooseTargets, writePackages }
