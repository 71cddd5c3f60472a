// Makes a fresh clone ready to run: installs the dev dependencies if they changed, and builds the binary.
'use strict'

const { spawnSync } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')

const root = path.join(__dirname, '..')

/**
 * @param {string} file
 * @returns {number}
 */
const modified = file => fs.statSync(path.join(root, file), { throwIfNoEntry: false })?.mtimeMs ?? 0

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  const install = spawnSync('npm ci --ignore-scripts --include=dev', { cwd: root, stdio: 'inherit', shell: true })
  if (install.status !== 0) process.exit(1)
}
require('./build.js')
