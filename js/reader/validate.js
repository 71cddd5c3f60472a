'use strict'

const { binding, native } = require('../native/binding.js')
const { toJson } = require('../native/json.js')
const { fromJson } = require('./results.js')
const { toInput, toSettings, withInput } = require('./source.js')

/** @import * as T from './types.js' */

/** @param {[T.Problem['code'], string, string?, number?]} fields @returns {T.Problem} */
function toProblem ([code, message, path, offset]) {
  return { code, message, ...path != null && { path }, ...offset != null && { offset } }
}

/** An object that cannot even be encoded has a problem too. Its path starts with its class. @param {any} error @returns {T.Problem[]} */
function problemOfEncoding (error) {
  if (!/^[A-Z]/.test(error?.path ?? '')) throw error
  return [toProblem([error.code, error.message, error.path])]
}

/** @param {T.Source} source @param {T.OpenOptions} [options] @returns {T.Problem[]} */
function validate (source, options) {
  const settings = toJson(toSettings(options))
  try {
    const input = toInput(source)
    return fromJson(native(() => binding.readerValidate(input, settings))).map(toProblem)
  } catch (error) {
    return problemOfEncoding(error)
  }
}

/** @param {T.Source} source @param {T.OpenOptions} [options] @returns {Promise<T.Problem[]>} */
async function validateAsync (source, options) {
  const settings = toJson(toSettings(options))
  const checking = withInput(source, input => binding.readerValidateAsync(input, settings))
  return checking.then(json => fromJson(json).map(toProblem), problemOfEncoding)
}

module.exports = { validate, validateAsync }
