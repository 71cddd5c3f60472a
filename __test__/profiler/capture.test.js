// The profiles of both engines agree with what the program did.
'use strict'

const { testCases } = require('./capture/run.js')

testCases(require('./capture/accuracy-cases.js'))
