// Exits in the turn after the wall profile's walk has begun.
'use strict'

const { WalkLog } = require('./node_modules/pprof-format-native/js/serializer/log.js')
const { serve } = require('./workload.js')

const { node } = WalkLog.prototype
WalkLog.prototype.node = function (...args) {
  WalkLog.prototype.node = node
  WalkLog.prototype.handOver = () => process.exit(1)
  // Uses up the slice.
  for (const end = performance.now() + 3; performance.now() < end;);
  setImmediate(() => {
    console.log('exiting')
    process.exit()
  })
  node.apply(this, args)
}
serve(() => false)
