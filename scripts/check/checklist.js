// Runs named checks, goes on past a failure, and fails the process at the end.
'use strict'

/** `body` may return a note to print. */
async function check(name, body) {
  try {
    const note = await body()
    console.log(`ok    ${name}${note ? `: ${note}` : ''}`)
  } catch (error) {
    console.log(`FAIL  ${name}: ${error.message}`)
    process.exitCode = 1
  }
}

module.exports = { check }
