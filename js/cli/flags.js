// The flags that several commands share.
'use strict'

const { FORMATS } = require('../generated/constants.js')

/** @import { Flag } from './arguments.js' */
/** @typedef {Record<string, Flag>} Group */

/** @param {readonly string[]} choices @returns {(text: string) => string} */
function oneOf (choices) {
  return text => {
    if (!choices.includes(text)) throw new Error(`expected one of ${choices.join(', ')}`)
    return text
  }
}

/** @param {string} text @returns {number} */
function readLimit (text) {
  if (!/^(\d+|all|Infinity)$/.test(text)) throw new Error('expected a whole number or "all"')
  return text === 'all' ? Infinity : Number(text)
}

/** @param {string} text @returns {number} */
function readSize (text) {
  const match = /^(\d+(?:\.\d+)?)(?:([kmg])i?)?b?$/i.exec(text)
  if (match === null) throw new Error('expected a size such as 500M or 4G')
  return Math.floor(Number(match[1]) * 1024 ** ' kmg'.indexOf(match[2]?.toLowerCase() ?? ' '))
}

/** @param {string} text @returns {[string, string]} */
function readLabel (text) {
  const at = text.indexOf('=')
  if (at < 1) throw new Error('expected KEY=VALUE')
  return [text.slice(0, at), text.slice(at + 1)]
}

/** @type {Group} */
const ANY_INPUT = {
  'no-source-maps': { help: 'keep the generated positions of a V8 profile' },
  'max-bytes': { value: 'SIZE', read: readSize, help: 'the most that an input may unpack to (default: 1G)' },
}

/** @type {Group} */
const INPUT = {
  format: { value: 'NAME', read: oneOf(FORMATS), help: `${FORMATS.join(', ')} (default: by the contents)` },
  ...ANY_INPUT,
  'max-memory': { value: 'SIZE', read: readSize, help: 'the most memory for a parsed profile or a result (default: 1G)' },
}

/** @type {Group} */
const FILTER = {
  focus: { value: 'REGEXP', read: RegExp, help: 'keep the samples with a matching function in their stack' },
  ignore: { value: 'REGEXP', read: RegExp, help: 'drop the samples with a matching function in their stack' },
  label: { value: 'KEY=VALUE', read: readLabel, repeats: true, help: 'keep the samples with this label; may be repeated' },
}

/** @type {Group} */
const SAMPLE_TYPE = { 'sample-type': { short: 's', value: 'NAME', help: 'the value to show (default: the profile\'s own choice)' } }

/** @type {Group} */
const LIMIT = { limit: { short: 'n', value: 'N', read: readLimit, help: 'the most rows, or "all" (default: 20)' } }

/** @type {Group} */
const RANKING = {
  ...SAMPLE_TYPE,
  by: { value: 'WHAT', help: 'function (default), line, file, package, or a label key' },
  sort: { value: 'COLUMN', read: oneOf(['flat', 'cum']), help: 'flat (default) or cum' },
  ...LIMIT,
}

/** @type {Group} */
const OUTPUT = { output: { short: 'o', value: 'FILE', help: 'write to a file instead of standard output' } }

/** @type {Group} */
const REPORT = { json: { help: 'print JSON' }, ...OUTPUT }

module.exports = { ANY_INPUT, FILTER, INPUT, LIMIT, OUTPUT, RANKING, REPORT, SAMPLE_TYPE, oneOf }
