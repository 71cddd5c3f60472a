// Reads a start script, to find the modules that Node.js is told to preload with `-r` or `--import`.
'use strict'

const path = require('path')

/** @typedef {{ name: string, isImport: boolean }} Preload */

/** A word with its quotes, or an operator between two commands. */
const TOKEN = /&&|\|\||[;|]|(?:"[^"]*"|'[^']*'|[^\s"';|&]|&(?!&))+/g

/** The programs that take Node's flags. */
const RUNNER = /^(node|nodejs|nodemon|tsx|ts-node|ts-node-dev|babel-node)(\.exe)?$/

/** Patterns for the long flags of those programs whose value may be the next word. */
const LONG_FLAGS_WITH_VALUE = [
  'require',
  'import',
  'loader',
  'experimental-loader',
  'conditions',
  'title',
  'env-file(-if-exists)?',
  'watch-path',
  'inspect-port',
  'disable-warning',
  'disable-proto',
  'unhandled-rejections',
  'dns-result-order',
  'input-type',
  'max-http-header-size',
  'icu-data-dir',
  'openssl-config',
  'redirect-warnings',
  'diagnostic-dir',
  'allow-fs-\\w+',
  'report-(dir|directory|filename|signal)',
  'heapsnapshot-[\\w-]+',
  '(cpu|heap)-prof-\\w+',
  'tls-keylog',
  'project',
  'tsconfig',
  'ext',
  'ignore',
  'delay',
  'signal',
]
const TAKES_VALUE = new RegExp(`^(-[rCPew]|--(${LONG_FLAGS_WITH_VALUE.join('|')}))$`)

/** @param {string} word */
const unquoted = word => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2')

/**
 * @param {string} text
 * @returns {string[]}
 */
const wordsOf = text => (text.match(TOKEN) ?? []).map(unquoted)

/**
 * @param {string[]} words
 * @returns {Preload[]}
 */
function preloadsAmong(words) {
  return words.flatMap((word, index) => {
    const [, flag, joined] = /^(-r|--require|--import)(?:=(.*))?$/.exec(word) ?? []
    return flag ? { name: joined ?? words[index + 1] ?? '', isImport: flag === '--import' } : []
  })
}

/** @param {string} text The value of NODE_OPTIONS. */
const readNodeOptions = text => preloadsAmong(wordsOf(text))

/**
 * What follows a prefix such as `NODE_OPTIONS=`, in each word that has it.
 * @param {string} prefix
 * @param {string[]} words
 */
const valuesOf = (prefix, words) => words.filter(word => word.startsWith(prefix)).map(word => word.slice(prefix.length))

/**
 * The words of a command that Node.js gets as its own flags, which are those before the script's name.
 * @param {string[]} words
 * @returns {string[]}
 */
function nodeFlags(words) {
  const runnerAt = words.findIndex(word => RUNNER.test(path.basename(word)))
  // pm2 passes flags on to Node.js this way.
  if (runnerAt < 0) return valuesOf('--node-args=', words).flatMap(wordsOf)
  const runner = path.basename(words[runnerAt])
  const hasSubcommand = runner === 'tsx' && words[runnerAt + 1] === 'watch'
  const start = runnerAt + (hasSubcommand ? 2 : 1)
  let end = start
  while (words[end]?.startsWith('-') && words[end] !== '--') {
    const takesValue = TAKES_VALUE.test(words[end]) || (runner === 'nodemon' && words[end] === '--watch')
    end += takesValue ? 2 : 1
  }
  return words.slice(start, end)
}

/**
 * @param {string} script
 * @returns {string[][]} The words of each command in it.
 */
function splitCommands(script) {
  /** @type {string[][]} */
  const commands = [[]]
  for (const token of script.match(TOKEN) ?? []) {
    if (['&&', '||', ';'].includes(token)) commands.push([])
    else commands[commands.length - 1].push(unquoted(token))
  }
  return commands.filter(words => words.length > 0)
}

/**
 * @typedef {object} StartScript
 * @property {Preload[]} preloads Those that the service gets.
 * @property {Preload[]} ignored Those that the script mentions, but that do not reach the service's Node.js.
 * @property {boolean} setsNodeOptions Whether it replaces the NODE_OPTIONS that it inherits.
 */

/**
 * @param {string} script A shell command, such as `scripts.start`. The last in a sequence is taken for the service.
 * @returns {StartScript}
 */
function readCommand(script) {
  const commands = splitCommands(script)
  const service = commands.at(-1) ?? []
  const exporting = commands.filter(([first]) => first === 'export' || first === 'set')
  const nodeOptions = valuesOf('NODE_OPTIONS=', [...exporting.flat(), ...service]).pop()
  const preloads = [...readNodeOptions(nodeOptions ?? ''), ...preloadsAmong(nodeFlags(service))]

  const mentioned = commands.flatMap(words => {
    const inNodeOptions = valuesOf('NODE_OPTIONS=', words).flatMap(readNodeOptions)
    return [...inNodeOptions, ...preloadsAmong(words)]
  })
  const ignored = mentioned.filter(({ name }) => !preloads.some(preload => preload.name === name))
  const setsNodeOptions = nodeOptions !== undefined && !nodeOptions.includes('NODE_OPTIONS')
  return { preloads, ignored, setsNodeOptions }
}

module.exports = { preloadsAmong, readCommand, readNodeOptions }
