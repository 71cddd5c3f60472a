// JSON of any depth, written outside the heap. `JSON.stringify` overflows the stack on a deep heap profile,
// and refuses bigints.
'use strict'

const { failure, pastMaxBytes, wrongType } = require('../errors.js')

const CHUNK_LENGTH = 1 << 16

/**
 * An object or a list whose members are being written.
 * @typedef {object} OpenContainer
 * @property {Record<string | number, unknown> & { length: number }} container
 * @property {string[] | undefined} keys Undefined for a list.
 * @property {number} next The position of the next member.
 * @property {string} separator What goes before that member.
 */

/**
 * @param {unknown} root
 * @param {string} name The argument, for errors.
 * @param {number} maxBytes
 * @returns {Uint8Array}
 */
function serialize(root, name, maxBytes) {
  /** @type {OpenContainer[]} */
  const path = []
  const ancestors = new Set()
  /** @type {Buffer[]} */
  const chunks = []
  let size = 0
  let text = ''

  const flush = () => {
    const chunk = Buffer.from(text)
    text = ''
    chunks.push(chunk)
    size += chunk.length
    if (size > maxBytes) throw pastMaxBytes(`as JSON it is larger than ${maxBytes} bytes`, name)
  }

  /**
   * Writes a primitive, or opens a container.
   * @param {any} value
   */
  const begin = value => {
    if (typeof value?.toJSON === 'function') value = value.toJSON()
    if (typeof value === 'string' || value === null) {
      text += JSON.stringify(value)
    } else if (typeof value === 'bigint' || typeof value === 'boolean' || Number.isFinite(value)) {
      text += value
    } else if (typeof value !== 'object') {
      const steps = path.map(({ keys, next }) => (keys ? `.${keys[next - 1]}` : `[${next - 1}]`))
      throw wrongType(name + steps.join(''), 'a value that JSON can hold', value)
    } else if (ancestors.has(value)) {
      throw failure('ERR_PPROF_INVALID_PROFILE', 'an object contains itself: the nodes form a cycle', { path: name })
    } else {
      const keys = Array.isArray(value) || ArrayBuffer.isView(value) ? undefined : Object.keys(value)
      ancestors.add(value)
      path.push({ container: value, keys, next: 0, separator: '' })
      text += keys ? '{' : '['
    }
  }

  begin(root)
  while (path.length > 0) {
    const step = path[path.length - 1]
    const { container, keys } = step
    if (!(step.next < (keys ?? container).length)) {
      text += keys ? '}' : ']'
      ancestors.delete(container)
      path.pop()
      continue
    }
    const key = keys ? keys[step.next++] : step.next++
    const value = container[key]
    if (keys && (value === undefined || typeof value === 'function')) continue
    text += keys ? `${step.separator}${JSON.stringify(key)}:` : step.separator
    step.separator = ','
    begin(value)
    if (text.length > CHUNK_LENGTH) flush()
  }
  flush()
  return Buffer.concat(chunks, size)
}

module.exports = { serialize }
