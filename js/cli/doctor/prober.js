// Asks the questions of `probe.js`, each in a process of its own. That process can load the project's Plug'n'Play
// runtime, and a binary that crashes ends only it.
'use strict'

const { spawnSync } = require('child_process')
const path = require('path')

/** @import { Questions } from './probe.js' */
/** @import { Project } from './types.js' */

/**
 * @template Answer
 * @typedef {{ answer: Answer, failure?: undefined } | { answer?: undefined, failure: string }} Outcome
 */

const TIMEOUT_MS = 60_000

class Prober {
  #root
  #args
  #env
  /** The JSON of each outcome so far, by the JSON of its question. @type {Map<string, string>} */
  #outcomes = new Map()

  /** @param {Project} project */
  constructor({ root, pnpRuntime }) {
    this.#root = root
    // Under Plug'n'Play, `probe.js` itself may be inside an archive that only the running runtime can open.
    const runtime = pnpRuntime ?? (process.versions.pnp && require.resolve('pnpapi'))
    this.#args = [...(runtime ? ['-r', runtime] : []), path.join(__dirname, 'probe.js')]
    // The rest of NODE_OPTIONS is dropped, since its preloads could start a profiler.
    const forbidsAddons = /--no-addons\b/.test(process.env.NODE_OPTIONS ?? '')
    this.#env = { ...process.env, NODE_OPTIONS: forbidsAddons ? '--no-addons' : '' }
  }

  /**
   * @template {keyof Questions} Question
   * @param {Question} question
   * @param {Parameters<Questions[Question]>[0]} about
   * @returns {Outcome<ReturnType<Questions[Question]>>}
   */
  ask(question, about) {
    const input = JSON.stringify({ question, about })
    const outcome = this.#outcomes.get(input) ?? this.#run(input)
    this.#outcomes.set(input, outcome)
    return JSON.parse(outcome)
  }

  /**
   * @param {string} input
   * @returns {string} The JSON of the outcome.
   */
  #run(input) {
    const { status, signal, error, stdout, stderr } = spawnSync(process.execPath, this.#args, {
      cwd: this.#root,
      env: this.#env,
      input,
      encoding: 'utf8',
      timeout: TIMEOUT_MS,
      maxBuffer: Infinity,
    })
    const printed = status === 0 && /^{.*}$/m.exec(stdout)?.[0]
    if (printed) return printed
    const cause = error?.message ?? signal ?? /^\w*Error.*/m.exec(stderr)?.[0] ?? status
    return JSON.stringify({ failure: `the check ended with ${cause}` })
  }
}

module.exports = { Prober }
