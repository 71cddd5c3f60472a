// Measures one OTLP operation of one library, in a process of its own.
'use strict'

const fs = require('node:fs')
const { digestOf, firstAndWarm } = require('../lib/timing.js')

const [library, operation, file] = process.argv.slice(2)
const isOurs = library === 'ours'
const otel = require(isOurs ? '../../js/otel/index.js' : 'pprof-format-2.4.0/otel')
const bytes = fs.readFileSync(`${file}.otlp`)
const decode = () => otel.ExportProfilesServiceRequest.decode(bytes)

/** Each sets up an operation, and returns what `firstAndWarm` takes. */
const OPERATIONS = {
  encode() {
    const request = decode()
    return { run: () => request.encode() }
  },

  encodeAsync() {
    const request = decode()
    return { run: () => (isOurs ? request.encodeAsync() : request.encode()) }
  },

  decode: () => ({ run: decode, digest: request => digestOf(request.encode()) }),

  // The peer has no converter, so it only decodes. Both must have seen every sample.
  convert() {
    const input = fs.readFileSync(file)
    if (!isOurs) {
      return {
        run: () => require('pprof-format-2.4.0').Profile.decode(input),
        digest: profile => profile.sample.length,
      }
    }
    return { run: () => otel.fromPprofToBytes(input), digest: request => otel.toPprof(request)[0].sample.length }
  },
}

firstAndWarm(OPERATIONS[operation]()).then(result => console.log(JSON.stringify(result)))
