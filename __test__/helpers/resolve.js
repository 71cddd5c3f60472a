'use strict'

/** What a profile means, with ids and string indexes resolved, so that renumbered profiles compare equal. */
function resolve(profile) {
  const text = index => profile.stringTable.strings[index]
  const byId = (list, id) => list.find(item => item.id === id)
  const valueType = ({ type, unit }) => `${text(type)}/${text(unit)}`
  const mapping = item => item && { ...item, id: 0, filename: text(item.filename), buildId: text(item.buildId) }
  const frame = ({ functionId, line, column }) => {
    const { name, systemName, filename, startLine } = byId(profile.function, functionId)
    return { name: text(name), systemName: text(systemName), file: text(filename), startLine, line, column }
  }
  const location = ({ mappingId, address, isFolded, line }) => {
    return { mapping: mapping(byId(profile.mapping, mappingId)), address, isFolded, frames: line.map(frame) }
  }
  return {
    sampleTypes: profile.sampleType.map(valueType),
    samples: profile.sample.map(({ locationId, value, label }) => ({
      stack: locationId.map(id => location(byId(profile.location, id))),
      values: value,
      // Keys have no order, but the values of one key do.
      labels: label
        .map(({ key, str, num, numUnit }) => (str ? [text(key), text(str)] : [text(key), num, text(numUnit)]))
        .sort(([left], [right]) => (left > right) - (left < right)),
    })),
    mappings: profile.mapping.map(mapping),
    periodType: profile.periodType && valueType(profile.periodType),
    numbers: [profile.period, profile.timeNanos, profile.durationNanos],
    comments: profile.comment.map(text),
    texts: [profile.defaultSampleType, profile.docUrl, profile.dropFrames, profile.keepFrames].map(text),
  }
}

module.exports = { resolve }
