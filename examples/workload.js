// A little real work to profile.
'use strict'

const { createHash } = require('node:crypto')

/**
 * @param {number} n
 * @returns {number}
 */
function fibonacci(n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2)
}

/** @returns {string} */
function hashReport() {
  const rows = Array.from({ length: 2000 }, (_, id) => ({ id, name: `row ${id}` }))
  return createHash('sha256').update(JSON.stringify(rows)).digest('hex')
}

/** @param {number} milliseconds */
function work(milliseconds) {
  for (const end = Date.now() + milliseconds; Date.now() < end;) {
    fibonacci(27)
    hashReport()
  }
}

module.exports = { work }
