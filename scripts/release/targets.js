// The platforms that have a prebuilt binary. `package.json` lists them under `napi`, and each has a package in `npm/`.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { parseTriple } = require('@napi-rs/cli')
const { napi } = require('../../package.json')
const { root } = require('./tools.js')

// The oldest systems that the binaries load on.
const GLIBC_FLOOR = '2.17'
const MACOS_FLOOR = '11.0'

/**
 * @typedef {object} Target
 * @property {string} name Such as `linux-x64-gnu`.
 * @property {string} os As in `process.platform`.
 * @property {string} cpu As in `process.arch`.
 * @property {string | null} abi `gnu`, `musl` or `msvc`. Null on macOS.
 * @property {string} triple Rust's name for it.
 * @property {string} [crossTriple] What a build from Linux targets. Absent if there is no such build.
 * @property {string} folder The folder of its package.
 * @property {string} binary Where in that folder the binary goes.
 */

/**
 * The targets that Linux builds as another triple, or not at all, because linking for MSVC takes the Windows SDK.
 * Node-API is a C interface, so a MinGW binary loads just as well.
 * @type {Record<string, string | undefined>}
 */
const FROM_LINUX = { 'x86_64-pc-windows-msvc': 'x86_64-pc-windows-gnullvm', 'aarch64-pc-windows-msvc': undefined }

/** @type {Target[]} */
const TARGETS = napi.targets.map(triple => {
  const { platformArchABI: name, platform: os, arch: cpu, abi } = parseTriple(triple)
  const folder = path.join(root, 'npm', name)
  const binary = path.join(folder, `${napi.binaryName}.${name}.node`)
  const crossTriple = triple in FROM_LINUX ? FROM_LINUX[triple] : triple
  return { name, os, cpu, abi, triple, crossTriple, folder, binary }
})

/**
 * The `package.json` of a platform package, as far as the scripts read it.
 * @typedef {{ name: string, version: string, main: string, os: string[], cpu: string[], libc?: string[] }} Manifest
 */

/**
 * @param {Target} target
 * @returns {Manifest}
 */
const manifestOf = ({ folder }) => JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'))

/**
 * The targets with these names or, given none, all that build from Linux.
 * @param {string[]} names
 * @returns {Target[]}
 */
function chooseTargets(names) {
  if (names.length === 0) return TARGETS.filter(target => target.crossTriple)
  return names.map(name => {
    const target = TARGETS.find(target => target.name === name)
    if (target) return target
    const known = TARGETS.map(target => target.name).join(', ')
    throw new Error(`There is no target ${name}. Choose from ${known}.`)
  })
}

module.exports = { GLIBC_FLOOR, MACOS_FLOOR, TARGETS, chooseTargets, manifestOf }
