'use strict'

const { binding } = require('../native/binding.js')
const { toJson } = require('../native/json.js')
const { permitted } = require('../native/permission.js')
const { fromJson } = require('./results.js')
const { toInput, toSettings, withInput } = require('./source.js')

/** @import * as T from './types.js' */

/** @param {[T.Problem['code'], string, string?, number?]} fields @returns {T.Problem} */
function toProblem ([code, message, path, offset]) {
  return { code, message, ...path != null && { path }, ...offset != null && { offset } }
}

/** An object that cannot even be encoded has a problem too. Its path starts with its class. @param {any} error @returns {T.Problem[]} */
function problemOfEncoding (error) {
  if (error?.code !== 'ERR_PPROF_IO' && !/^[A-Z]/.test(error?.path ?? '')) throw error
  return [toProblem([error.code, error.message, error.path])]
}

/** @param {T.Source} source @param {T.OpenOptions} [options] @returns {T.Problem[]} */
function validate (source, options) {
  const settings = toSettings(options)
  try {
    return fromJson(permitted([toInput(source)], settings.maxBytes, ([input], verdicts) => {
      return binding.readerValidate(input, toJson({ ...settings, verdicts }))
    })).map(toProblem)
  } catch (error) {
    return problemOfEncoding(error)
  }
}

/** @param {T.Source} source @param {T.OpenOptions} [options] @returns {Promise<T.Problem[]>} */
async function validateAsync (source, options) {
  const settings = toSettings(options)
  const checking = withInput(source, settings, binding.readerValidateAsync)
  return checking.then(json => fromJson(json).map(toProblem), problemOfEncoding)
}

module.exports = { validate, validateAsync }
