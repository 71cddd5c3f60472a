// @ts-check
// Runs named checks, goes on past a failure, and fails the process at the end.
'use strict'

/**
 * @param {string} name
 * @param {() => string | void | Promise<string | void>} body It throws to fail, and may return a note to print.
 */
async function check(name, body) {
  try {
    const note = await body()
    console.log(`ok    ${name}${note ? `: ${note}` : ''}`)
  } catch (error) {
    console.log(`FAIL  ${name}: ${/** @type {Error} */ (error).message}`)
    process.exitCode = 1
  }
}

module.exports = { check }
