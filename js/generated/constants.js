// Generated from the declarations in Rust by `npm run generate`. Do not edit.
'use strict'

module.exports = {
  LAYOUT_HASH: 2349652560,
  CHUNK_WORDS: 8192,
  DEFAULT_GZIP_LEVEL: 4,
  DEFAULT_MAX_BYTES: 1073741824,
  DEFAULT_MAX_MEMORY: 1073741824,
  MAX_DEPTH: 100,
  MAX_LIST_LENGTH: 33554432,
  MAX_MESSAGE_BYTES: 2147483647,
}
