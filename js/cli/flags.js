// The flags that several commands share, and the functions that read their values.
'use strict'

const { findUnit } = require('../units.js')
const { FORMATS } = require('../generated/constants.js')
const { parseQuantity } = require('../quantities.js')
const { UserError } = require('./errors.js')

/** @import { FlagGroup, Share } from './types.js' */

/**
 * Makes the `read` of a flag that takes one of a few words.
 * @param {readonly string[]} choices
 * @returns {(text: string) => string}
 */
function oneOf(choices) {
  return text => {
    if (!choices.includes(text)) throw new Error(`expected one of ${choices.join(', ')}`)
    return text
  }
}

/**
 * @param {string} text
 * @returns {number}
 */
function readLimit(text) {
  if (!/^(\d+|all|Infinity)$/.test(text)) throw new Error('expected a whole number or "all"')
  return text === 'all' ? Infinity : Number(text)
}

/**
 * @param {string} text
 * @returns {number}
 */
function readSize(text) {
  const match = /^(\d+(?:\.\d+)?)(?:([kmg])i?)?b?$/i.exec(text)
  if (match === null) throw new Error('expected a size such as 500M or 4G')
  const [, amount, prefix = ''] = match
  const unit = /** @type {{ size: number }} */ (findUnit(`${prefix}b`))
  return Math.floor(Number(amount) * unit.size)
}

/**
 * @param {string} text
 * @returns {string}
 */
function readLabel(text) {
  if (!/^.+[=~]/s.test(text)) throw new Error('expected KEY=VALUE, KEY=MIN..MAX or KEY~REGEXP')
  return text
}

/**
 * @param {string} text
 * @returns {string}
 */
function readDuration(text) {
  const quantity = parseQuantity(text)
  const isTime = text === '0' || (quantity?.kind === 'time' && quantity.amount >= 0)
  if (!isTime) throw new Error('expected a time such as 2s or 150ms')
  return text
}

/**
 * Reads a regular expression that is an operand.
 * @param {string} text
 * @returns {RegExp}
 */
function readPattern(text) {
  try {
    return new RegExp(text)
  } catch (error) {
    throw new UserError(/** @type {Error} */ (error).message)
  }
}

/**
 * @param {string} text
 * @returns {Share}
 */
function readShare(text) {
  const match = /^(\d+)(?:\.(\d+))?%$/.exec(text)
  if (match === null) throw new Error('expected a percentage such as 10% or 2.5%')
  const [, whole, decimals = ''] = match
  return { text, numerator: BigInt(whole + decimals), denominator: 100n * 10n ** BigInt(decimals.length) }
}

/**
 * The library's `sourceMaps` option for the two flags about source maps.
 * @param {import('./types.js').Flags} flags
 * @returns {boolean | string[]}
 */
function sourceMapsOption({ sourceMaps, noSourceMaps }) {
  if (sourceMaps && noSourceMaps) throw new UserError('give --source-maps or --no-source-maps, not both')
  return sourceMaps ?? !noSourceMaps
}

/** The part of `INPUT` that also holds for a command that opens no reader. @type {FlagGroup} */
const ANY_INPUT = {
  'source-maps': {
    value: 'FOLDER',
    repeats: true,
    help: 'apply the source maps in this folder, as for a profile from a container; may be repeated',
  },
  'no-source-maps': { help: 'keep the generated positions of a V8 profile' },
  'max-bytes': { value: 'SIZE', read: readSize, help: 'the most that an input may unpack to (default: 1G)' },
}

/** @type {FlagGroup} */
const ROOT = {
  root: {
    value: 'FOLDER',
    help: "the project's folder; no source or source map outside it is shown (default: the working folder)",
  },
}

/** @type {FlagGroup} */
const INPUT = {
  format: { value: 'NAME', read: oneOf(FORMATS), help: `${FORMATS.join(', ')} (default: by the contents)` },
  ...ROOT,
  ...ANY_INPUT,
  'max-memory': {
    value: 'SIZE',
    read: readSize,
    help: 'the most memory for a parsed profile or a result (default: 1G)',
  },
}

/** @type {FlagGroup} */
const FILTER = {
  focus: { value: 'REGEXP', read: RegExp, help: 'keep the samples with a matching function in their stack' },
  ignore: { value: 'REGEXP', read: RegExp, help: 'drop the samples with a matching function in their stack' },
  file: { value: 'REGEXP', read: RegExp, help: 'keep the samples with a frame in a matching file' },
  label: {
    value: 'KEY=VALUE',
    read: readLabel,
    repeats: true,
    help: 'keep the samples with this label; also KEY~REGEXP and KEY=MIN..MAX; may be repeated',
  },
  since: { value: 'TIME', read: readDuration, help: 'keep the samples from this long after the start, such as 2s' },
  until: { value: 'TIME', read: readDuration, help: 'keep the samples up to this long after the start' },
  hide: {
    value: 'REGEXP',
    read: RegExp,
    help: 'drop the frames whose function or file matches, and keep their samples',
  },
  prune: { help: "drop the frames that the profile's own dropFrames names" },
}

/** @type {FlagGroup} */
const IDLE = { idle: { help: 'count idle time too' } }

/** @type {FlagGroup} */
const SAMPLE_TYPE = {
  'sample-type': { short: 's', value: 'NAME', help: "the value to show (default: the profile's own choice)" },
}

/** @type {FlagGroup} */
const LIMIT = { limit: { short: 'n', value: 'N', read: readLimit, help: 'the most rows, or "all" (default: 20)' } }

/** @type {FlagGroup} */
const RANKING = {
  ...SAMPLE_TYPE,
  by: { value: 'WHAT', help: 'function (default), definition, line, file, package, or a label key' },
  sort: { value: 'COLUMN', read: oneOf(['flat', 'cum']), help: 'flat (default) or cum' },
  ...LIMIT,
}

/** @type {FlagGroup} */
const NORMALIZE = { normalize: { help: "scale to the base's total first, so that only shares are compared" } }

/** @type {FlagGroup} */
const OUTPUT = { output: { short: 'o', value: 'FILE', help: 'write to a file instead of standard output' } }

/** @type {FlagGroup} */
const REPORT = { json: { help: 'print JSON' }, ...OUTPUT }

module.exports = {
  ANY_INPUT,
  FILTER,
  IDLE,
  INPUT,
  LIMIT,
  NORMALIZE,
  OUTPUT,
  RANKING,
  REPORT,
  ROOT,
  SAMPLE_TYPE,
  oneOf,
  readDuration,
  readPattern,
  readShare,
  sourceMapsOption,
}
