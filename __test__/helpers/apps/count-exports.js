// A preload that prints, at exit, the resident memory at each export that dd-trace began, and the report of the hook.
'use strict'

const { profiler } = require('dd-trace/packages/dd-trace/src/profiling')
const { report } = require('pprof-format-native/register')

const rss = []
const collect = profiler._collect

profiler._collect = function (...args) {
  rss.push(process.memoryUsage.rss())
  return collect.apply(this, args)
}

process.on('exit', () => console.log(JSON.stringify({ rss, ...report() })))
