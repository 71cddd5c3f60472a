// What a start script makes Node.js load first. Only the flags before the script's name are Node's own.
'use strict'

const path = require('path')

/** @typedef {{ name: string, isImport: boolean }} Preload */

/** A word with its quotes, or an operator between two commands. */
const TOKEN = /&&|\|\||[;|]|(?:"[^"]*"|'[^']*'|[^\s"';|&]|&(?!&))+/g

/** The programs that take Node's flags. */
const RUNNER = /^(node|nodejs|nodemon|tsx|ts-node|ts-node-dev|babel-node)(\.exe)?$/

/** The flags of those programs whose value may be the next word. */
const TAKES_VALUE = new RegExp(
  `^(-[rCPew]|--(${[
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
  ].join('|')}))$`,
)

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
 * @param {string[]} words One command.
 * @returns {string[]} The words that Node.js gets as its flags.
 */
function nodeFlags(words) {
  const passedOn = words.flatMap(word => /^--node-args=(.*)/.exec(word)?.slice(1).flatMap(wordsOf) ?? [])
  const runnerAt = words.findIndex(word => RUNNER.test(path.basename(word)))
  if (runnerAt < 0) return passedOn
  const runner = path.basename(words[runnerAt])
  const start = runnerAt + (runner === 'tsx' && words[runnerAt + 1] === 'watch' ? 2 : 1)
  let end = start
  while (words[end]?.startsWith('-') && words[end] !== '--') {
    const takesValue = TAKES_VALUE.test(words[end]) || (runner === 'nodemon' && words[end] === '--watch')
    end += takesValue ? 2 : 1
  }
  return words.slice(start, end)
}

/**
 * @param {string} script A shell command, such as `scripts.start`. The last in a sequence is taken for the service.
 * @returns {{ preloads: Preload[], ignored: Preload[], setsNodeOptions: boolean }} `ignored` look like preloads, but
 * do not reach the service's Node.js.
 */
function readCommand(script) {
  /** @type {string[][]} */
  const commands = [[]]
  for (const token of script.match(TOKEN) ?? []) {
    if (['&&', '||', ';'].includes(token)) commands.push([])
    else commands[commands.length - 1].push(unquoted(token))
  }
  const service = commands.filter(words => words.length > 0).pop() ?? []
  /** @param {string[]} words */
  const optionsIn = words => words.flatMap(word => /^NODE_OPTIONS=(.*)/s.exec(word)?.[1] ?? [])
  const exported = commands.filter(([first]) => first === 'export' || first === 'set')
  const options = [...exported, service].flatMap(optionsIn).pop()

  const preloads = [...readNodeOptions(options ?? ''), ...preloadsAmong(nodeFlags(service))]
  const mentioned = commands.flatMap(words => [...optionsIn(words).flatMap(readNodeOptions), ...preloadsAmong(words)])
  const ignored = mentioned.filter(({ name }) => !preloads.some(preload => preload.name === name))
  return { preloads, ignored, setsNodeOptions: options !== undefined && !options.includes('NODE_OPTIONS') }
}

module.exports = { preloadsAmong, readCommand, readNodeOptions }
