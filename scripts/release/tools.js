// What the release scripts and their checks share: running other programs, and a cache of those that are downloaded.
'use strict'

const { spawnSync } = require('node:child_process')
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')

const root = path.join(__dirname, '..', '..')
const cache = path.resolve(process.env.PPROF_BUILD_CACHE || path.join(root, '.cache'))

/**
 * Runs a program to its end, and throws unless it succeeds.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 * @returns {string} Its output, if `stdio` pipes it.
 */
function run(command, args, options) {
  const { error, status, signal, stdout, stderr } = spawnSync(command, args, {
    stdio: 'inherit',
    maxBuffer: Infinity,
    ...options,
  })
  if (error) {
    throw new Error(`Could not run ${command} (${error.message}). docs/platforms.md lists what must be installed.`)
  }
  if (status !== 0) {
    throw new Error(`${command} ${args.join(' ')} ended with ${signal ?? status}\n${stdout ?? ''}${stderr ?? ''}`)
  }
  return String(stdout ?? '')
}

/**
 * A folder in the cache, which `fill` makes the first time. An interrupted attempt is started again.
 * @param {string} name
 * @param {(folder: string) => void} fill
 * @returns {string}
 */
function cached(name, fill) {
  const folder = path.join(cache, name)
  const stamp = path.join(folder, '.complete')
  if (!fs.existsSync(stamp)) {
    console.log(`Installing ${name} in ${cache}`)
    fs.rmSync(folder, { recursive: true, force: true })
    fs.mkdirSync(folder, { recursive: true })
    fill(folder)
    fs.writeFileSync(stamp, '')
  }
  return folder
}

/**
 * Programs from conda-forge.
 * @param {string} name
 * @param {string[]} packages
 * @returns {string} Their `bin` folder.
 */
function fromConda(name, packages) {
  const prefix = cached(name, folder => {
    // micromamba insists on making the folder itself.
    fs.rmdirSync(folder)
    run('micromamba', ['create', '--yes', '--quiet', '--prefix', folder, '--channel', 'conda-forge', ...packages])
  })
  return path.join(prefix, 'bin')
}

/**
 * Wheels from PyPI, unpacked.
 * @param {string} name
 * @param {string[]} args
 * @returns {string}
 */
function fromPyPi(name, args) {
  return cached(name, folder =>
    run('python3', ['-m', 'pip', 'install', '--quiet', '--only-binary=:all:', '--target', folder, ...args]),
  )
}

/**
 * Works through a list, with as many items at a time as there are cores.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Promise<void>} work
 */
async function inParallel(items, work) {
  const queue = items.values()
  async function drain() {
    for (const item of queue) await work(item)
  }
  await Promise.all(Array.from({ length: os.availableParallelism() }, drain))
}

/**
 * Runs a script's body, and reports a failure without a stack.
 * @param {() => unknown} body
 */
async function main(body) {
  try {
    await body()
  } catch (error) {
    console.error(/** @type {Error} */ (error).message)
    process.exitCode = 1
  }
}

module.exports = { cache, cached, fromConda, fromPyPi, inParallel, main, root, run }
