// Runs the JavaScript tests, or those under the folders named as arguments.
// The compatibility tests run twice: on the binary, and on the JavaScript fallback.
'use strict'

const { spawnSync } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')

const tests = path.join(__dirname, '..', '__test__')
const ON_BOTH_BACKENDS = ['compat', 'boundary']

/**
 * @param {string[]} folders
 * @param {string} backend
 * @returns {boolean} Whether every test passed.
 */
function run(folders, backend) {
  const files = folders.flatMap(folder => {
    const names = fs.readdirSync(path.join(tests, folder)).filter(name => /\.test\.m?js$/.test(name))
    return names.map(name => path.join(tests, folder, name))
  })
  if (files.length === 0) return true
  console.log(`\nTesting on the ${backend} back end`)
  // Extra certificates triple the time that Node.js takes to start. Only npm needs them, and gets them back.
  const { NODE_EXTRA_CA_CERTS, ...inherited } = process.env
  const env = { ...inherited, PPROF_TEST_CA_CERTS: NODE_EXTRA_CA_CERTS, PPROF_FORMAT_NATIVE_BACKEND: backend }
  const args = ['--test', '--test-reporter=spec', '--test-concurrency=2', ...files]
  return spawnSync(process.execPath, args, { stdio: 'inherit', env }).status === 0
}

const folders = process.argv.length > 2 ? process.argv.slice(2) : fs.readdirSync(tests)
const fallbackFolders = folders.filter(folder => ON_BOTH_BACKENDS.includes(folder))
const passedNative = run(folders, 'native')
const passedFallback = run(fallbackFolders, 'js')
process.exitCode = passedNative && passedFallback ? 0 : 1
