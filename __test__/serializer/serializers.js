// The installed `@datadog/pprof` serializer, once over pprof-format 2.4.0 and once taken over.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const reference = require('pprof-format-2.4.0')
const { viewOfPprof } = require('../../js/register/pprof-view.js')
const { RELEASES } = require('../../js/serializer/releases.js')
const { REVISIONS } = require('../../js/serializer/revisions.js')
const { Takeover } = require('../../js/serializer/takeover.js')
const { loadSerializer } = require('../helpers/apps/load-serializer.js')
const { PEERS } = require('../helpers/peers.js')
const { npm, scratch } = require('../helpers/scratch.js')

/** The serializer's source in each of `versions`. */
function installSources(...versions) {
  const dependencies = Object.fromEntries(versions.map(version => [`v${version}`, `npm:@datadog/pprof@${version}`]))
  const folder = scratch({ 'package.json': JSON.stringify({ dependencies }) })
  npm('install --ignore-scripts --prefer-offline --no-audit --no-fund', folder)
  return versions.map(version =>
    fs.readFileSync(path.join(folder, `node_modules/v${version}/out/src/profile-serializer.js`), 'utf8'),
  )
}

let latest

const latestSource = () => (latest ??= installSources(PEERS.datadogPprof)[0])

/** `theirs` and `ours` have `wall(...args)` and `heap(...args)`. `ours` is called as dd-trace would. */
function serializers(text = latestSource(), revision = revisionOf(PEERS.datadogPprof), endpointOf = undefined) {
  const theirs = loadSerializer(text, reference)
  const patched = loadSerializer(text, require('../../index.js'))
  const takeover = new Takeover(patched, revision)
  const pprof = viewOfPprof(
    {
      time: { stop: (restart, ...args) => patched.serializeTimeProfile(...args) },
      heap: { profile: (...args) => patched.serializeHeapProfile(...args), stop() {} },
    },
    takeover,
    () => endpointOf,
  )
  return {
    theirs: { wall: theirs.serializeTimeProfile, heap: theirs.serializeHeapProfile },
    ours: { wall: (...args) => pprof.time.stop(true, ...args), heap: pprof.heap.profile },
    patched,
    pprof,
    takeover,
  }
}

const revisionOf = version => REVISIONS[RELEASES['@datadog/pprof'][version].revision]

const isDeferred = profile => Object.getOwnPropertyDescriptor(profile, 'sample').get !== undefined

module.exports = { installSources, isDeferred, latestSource, revisionOf, serializers }
