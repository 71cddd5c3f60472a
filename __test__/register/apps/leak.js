// Leaks until the heap limit has been raised for dd-trace's last profile, and waits for standard input to close.
'use strict'

const { getHeapStatistics } = require('node:v8')

const limit = getHeapStatistics().heap_size_limit
const leaked = []

function leak() {
  for (let count = 0; count < 50; count++) leaked.push(new Array(2000).fill(count))
  if (getHeapStatistics().heap_size_limit === limit) setImmediate(leak)
  else
    setTimeout(() => {
      leaked.length = 0
    }, 100)
}

process.stdin.resume()
leak()
