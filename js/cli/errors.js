// Words errors for someone at a command line.
'use strict'

const { getSystemErrorMap } = require('util')
const { amend } = require('../errors.js')

/** A fault in the arguments or the files, which is shown as one line. */
class UserError extends Error {}

/**
 * Whether the library threw this on purpose.
 * @param {unknown} error
 * @returns {error is import('../types/common.js').ProfileError}
 */
function isLibraryError(error) {
  const code = /** @type {{ code?: unknown } | undefined} */ (error)?.code
  return String(code).startsWith('ERR_PPROF_')
}

/**
 * An error's message, with flags such as `--max-bytes` where the library's advice names options such as `maxBytes`.
 * @param {Error} error
 * @returns {string}
 */
function messageWithFlags(error) {
  /** @param {string} option */
  const toFlag = option => `--${option.replace(/[A-Z]/g, letter => `-${letter.toLowerCase()}`)}`
  const amended = amend(error, ({ advice }) => ({
    advice: advice?.map(({ verb, option }) => ({ verb, option: toFlag(option) })),
  }))
  return /** @type {Error} */ (amended).message
}

/**
 * Puts the name of an input in front of one of the library's errors. Any other error is returned as it is.
 * @param {unknown} error
 * @param {string} name
 * @returns {unknown}
 */
function aboutInput(error, name) {
  if (!isLibraryError(error)) return error
  const message = messageWithFlags(error)
  // A failure to read names its file already.
  return new UserError(error.code === 'ERR_PPROF_IO' ? message : `${name}: ${message}`)
}

/**
 * `aboutInput` for an error from adding readers up. It drops the error's path, which only numbers the readers.
 * @param {unknown} error
 * @param {string} name
 * @returns {unknown}
 */
function aboutSum(error, name) {
  const withoutPath = amend(error, () => ({ path: undefined }))
  return aboutInput(withoutPath, name)
}

/**
 * Why a call failed. For a system call that is the bare cause, such as `no space left on device`.
 * @param {unknown} error
 * @returns {string}
 */
function reasonOf(error) {
  const { errno, message } = /** @type {NodeJS.ErrnoException} */ (error)
  const [, description] = (errno !== undefined && getSystemErrorMap().get(errno)) || []
  return description ?? message
}

module.exports = { UserError, aboutInput, aboutSum, isLibraryError, messageWithFlags, reasonOf }
