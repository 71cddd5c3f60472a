// Runs the command line in a folder of its own, for tests.
'use strict'

const { spawnSync } = require('node:child_process')
const path = require('node:path')
const { root, scratch } = require('../helpers/scratch.js')

const main = path.join(root, 'js', 'cli', 'main.js')

/** A new folder holding `files`, and a way to run the command in it. A string of words is split at spaces. */
function workspace(files) {
  const folder = scratch(files)
  const run = (words, options) => {
    const args = [main, ...(Array.isArray(words) ? words : words.split(' '))]
    return spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8', maxBuffer: Infinity, ...options })
  }
  /** `pprof` stands for the command. */
  const shell = line =>
    spawnSync('bash', ['-c', `pprof () { "${process.execPath}" "${main}" "$@"; }; ${line}`], {
      cwd: folder,
      encoding: 'utf8',
    })
  return { folder, run, shell, at: name => path.join(folder, name) }
}

module.exports = { main, workspace }
