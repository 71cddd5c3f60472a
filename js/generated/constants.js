// Generated from the declarations in Rust by `npm run generate`. Do not edit.
'use strict'

module.exports = {
  LAYOUT_HASH: 2682508463,
  CHUNK_WORDS: 8192,
  DEFAULT_GZIP_LEVEL: 4,
  DEFAULT_MAX_BYTES: 1073741824,
  DEFAULT_MAX_MEMORY: 1073741824,
  MAX_DEPTH: 100,
  MAX_LIST_LENGTH: 33554432,
  MAX_MESSAGE_BYTES: 2147483647,
  RECORD_INTERVAL: 1000,
  RECORD_HEAP_INTERVAL: 131072,
  BATCH_WIDE: 4294967295,
  BATCH_BY_ID: 4294967295,
  WALK_END: 0,
  WALK_PART: 1,
  WALK_NODE: 2,
  WALK_LABELS: 3,
  WALK_SHARED_LABELS: 4,
  WALK_SAMPLE: 5,
  NO_INLINING: 'v8:no-inlining',
  FORMATS: ['pprof', 'maple', 'cpuprofile', 'heapprofile', 'trace', 'v8log', 'speedscope', 'otlp', 'perf', 'folded'],
}
