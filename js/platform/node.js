// What only Node.js, Bun and Deno have. Bundlers put `browser.js` in its place.
'use strict'

const { loadBinary } = require('./loader.js')

const MEGABYTE = 2 ** 20

/** @type {number | undefined} */
let oldSpace

/** The size that the old generation may reach, where decoded objects end up. @returns {number} */
function heapSize () {
  if (oldSpace === undefined) {
    const flags = [process.env.NODE_OPTIONS, ...process.execArgv].join(' ')
    const flagged = [...flags.matchAll(/--max[-_]old[-_]space[-_]size[= ]"?(\d+)/g)].pop()?.[1]
    const megabytes = Number(flagged) || require('worker_threads').resourceLimits?.maxOldGenerationSizeMb || Infinity
    // V8's own figure includes the young generation, which is most of a small heap.
    oldSpace = Math.min(megabytes * MEGABYTE, require('v8').getHeapStatistics().heap_size_limit)
  }
  return oldSpace
}

module.exports = {
  heapSize,
  loadBinary,
  requestedBackend: process.env.PPROF_FORMAT_NATIVE_BACKEND,
  /** @returns {typeof import('zlib') | undefined} */
  zlib: () => require('zlib'),
}
