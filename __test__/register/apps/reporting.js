// Runs the service, and then prints the hook's report with the first message about each type of profile.
'use strict'

const messages = {}
require('node:diagnostics_channel').subscribe('pprof-format-native:encode', message => {
  messages[message.profileType] ??= message
})
process.on('exit', () => console.log(JSON.stringify({ ...require('pprof-format-native/register').report(), messages })))
require(process.env.SERVICE ?? './service.js')
