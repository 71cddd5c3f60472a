// How much of the JavaScript heap one result may take. V8 ends the process when its heap is full.
'use strict'

const { heapSize } = require('./platform/node.js')

/** V8 gives up before its heap is quite full, and the program needs some of it too. */
const USABLE = 0.75

/** It ignores what is in use now, which may be mostly garbage. @returns {number} */
const heapLimit = () => USABLE * heapSize()

module.exports = { heapLimit }
