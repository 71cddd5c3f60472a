// Makes a profile the way a profiler does, from a description of it.
'use strict'

const fs = require('node:fs')

/**
 * Reads an input's description: the profile as plain objects, which `lib/inputs.js` saved as JSON.
 * Its values become a mix of numbers and bigints, and labels keep their nanosecond timestamps.
 */
function describe(file) {
  const data = JSON.parse(fs.readFileSync(`${file}.json`, 'utf8'))
  const revive = message => {
    for (const key in message) if (typeof message[key] === 'string') message[key] = BigInt(message[key])
  }
  const labels = data.sample.flatMap(sample => sample.label)
  for (const message of [data, ...data.mapping, ...data.location, ...labels]) revive(message)
  data.sample.forEach((sample, row) => {
    sample.value = sample.value.map((value, column) => ((row + column) % 3 === 2 ? BigInt(value) : Number(value)))
  })
  return data
}

/** Builds a `Profile` with a constructor for every message and a `dedup` for every string. Samples can be repeated. */
function buildObjects({ Function, Label, Line, Location, Profile, Sample, StringTable }, data, copies = 1) {
  const { strings } = data.stringTable
  const stringTable = new StringTable()
  const text = index => stringTable.dedup(strings[index])
  for (const string of strings) stringTable.dedup(string)
  const sample = []
  for (let copy = 0; copy < copies; copy++) {
    for (const { locationId, value, label } of data.sample) {
      sample.push(
        new Sample({
          locationId: copy ? locationId.slice() : locationId,
          value: copy ? value.slice() : value,
          label: label.map(({ key, str, num, numUnit }) => {
            return new Label(str ? { key: text(key), str: text(str) } : { key: text(key), num, numUnit })
          }),
        }),
      )
    }
  }
  return new Profile({
    ...data,
    stringTable,
    sample,
    location: data.location.map(
      location => new Location({ ...location, line: location.line.map(line => new Line(line)) }),
    ),
    function: data.function.map(({ id, name, systemName, filename, startLine }) => {
      return new Function({ id, name: text(name), systemName: text(systemName), filename: text(filename), startLine })
    }),
  })
}

/** The frames and samples as a profiler holds them before it has chosen a library. */
function rawSamples(data) {
  const { strings } = data.stringTable
  const functions = new Map(data.function.map(item => [item.id, item]))
  const frames = data.location.map(({ id, line: [{ functionId, line, column } = {}] }) => {
    const { name = 0, filename = 0 } = functions.get(functionId) ?? {}
    // A builder would merge locations that differ only in fields that it lacks. The id, as the start line, stops that.
    return {
      name: strings[name],
      file: strings[filename],
      line: Number(line ?? 0),
      column: Number(column ?? 0),
      startLine: Number(id),
    }
  })
  const numbers = new Map(data.location.map(({ id }, index) => [id, index + 1]))
  return {
    sampleTypes: data.sampleType.map(({ type, unit }) => ({ type: strings[type], unit: strings[unit] })),
    frames,
    samples: data.sample.map(({ locationId, value, label }) => ({
      stack: locationId.map(id => numbers.get(id)),
      values: value,
      labels: Object.fromEntries(label.map(({ key, str, num }) => [strings[key], str ? strings[str] : num])),
    })),
  }
}

/**
 * Two ways to make a profile, which give the same bytes. Each adds the frames, and returns the function that adds
 * the samples.
 */
const profileStarters = {
  builder({ ProfileBuilder }, { sampleTypes, frames, samples }) {
    const builder = new ProfileBuilder({ sampleTypes })
    for (const frame of frames) builder.addFrame(frame)
    return () => {
      for (const { stack, values, labels } of samples) builder.addSample(stack, values, labels)
      return builder
    }
  },

  objects({ Label, Profile, Sample, StringTable }, { sampleTypes, frames, samples }) {
    const stringTable = new StringTable()
    const text = string => stringTable.dedup(string)
    const profile = new Profile({
      stringTable,
      sampleType: sampleTypes.map(({ type, unit }) => ({ type: text(type), unit: text(unit) })),
      function: frames.map(({ name, file, startLine }, index) => {
        return { id: index + 1, name: text(name), systemName: text(name), filename: text(file), startLine }
      }),
      location: frames.map(({ line, column }, index) => ({
        id: index + 1,
        line: [{ functionId: index + 1, line, column }],
      })),
    })
    return () => {
      for (const { stack, values, labels } of samples) {
        const label = []
        for (const key in labels) {
          const value = labels[key]
          label.push(
            new Label(
              typeof value === 'string' ? { key: text(key), str: text(value) } : { key: text(key), num: value },
            ),
          )
        }
        profile.sample.push(new Sample({ locationId: stack, value: values, label }))
      }
      return profile
    }
  },
}

module.exports = { buildObjects, describe, rawSamples, profileStarters }
