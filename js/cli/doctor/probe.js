// Answers one question in a process of its own, which has Plug'n'Play if the project does, and may crash.
'use strict'

const path = require('path')

const QUESTIONS = {
  /** @param {string[]} members */
  survey: members => require('./survey.js').survey(members),

  /** @param {string} copy This package's folder. */
  backend(copy) {
    const { backend, loadError } = require(path.join(copy, 'index.js'))
    return {
      backend,
      reason: loadError?.message ?? (backend === 'js' ? 'PPROF_FORMAT_NATIVE_BACKEND is js' : 'the binary loads'),
    }
  },

  /**
   * Reads the profiler's source, and runs none of it.
   * @param {{ copy: string, tracer: string, profiler: string }} folders
   */
  serializer({ copy, tracer, profiler }) {
    const { assess } = require(path.join(copy, 'js', 'register', 'dd-trace.js'))
    const { state, reason } = assess?.(tracer, profiler) ?? {
      state: 'unsupported',
      reason: 'the installed pprof-format-native is too old',
    }
    return { state, reason }
  },
}

if (require.main === module) {
  const { question, about } = JSON.parse(require('fs').readFileSync(0, 'utf8'))
  try {
    console.log(JSON.stringify({ answer: QUESTIONS[/** @type {keyof typeof QUESTIONS} */ (question)](about) }))
  } catch (error) {
    console.log(JSON.stringify({ failure: String(/** @type {Error} */ (error).message).split('\n')[0] }))
  }
}
