// Reads environment variables as OpenTelemetry says to: an empty one is unset, and a bad value is ignored with a
// warning. No warning quotes a value, since it may be a secret.
'use strict'

const { warn } = require('../warn.js')

/**
 * The first of these variables that is set.
 * @param {string[]} names
 * @returns {{ name: string, value: string } | undefined}
 */
function find(...names) {
  const variables = names.map(name => ({ name, value: process.env[name]?.trim() ?? '' }))
  return variables.find(({ value }) => value !== '')
}

/** @param {string[]} names */
const text = (...names) => find(...names)?.value

/**
 * @param {string} name
 * @param {string} why
 * @returns {undefined}
 */
function ignore(name, why) {
  warn('PPROF_PROFILER_BAD_VARIABLE', `ignores ${name}: ${why}`, undefined, name)
  return undefined
}

/**
 * @param {string[]} names
 * @param {number} min
 * @param {number} max
 * @returns {number | undefined}
 */
function integer(names, min, max) {
  const { name, value } = find(...names) ?? {}
  if (name === undefined) return undefined
  const number = Number(value)
  const isGood = Number.isInteger(number) && number >= min && number <= max
  return isGood ? number : ignore(name, `it is not a whole number from ${min} to ${max}`)
}

/**
 * @template {string} Choice
 * @param {string[]} names
 * @param {readonly Choice[]} choices In lower case.
 * @returns {Choice | undefined}
 */
function choice(names, choices) {
  const { name, value } = find(...names) ?? {}
  if (name === undefined) return undefined
  return choices.find(known => known === value?.toLowerCase()) ?? ignore(name, `it is not one of ${choices.join(', ')}`)
}

/**
 * Reads `key=value,key=value`, in which both are percent-encoded.
 * @param {string} name
 * @returns {Array<[string, string]>}
 */
function pairs(name) {
  const items = (text(name) ?? '').split(',').filter(item => item.trim() !== '')
  try {
    return items.map(item => {
      const equals = item.indexOf('=')
      if (equals < 1) throw new SyntaxError('a pair has no key')
      return [decodeURIComponent(item.slice(0, equals).trim()), decodeURIComponent(item.slice(equals + 1).trim())]
    })
  } catch {
    return ignore(name, 'it is not a list of percent-encoded key=value') ?? []
  }
}

module.exports = { choice, find, ignore, integer, pairs, text }
