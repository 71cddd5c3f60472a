// Measures one operation of one library, in a process of its own.
'use strict'

const fs = require('node:fs')
const zlib = require('node:zlib')
const { digestOf, firstAndWarm } = require('../lib/timing.js')
const { buildObjects, describe, rawSamples, profileStarters } = require('./profiler.js')

const [library, operation, file] = process.argv.slice(2)
const isOurs = library === 'ours'
const isProtobufjs = library === 'protobufjs'
const MODULES = { ours: '../../index.js', protobufjs: './protobufjs.js', 'pprof-format': 'pprof-format-2.4.0' }
const exported = require(MODULES[library])
const digestOfGzip = bytes => digestOf(zlib.gunzipSync(bytes))
const startProfile = raw => profileStarters[isOurs ? 'builder' : 'objects'](exported, raw)

/** Touches every field of every object. */
function readAll(profile) {
  let sum = 0
  for (const { locationId, value, label } of profile.sample) {
    for (let index = 0; index < locationId.length; index++) if (locationId[index] !== undefined) sum++
    for (let index = 0; index < value.length; index++) if (value[index] !== undefined) sum++
    for (const { key, str, num, numUnit } of label) {
      if (key !== undefined && str !== undefined && num !== undefined && numUnit !== undefined) sum++
    }
  }
  for (const { id, line } of profile.location) {
    for (const item of line) if (id !== undefined && item.functionId !== undefined) sum++
  }
  for (const { name, filename } of profile.function) if (name !== undefined && filename !== undefined) sum++
  for (const text of profile.stringTable.strings ?? profile.stringTable) sum += text.length
  return { sum, profile }
}

/** A function that makes a call `count` times, and returns the last result. */
const repeated = (count, call) => () => {
  for (let index = 1; index < count; index++) call()
  return call()
}

/** Each sets up an operation, and returns what `firstAndWarm` takes. */
const OPERATIONS = {
  encode() {
    const data = describe(file)
    const profile = isProtobufjs ? exported.fromDescription(data) : buildObjects(exported, data)
    return { run: isProtobufjs ? () => exported.Profile.encode(profile).finish() : () => profile.encode() }
  },

  encodeAsync() {
    const profile = buildObjects(exported, describe(file))
    return { run: () => profile.encodeAsync() }
  },

  encodeGzip() {
    const profile = buildObjects(exported, describe(file))
    return { run: isOurs ? () => profile.encodeGzip() : () => zlib.gzipSync(profile.encode()), digest: digestOfGzip }
  },

  decode() {
    const bytes = fs.readFileSync(file)
    const encode = profile => (isProtobufjs ? exported.Profile.encode(profile).finish() : profile.encode())
    return {
      run: () => readAll(exported.Profile.decode(bytes)),
      digest: ({ sum, profile }) => sum + digestOf(encode(profile)),
    }
  },

  build() {
    const data = describe(file)
    return {
      run: () => buildObjects(exported, data),
      digest: profile => digestOf(profile.encode()),
      warmUps: 20,
      repeats: 31,
    }
  },

  dedup() {
    const { stringTable, sample } = describe(file)
    const { strings } = stringTable
    const calls = [
      ...strings,
      ...sample.flatMap(({ label }) =>
        label.flatMap(({ key, str }) => (str ? [strings[key], strings[str]] : [strings[key]])),
      ),
    ]
    const run = () => {
      const table = new exported.StringTable()
      for (let index = 0; index < calls.length; index++) table.dedup(calls[index])
      return table
    }
    return { run, digest: table => digestOf(table.encode()), warmUps: 20, repeats: 31 }
  },

  builder() {
    const raw = rawSamples(describe(file))
    const run = addSamples => {
      const target = addSamples()
      return target.encodeAsync().finally(() => target.close?.())
    }
    return { prepare: () => startProfile(raw), run }
  },

  builderFinal() {
    const raw = rawSamples(describe(file))
    let target
    const prepare = () => {
      target?.close?.()
      const addSamples = startProfile(raw)
      target = addSamples()
      return target
    }
    return {
      prepare,
      run: full => (isOurs ? full.encodeGzipAsync() : full.encodeAsync()),
      digest: isOurs ? digestOfGzip : digestOf,
    }
  },

  label() {
    const label = new exported.Label({ key: 5, num: 1798197718090820000n })
    return { run: repeated(1000, () => label.encode()), warmUps: 50 }
  },

  sample() {
    const { sample } = buildObjects(exported, describe(file))
    let at = 0
    return { run: repeated(1000, () => sample[at++ % sample.length].encode()), warmUps: 50 }
  },
}

firstAndWarm(OPERATIONS[operation]()).then(result => console.log(JSON.stringify(result)))
