// How the agent gets into a process or a worker.
'use strict'

const path = require('path')

const ENTRY = path.join(__dirname, 'entry.cjs')

/**
 * Makes text one word of `NODE_OPTIONS`.
 * @param {string} text
 */
const quoteOption = text => `"${text.replace(/["\\]/g, '\\$&')}"`

const OPTION = `--require ${quoteOption(ENTRY)}`

/**
 * An environment that preloads the agent before all else.
 * @param {NodeJS.ProcessEnv} env
 * @param {NodeJS.ProcessEnv} variables Those that the agent reads.
 * @returns {NodeJS.ProcessEnv}
 */
function withAgent(env, variables) {
  const options = String(env.NODE_OPTIONS ?? '')
  return { ...env, ...variables, NODE_OPTIONS: options.includes(OPTION) ? options : `${OPTION} ${options}`.trim() }
}

module.exports = { ENTRY, quoteOption, withAgent }
