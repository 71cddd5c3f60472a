// Starts the profiler while it is running.
'use strict'

const { start } = require('pprof-format-native/profiler')
const { report, startReporting, work } = require('./tools.js')

const profiler = startReporting()
report({ areSame: [start() === profiler, start({ onProfile() {} }) === profiler] })
work()
profiler.stop().then(profiler.stop)
