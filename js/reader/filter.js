// Matches patterns here, on the distinct names, so that they are JavaScript's own regular expressions.
'use strict'

const { isRegExp } = require('util').types
const { checkOptions } = require('../arguments.js')
const { wrongType } = require('../errors.js')
const { binding, native } = require('../native/binding.js')
const { toJson } = require('../native/json.js')
const { ask, idOf } = require('./ask.js')

/** @typedef {(text: string) => boolean} Test */

/** `search` ignores the `lastIndex` that makes `test` skip matches. @param {unknown} pattern @param {string} name @returns {Test} */
function nameTest (pattern, name) {
  if (isRegExp(pattern)) return text => text.search(pattern) !== -1
  if (typeof pattern === 'string') return text => text.includes(pattern)
  throw wrongType(name, 'a RegExp or a string', pattern)
}

/** @param {unknown[]} alternatives @param {string} name @returns {Test} */
function labelTest (alternatives, name) {
  const [texts, numbers] = [new Set(), new Set()]
  const patterns = alternatives.filter(value => {
    if (typeof value === 'string') texts.add(value)
    else if (typeof value === 'bigint' || Number.isInteger(value)) numbers.add(String(value))
    else if (!isRegExp(value)) throw wrongType(name, 'a string, an integer or a RegExp', value)
    return isRegExp(value)
  }).map(pattern => nameTest(pattern, name))
  // A number may be followed by its unit.
  return text => texts.has(text) || numbers.has(text.split(' ', 1)[0]) || patterns.some(test => test(text))
}

/** @param {object} reader @param {import('./types.js').FilterOptions} options @returns {number} The new reader's id. */
function filter (reader, options) {
  const { focus, ignore, labels = {} } = checkOptions(options, ['focus', 'ignore', 'labels'])
  if (typeof labels !== 'object' || labels === null || Symbol.iterator in labels) throw wrongType('labels', 'a plain object', labels)
  /** @param {Test} test @param {string} [label] */
  const choose = (test, label) => ask(reader, 'choices', { label }).flatMap((text, position) => test(text) ? position : [])
  const chosen = toJson({
    focus: focus === undefined ? null : choose(nameTest(focus, 'focus')),
    ignore: ignore === undefined ? null : choose(nameTest(ignore, 'ignore')),
    labels: Object.entries(labels).map(([key, values]) => ({ key, values: choose(labelTest([values].flat(), `labels.${key}`), key) })),
  })
  const id = idOf(reader)
  return native(() => binding.filter(id, chosen))
}

module.exports = { filter }
