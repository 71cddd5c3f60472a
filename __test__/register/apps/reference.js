// A preload, after dd-trace. It logs a digest of what each tree would have become without the hook.
'use strict'

const { createHash } = require('node:crypto')
const fs = require('node:fs')
const { loadSerializer } = require('./load-serializer.js')

const file = require.resolve('@datadog/pprof/out/src/profile-serializer.js')
const patched = require(file)
const reference = loadSerializer(fs.readFileSync(file, 'utf8'), require('pprof-format-2.4.0'))

for (const name of ['serializeTimeProfile', 'serializeHeapProfile']) {
  const ours = patched[name]
  patched[name] = (...args) => {
    const profile = ours(...args)
    const bytes = Object.assign(reference[name](...args), { timeNanos: profile.timeNanos }).encode()
    fs.appendFileSync('reference.jsonl', `${JSON.stringify(createHash('sha256').update(bytes).digest('hex'))}\n`)
    return profile
  }
}
