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

/** @param {unknown[]} alternatives @param {string} name @returns {(value: [text: string, isNumber: boolean]) => boolean} */
function labelTest (alternatives, name) {
  const [texts, numbers] = [new Set(), new Set()]
  const patterns = alternatives.filter(value => {
    if (typeof value === 'string') texts.add(value)
    else if (typeof value === 'bigint' || Number.isInteger(value)) numbers.add(String(BigInt(/** @type {number} */ (value))))
    else if (!isRegExp(value)) throw wrongType(name, 'a string, an integer or a RegExp', value)
    return isRegExp(value)
  }).map(pattern => nameTest(pattern, name))
  // A number may be followed by its unit.
  return ([text, isNumber]) => texts.has(text) || numbers.has(isNumber ? text.split(' ', 1)[0] : text) || patterns.some(test => test(text))
}

/** @template T @param {(choice: T) => boolean} test @param {T[]} choices @returns {number[]} */
const choose = (test, choices) => choices.flatMap((choice, position) => test(choice) ? position : [])

/** @param {object} reader @param {import('./types.js').FilterOptions} options @returns {number} The new reader's id. */
function filter (reader, options) {
  const { focus, ignore, labels = {} } = checkOptions(options, ['focus', 'ignore', 'labels'])
  if (typeof labels !== 'object' || labels === null || Symbol.iterator in labels) throw wrongType('labels', 'a plain object', labels)
  /** @param {unknown} pattern @param {string} name */
  const functions = (pattern, name) => pattern === undefined ? null : choose(nameTest(pattern, name), ask(reader, 'functionChoices', {}))
  const chosen = toJson({
    focus: functions(focus, 'focus'),
    ignore: functions(ignore, 'ignore'),
    labels: Object.entries(labels).map(([key, values]) => {
      return { key, values: choose(labelTest([values].flat(), `labels.${key}`), ask(reader, 'labelChoices', { name: key })) }
    }),
  })
  const id = idOf(reader)
  return native(() => binding.filter(id, chosen))
}

module.exports = { filter }
