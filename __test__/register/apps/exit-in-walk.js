// Exits in the turn after the wall profile's walk has begun.
'use strict'

const { WalkTape } = require('./node_modules/pprof-format-native/js/serializer/walk-tape.js')
const { serve } = require('./workload.js')

const { node } = WalkTape.prototype
WalkTape.prototype.node = function (...args) {
  WalkTape.prototype.node = node
  WalkTape.prototype.handOver = () => process.exit(1)
  // Uses up the slice.
  for (const end = performance.now() + 3; performance.now() < end;);
  setImmediate(() => {
    console.log('exiting')
    process.exit()
  })
  node.apply(this, args)
}
serve(() => false)
