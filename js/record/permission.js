// Lets a command under Node's permission model read the agent's entry, without which it would not start at all.
// The latest Node.js 22, and all later ones, let a preloaded file be read anyway.
'use strict'

const path = require('path')
const { ENTRY, quoteOption } = require('./agent/preload.js')

const PERMISSION_FLAG = /^--(experimental-)?permission$/

/** The flags of Node.js that are often followed by their value as a word of its own. */
const TAKES_VALUE =
  /^(-[repC]|--(require|import|(experimental-)?loader|eval|print|conditions|env-file|title|allow-fs-\w+))$/

/**
 * Whether the command is Node.js with the flag among its own, and not among its script's.
 * @param {readonly string[]} words
 */
function hasOwnFlag([program, ...rest]) {
  const script = rest.findIndex((word, at) => !word.startsWith('-') && !TAKES_VALUE.test(rest[at - 1] ?? ''))
  const flags = script < 0 ? rest : rest.slice(0, script)
  return /^node/i.test(path.basename(program)) && flags.some(flag => PERMISSION_FLAG.test(flag))
}

/**
 * @param {readonly string[]} words
 * @param {NodeJS.ProcessEnv} env
 * @returns {{ words: readonly string[], env: NodeJS.ProcessEnv }}
 */
function allowEntry(words, env) {
  const options = env.NODE_OPTIONS ?? ''
  const flag = `--allow-fs-read=${ENTRY}`
  if (options.split(' ').some(option => PERMISSION_FLAG.test(option))) {
    return { words, env: { ...env, NODE_OPTIONS: `${options} ${quoteOption(flag)}` } }
  }
  return { words: hasOwnFlag(words) ? [words[0], flag, ...words.slice(1)] : words, env }
}

module.exports = { allowEntry }
