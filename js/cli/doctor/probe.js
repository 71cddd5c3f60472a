// The script that answers one question for `prober.js`. It reads the question on standard input, and prints JSON.
'use strict'

const fs = require('fs')
const path = require('path')

/** @import { Consumer, Obstacle, ProfilerEngine } from './types.js' */

/** @param {unknown} error */
const firstLineOf = error => String(/** @type {Error} */ (error).message).split('\n')[0]

/**
 * @param {NodeJS.ErrnoException} loadError
 * @returns {Obstacle}
 */
function obstacleOf({ code }) {
  if (code === 'ERR_DLOPEN_DISABLED') return 'no-addons'
  return code === 'ERR_PPROF_UNSUPPORTED_PLATFORM' ? 'platform' : 'install'
}

const QUESTIONS = {
  /**
   * What these members of the project depend on.
   * @param {string[]} members
   */
  survey: members => require('./survey.js').survey(members),

  /**
   * Which back end a copy of this package loads, and why.
   * @param {string} copy Its folder.
   * @returns {Pick<Consumer, 'backend' | 'reason' | 'obstacle'>}
   */
  backend(copy) {
    try {
      const { backend, loadError } = require(path.join(copy, 'index.js'))
      if (backend === 'native') return { backend, reason: 'the binary loads' }
      if (loadError) return { backend, reason: loadError.message, obstacle: obstacleOf(loadError) }
      return { backend, reason: 'PPROF_FORMAT_NATIVE_BACKEND is js', obstacle: 'variable' }
    } catch (error) {
      // Where PPROF_FORMAT_NATIVE_BACKEND demands the binary, the load error is the cause of what is thrown.
      const { cause } = /** @type {Error} */ (error)
      return { reason: firstLineOf(error), obstacle: cause instanceof Error ? obstacleOf(cause) : 'install' }
    }
  },

  /**
   * What a copy's hook would do with a profiler's serializer. It reads the profiler's source, and runs none of it.
   * @param {{ copy: string, tracer: string, profiler: string }} folders
   * @returns {{ state: string, reason: string }}
   */
  serializer({ copy, tracer, profiler }) {
    const { assess } = require(path.join(copy, 'js', 'register', 'dd-trace.js'))
    const { state, reason } = assess(tracer, profiler)
    return { state, reason }
  },

  /**
   * Which engine a copy's own profiler would use, and why. It starts no profiler.
   * @param {string} copy Its folder.
   * @returns {ProfilerEngine}
   */
  engine(copy) {
    require(path.join(copy, 'js', 'native', 'binding.js')).requireBinding('pprof-format-native/profiler')
    return require(path.join(copy, 'js', 'profiler', 'capture', 'engines.js')).chooseEngine()
  },
}

/** @typedef {typeof QUESTIONS} Questions */

function main() {
  const { question, about } = JSON.parse(fs.readFileSync(0, 'utf8'))
  try {
    const answer = QUESTIONS[/** @type {keyof Questions} */ (question)](about)
    console.log(JSON.stringify({ answer }))
  } catch (error) {
    console.log(JSON.stringify({ failure: firstLineOf(error) }))
  }
}

if (require.main === module) main()
