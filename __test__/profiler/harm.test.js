// Neither engine harms the process, however it ends and whatever else looks into it.
'use strict'

const { testCases } = require('./capture/run.js')

testCases(require('./capture/harm-cases.js'))
