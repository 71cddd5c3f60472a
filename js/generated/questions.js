// Generated from the declarations in Rust by `npm run generate`. Do not edit.
'use strict'

/** The questions whose answers are bytes. All others are answered in JSON. */
const BINARY_ANSWERS = ['file', 'flame', 'function', 'location', 'samples', 'string']

module.exports = { BINARY_ANSWERS }
