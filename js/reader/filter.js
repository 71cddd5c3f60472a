// Matches patterns here, on the distinct names, so that they are JavaScript's own regular expressions.
'use strict'

const { isRegExp } = require('util').types
const { checkOptions } = require('../arguments.js')
const { wrongType } = require('../errors.js')
const { toJson } = require('../native/json.js')
const { ask } = require('./reports.js')
const { fromJson } = require('./results.js')

/** @import * as T from './types.js' */
/** @typedef {(text: string) => boolean} Test */

/** `search` ignores the `lastIndex` that makes `test` skip matches. @param {RegExp} pattern @returns {Test} */
const matches = pattern => text => text.search(pattern) !== -1

/** @param {unknown} pattern @param {string} name @returns {Test} */
function functionTest (pattern, name) {
  if (isRegExp(pattern)) return matches(pattern)
  if (typeof pattern === 'string') return text => text.includes(pattern)
  throw wrongType(name, 'a RegExp or a string', pattern)
}

/** @param {unknown} value @param {string} name @returns {Test} */
function labelTest (value, name) {
  if (isRegExp(value)) return matches(value)
  if (typeof value === 'string') return text => text === value
  if (typeof value !== 'bigint' && !Number.isInteger(value)) throw wrongType(name, 'a string, an integer or a RegExp', value)
  // A number may be followed by its unit.
  return text => text.split(' ', 1)[0] === String(value)
}

/** @param {object} reader @param {string | undefined} label @param {Test[]} tests @returns {number[]} */
function choose (reader, label, tests) {
  /** @type {string[]} */
  const choices = fromJson(ask(reader, 'readerFilterChoices', label))
  return choices.flatMap((text, position) => tests.some(test => test(text)) ? position : [])
}

/** @param {object} reader @param {T.FilterOptions} options @returns {number} The new reader's id. */
function filter (reader, options) {
  const { focus, ignore, labels = {} } = checkOptions(options, ['focus', 'ignore', 'labels'])
  if (typeof labels !== 'object' || labels === null || Symbol.iterator in labels) throw wrongType('labels', 'a plain object', labels)
  /** @param {unknown} pattern @param {string} name */
  const functions = (pattern, name) => pattern === undefined ? null : choose(reader, undefined, [functionTest(pattern, name)])
  return ask(reader, 'readerFilter', toJson({
    focus: functions(focus, 'focus'),
    ignore: functions(ignore, 'ignore'),
    labels: Object.entries(labels).map(([key, values]) => {
      return [key, choose(reader, key, [values].flat().map(value => labelTest(value, `labels.${key}`)))]
    }),
  }))
}

module.exports = { filter }
