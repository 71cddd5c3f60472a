// Prints how long after the start of its process the service listens.
'use strict'

require('./shop.js').listen(0, '127.0.0.1', () => {
  process.stdout.write(JSON.stringify({ ms: performance.now() }), () => process.exit())
})
