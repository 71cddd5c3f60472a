// Runs the service, and then prints the hook's report.
'use strict'

process.on('exit', () => console.log(JSON.stringify(require('pprof-format-native/register').report())))
require(process.env.SERVICE ?? './service.js')
