// The platforms that have a prebuilt binary. Each has a package under `npm/`.
'use strict'

const path = require('node:path')
const { root } = require('./tools.js')

const GLIBC_FLOOR = '2.17'
const MACOS_FLOOR = '11.0'

/**
 * @typedef {object} Target
 * @property {string} name
 * @property {string} os
 * @property {string} cpu
 * @property {string} [libc]
 * @property {string} triple Rust's name for it.
 * @property {string} [crossTriple] What a build from Linux targets. Absent if there is no such build.
 * @property {string} folder Its package.
 * @property {string} binary
 */

/** @type {Target[]} */
const TARGETS = [
  { name: 'linux-x64-gnu', triple: 'x86_64-unknown-linux-gnu', libc: 'glibc' },
  { name: 'linux-arm64-gnu', triple: 'aarch64-unknown-linux-gnu', libc: 'glibc' },
  { name: 'linux-x64-musl', triple: 'x86_64-unknown-linux-musl', libc: 'musl' },
  { name: 'linux-arm64-musl', triple: 'aarch64-unknown-linux-musl', libc: 'musl' },
  { name: 'darwin-x64', triple: 'x86_64-apple-darwin' },
  { name: 'darwin-arm64', triple: 'aarch64-apple-darwin' },
  // Linking for MSVC takes the Windows SDK. Node-API is a C interface, so either toolchain's binary loads.
  { name: 'win32-x64-msvc', triple: 'x86_64-pc-windows-msvc', crossTriple: 'x86_64-pc-windows-gnullvm' },
  { name: 'win32-arm64-msvc', triple: 'aarch64-pc-windows-msvc', crossTriple: undefined },
].map(target => {
  const [os, cpu] = target.name.split('-')
  const folder = path.join(root, 'npm', target.name)
  const binary = path.join(folder, `pprof-format-native.${target.name}.node`)
  return { os, cpu, folder, binary, crossTriple: target.triple, ...target }
})

/** The targets with these names or, given none, all that build from Linux. @param {string[]} names @returns {Target[]} */
function chooseTargets (names) {
  if (names.length === 0) return TARGETS.filter(target => target.crossTriple)
  return names.map(name => {
    const target = TARGETS.find(target => target.name === name)
    if (!target) throw new Error(`There is no target ${name}. Choose from ${TARGETS.map(({ name }) => name).join(', ')}.`)
    return target
  })
}

module.exports = { GLIBC_FLOOR, MACOS_FLOOR, TARGETS, chooseTargets }
