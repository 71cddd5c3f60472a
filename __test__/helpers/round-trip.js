// A script for any host that encodes and decodes a small profile, and what it must come to.
'use strict'

/** Defines `roundTrip()` for a script that has the main entry as `pprof`. */
const ROUND_TRIP = `
async function roundTrip () {
  const { Profile, StringTable, backend, loadError } = pprof
  const stringTable = new StringTable()
  const sampleType = [{ type: stringTable.dedup('é') }]
  const profile = new Profile({ stringTable, sampleType, sample: [{ value: [2n ** 40n] }] })
  const hex = bytes => Array.from(bytes, byte => byte.toString(16).padStart(2, '0')).join('')
  const unpacked = await Profile.decodeAsync(await profile.encodeGzipAsync())
  const decoded = Profile.decode(profile.encode())
  const bytes = [profile.encode(), await profile.encodeAsync(), decoded.encode(), unpacked.encode()]
  return { backend, loadError: loadError?.message, hex: [...new Set(bytes.map(hex))].join() }
}
`
const PRINT = 'roundTrip().then(result => console.log(JSON.stringify(result)))\n'

/** Files for an app. Each prints the result as JSON. */
function roundTripScripts(name = 'pprof-format-native') {
  return {
    'round-trip.js': `const pprof = require('${name}')${ROUND_TRIP}${PRINT}`,
    'round-trip.mjs': `import * as pprof from '${name}'${ROUND_TRIP}${PRINT}`,
  }
}

const hex = '0a020801' + '12081206808080808020' + '3200' + '3202c3a9'
const ON_NATIVE = { backend: 'native', hex }
const ON_FALLBACK = { backend: 'js', hex }

module.exports = { ON_FALLBACK, ON_NATIVE, ROUND_TRIP, roundTripScripts }
