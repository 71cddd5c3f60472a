// The JSON in which requests cross to the binary.
'use strict'

const LONE_SURROGATE = /\p{Surrogate}/gu

/**
 * JSON that Rust can parse, from data that has been checked: a bigint is written as an exact integer, and
 * a lone surrogate as U+FFFD.
 * @template T
 * @param {T} value
 * @returns {import('./types.js').JsonOf<T>}
 */
function toJson(value) {
  if (typeof value === 'bigint') return String(value)
  if (typeof value === 'string') return JSON.stringify(value.replace(LONE_SURROGATE, '\ufffd'))
  if (Array.isArray(value)) return `[${value.map(toJson).join(',')}]`
  if (typeof value !== 'object' || value === null) return JSON.stringify(value ?? null)
  const members = Object.entries(value).filter(([, member]) => member !== undefined)
  return `{${members.map(([key, member]) => `${toJson(key)}:${toJson(member)}`).join(',')}}`
}

module.exports = { toJson }
