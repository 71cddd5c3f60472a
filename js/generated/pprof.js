// Generated from the declarations in Rust by `npm run generate`. Do not edit.
'use strict'

const { ROOM, SHORT, StringTable, createAll, defineMessage, listLength, notAMessage, packStringTable, unpackStringTable } = require('../codec/message.js')

/** @import * as T from '../../index.js' */
/** @import { Packer } from '../codec/packer.js' */
/** @import { Unpacker } from '../codec/unpacker.js' */

const BLANK = {}
/** @type {never[]} */
const NONE = []

/** What a value measures, such as `cpu` in `nanoseconds`. */
class ValueType {
  /** @param {T.ValueTypeInput} [data] */
  constructor (data = BLANK) {
    this.type = data.type || 0
    this.unit = data.unit || 0
  }

  /** @param {object} [data] @returns {ValueType} */
  static create (data) {
    return data instanceof ValueType ? data : new ValueType(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.ValueTypeInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packValueType (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('ValueType', message)
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const typeValue = message.type
      if (typeof typeValue === 'number') words[at++] = typeValue
      else tape.other(at++, typeValue, 'type')
      const unitValue = message.unit
      if (typeof unitValue === 'number') words[at++] = unitValue
      else tape.other(at++, unitValue, 'unit')
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {ValueType} */
function unpackValueType (tape) {
  const message = new ValueType(BLANK)
  message.type = tape.int64()
  message.unit = tape.int64()
  return message
}

/** A key with a string or a number, attached to a sample. */
class Label {
  /** @param {T.LabelInput} [data] */
  constructor (data = BLANK) {
    this.key = data.key || 0
    this.str = data.str || 0
    this.num = data.num || 0
    this.numUnit = data.numUnit || 0
  }

  /** @param {object} [data] @returns {Label} */
  static create (data) {
    return data instanceof Label ? data : new Label(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.LabelInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packLabel (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('Label', message)
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const keyValue = message.key
      if (typeof keyValue === 'number') words[at++] = keyValue
      else tape.other(at++, keyValue, 'key')
      const strValue = message.str
      if (typeof strValue === 'number') words[at++] = strValue
      else tape.other(at++, strValue, 'str')
      const numValue = message.num
      if (typeof numValue === 'number') words[at++] = numValue
      else tape.other(at++, numValue, 'num')
      const numUnitValue = message.numUnit
      if (typeof numUnitValue === 'number') words[at++] = numUnitValue
      else tape.other(at++, numUnitValue, 'numUnit')
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {Label} */
function unpackLabel (tape) {
  const message = new Label(BLANK)
  message.key = tape.int64()
  message.str = tape.int64()
  message.num = tape.int64()
  message.numUnit = tape.int64()
  return message
}

/** One stack and what was measured on it. */
class Sample {
  /** @param {T.SampleInput} [data] */
  constructor (data = BLANK) {
    this.locationId = data.locationId || []
    this.value = data.value || []
    /** @type {Label[]} */
    this.label = data.label ? createAll(data.label, Label.create, 'label') : []
  }

  /** @param {object} [data] @returns {Sample} */
  static create (data) {
    return data instanceof Sample ? data : new Sample(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.SampleInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packSample (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('Sample', message)
      at = tape.ids(at, message.locationId || NONE, 'locationId')
      at = tape.values(at, message.value || NONE, 'value')
      at = packLabel(tape, at, message.label || NONE, 'label', true)
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {Sample} */
function unpackSample (tape) {
  const message = new Sample(BLANK)
  if (!tape.skipEmpty()) message.locationId = tape.uint64s()
  if (!tape.skipEmpty()) message.value = tape.int64s()
  if (!tape.skipEmpty()) {
    const list = message.label = new Array(tape.int32())
    for (let index = 0; index < list.length; index++) list[index] = unpackLabel(tape)
  }
  return message
}

/** A binary, and where it was loaded. */
class Mapping {
  /** @param {T.MappingInput} [data] */
  constructor (data = BLANK) {
    this.id = data.id || 0
    this.memoryStart = data.memoryStart || 0
    this.memoryLimit = data.memoryLimit || 0
    this.fileOffset = data.fileOffset || 0
    this.filename = data.filename || 0
    this.buildId = data.buildId || 0
    this.hasFunctions = !!data.hasFunctions
    this.hasFilenames = !!data.hasFilenames
    this.hasLineNumbers = !!data.hasLineNumbers
    this.hasInlineFrames = !!data.hasInlineFrames
  }

  /** @param {object} [data] @returns {Mapping} */
  static create (data) {
    return data instanceof Mapping ? data : new Mapping(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.MappingInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packMapping (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('Mapping', message)
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const idValue = message.id
      if (typeof idValue === 'number') words[at++] = idValue
      else tape.other(at++, idValue, 'id')
      const memoryStartValue = message.memoryStart
      if (typeof memoryStartValue === 'number') words[at++] = memoryStartValue
      else tape.other(at++, memoryStartValue, 'memoryStart')
      const memoryLimitValue = message.memoryLimit
      if (typeof memoryLimitValue === 'number') words[at++] = memoryLimitValue
      else tape.other(at++, memoryLimitValue, 'memoryLimit')
      const fileOffsetValue = message.fileOffset
      if (typeof fileOffsetValue === 'number') words[at++] = fileOffsetValue
      else tape.other(at++, fileOffsetValue, 'fileOffset')
      const filenameValue = message.filename
      if (typeof filenameValue === 'number') words[at++] = filenameValue
      else tape.other(at++, filenameValue, 'filename')
      const buildIdValue = message.buildId
      if (typeof buildIdValue === 'number') words[at++] = buildIdValue
      else tape.other(at++, buildIdValue, 'buildId')
      words[at++] = message.hasFunctions ? 1 : 0
      words[at++] = message.hasFilenames ? 1 : 0
      words[at++] = message.hasLineNumbers ? 1 : 0
      words[at++] = message.hasInlineFrames ? 1 : 0
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {Mapping} */
function unpackMapping (tape) {
  const message = new Mapping(BLANK)
  message.id = tape.uint64()
  message.memoryStart = tape.uint64()
  message.memoryLimit = tape.uint64()
  message.fileOffset = tape.uint64()
  message.filename = tape.int64()
  message.buildId = tape.int64()
  message.hasFunctions = tape.bool()
  message.hasFilenames = tape.bool()
  message.hasLineNumbers = tape.bool()
  message.hasInlineFrames = tape.bool()
  return message
}

/** A position in a function's source. */
class Line {
  /** @param {T.LineInput} [data] */
  constructor (data = BLANK) {
    this.functionId = data.functionId || 0
    this.line = data.line || 0
    this.column = data.column || 0
  }

  /** @param {object} [data] @returns {Line} */
  static create (data) {
    return data instanceof Line ? data : new Line(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.LineInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packLine (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('Line', message)
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const functionIdValue = message.functionId
      if (typeof functionIdValue === 'number') words[at++] = functionIdValue
      else tape.other(at++, functionIdValue, 'functionId')
      const lineValue = message.line
      if (typeof lineValue === 'number') words[at++] = lineValue
      else tape.other(at++, lineValue, 'line')
      const columnValue = message.column
      if (typeof columnValue === 'number') words[at++] = columnValue
      else tape.other(at++, columnValue, 'column')
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {Line} */
function unpackLine (tape) {
  const message = new Line(BLANK)
  message.functionId = tape.uint64()
  message.line = tape.int64()
  message.column = tape.int64()
  return message
}

/** One entry of a stack. */
class Location {
  /** @param {T.LocationInput} [data] */
  constructor (data = BLANK) {
    this.id = data.id || 0
    this.mappingId = data.mappingId || 0
    this.address = data.address || 0
    /** @type {Line[]} */
    this.line = data.line ? createAll(data.line, Line.create, 'line') : []
    this.isFolded = !!data.isFolded
  }

  /** @param {object} [data] @returns {Location} */
  static create (data) {
    return data instanceof Location ? data : new Location(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.LocationInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packLocation (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('Location', message)
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const idValue = message.id
      if (typeof idValue === 'number') words[at++] = idValue
      else tape.other(at++, idValue, 'id')
      const mappingIdValue = message.mappingId
      if (typeof mappingIdValue === 'number') words[at++] = mappingIdValue
      else tape.other(at++, mappingIdValue, 'mappingId')
      const addressValue = message.address
      if (typeof addressValue === 'number') words[at++] = addressValue
      else tape.other(at++, addressValue, 'address')
      at = packLine(tape, at, message.line || NONE, 'line', true)
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      words[at++] = message.isFolded ? 1 : 0
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {Location} */
function unpackLocation (tape) {
  const message = new Location(BLANK)
  message.id = tape.uint64()
  message.mappingId = tape.uint64()
  message.address = tape.uint64()
  if (!tape.skipEmpty()) {
    const list = message.line = new Array(tape.int32())
    for (let index = 0; index < list.length; index++) list[index] = unpackLine(tape)
  }
  message.isFolded = tape.bool()
  return message
}

/** A function in the source. */
class Function {
  /** @param {T.FunctionInput} [data] */
  constructor (data = BLANK) {
    this.id = data.id || 0
    this.name = data.name || 0
    this.systemName = data.systemName || 0
    this.filename = data.filename || 0
    this.startLine = data.startLine || 0
  }

  /** @param {object} [data] @returns {InstanceType<typeof Function>} */
  static create (data) {
    return data instanceof Function ? data : new Function(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.FunctionInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packFunction (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('Function', message)
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const idValue = message.id
      if (typeof idValue === 'number') words[at++] = idValue
      else tape.other(at++, idValue, 'id')
      const nameValue = message.name
      if (typeof nameValue === 'number') words[at++] = nameValue
      else tape.other(at++, nameValue, 'name')
      const systemNameValue = message.systemName
      if (typeof systemNameValue === 'number') words[at++] = systemNameValue
      else tape.other(at++, systemNameValue, 'systemName')
      const filenameValue = message.filename
      if (typeof filenameValue === 'number') words[at++] = filenameValue
      else tape.other(at++, filenameValue, 'filename')
      const startLineValue = message.startLine
      if (typeof startLineValue === 'number') words[at++] = startLineValue
      else tape.other(at++, startLineValue, 'startLine')
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {InstanceType<typeof Function>} */
function unpackFunction (tape) {
  const message = new Function(BLANK)
  message.id = tape.uint64()
  message.name = tape.int64()
  message.systemName = tape.int64()
  message.filename = tape.int64()
  message.startLine = tape.int64()
  return message
}

/** A whole profile. */
class Profile {
  /** @param {T.ProfileInput} [data] */
  constructor (data = BLANK) {
    /** @type {ValueType[]} */
    this.sampleType = data.sampleType ? createAll(data.sampleType, ValueType.create, 'sampleType') : []
    /** @type {Sample[]} */
    this.sample = data.sample ? createAll(data.sample, Sample.create, 'sample') : []
    /** @type {Mapping[]} */
    this.mapping = data.mapping ? createAll(data.mapping, Mapping.create, 'mapping') : []
    /** @type {Location[]} */
    this.location = data.location ? createAll(data.location, Location.create, 'location') : []
    /** @type {InstanceType<typeof Function>[]} */
    this.function = data.function ? createAll(data.function, Function.create, 'function') : []
    this.stringTable = data.stringTable || new StringTable()
    this.dropFrames = data.dropFrames || 0
    this.keepFrames = data.keepFrames || 0
    this.timeNanos = data.timeNanos || 0
    this.durationNanos = data.durationNanos || 0
    /** @type {ValueType | undefined} */
    this.periodType = data.periodType ? ValueType.create(data.periodType) : undefined
    this.period = data.period || 0
    this.comment = data.comment || []
    this.defaultSampleType = data.defaultSampleType || 0
    this.docUrl = data.docUrl || 0
  }

  /** @param {object} [data] @returns {Profile} */
  static create (data) {
    return data instanceof Profile ? data : new Profile(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.ProfileInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packProfile (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('Profile', message)
      at = packValueType(tape, at, message.sampleType || NONE, 'sampleType', true)
      at = packSample(tape, at, message.sample || NONE, 'sample', true)
      at = packMapping(tape, at, message.mapping || NONE, 'mapping', true)
      at = packLocation(tape, at, message.location || NONE, 'location', true)
      at = packFunction(tape, at, message.function || NONE, 'function', true)
      at = packStringTable(tape, at, message.stringTable, 'stringTable')
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const dropFramesValue = message.dropFrames
      if (typeof dropFramesValue === 'number') words[at++] = dropFramesValue
      else tape.other(at++, dropFramesValue, 'dropFrames')
      const keepFramesValue = message.keepFrames
      if (typeof keepFramesValue === 'number') words[at++] = keepFramesValue
      else tape.other(at++, keepFramesValue, 'keepFrames')
      const timeNanosValue = message.timeNanos
      if (typeof timeNanosValue === 'number') words[at++] = timeNanosValue
      else tape.other(at++, timeNanosValue, 'timeNanos')
      const durationNanosValue = message.durationNanos
      if (typeof durationNanosValue === 'number') words[at++] = durationNanosValue
      else tape.other(at++, durationNanosValue, 'durationNanos')
      const periodTypeValue = message.periodType
      at = packValueType(tape, at, periodTypeValue ? [periodTypeValue] : NONE, 'periodType', false)
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const periodValue = message.period
      if (typeof periodValue === 'number') words[at++] = periodValue
      else tape.other(at++, periodValue, 'period')
      at = tape.values(at, message.comment || NONE, 'comment')
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const defaultSampleTypeValue = message.defaultSampleType
      if (typeof defaultSampleTypeValue === 'number') words[at++] = defaultSampleTypeValue
      else tape.other(at++, defaultSampleTypeValue, 'defaultSampleType')
      const docUrlValue = message.docUrl
      if (typeof docUrlValue === 'number') words[at++] = docUrlValue
      else tape.other(at++, docUrlValue, 'docUrl')
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {Profile} */
function unpackProfile (tape) {
  const message = new Profile(BLANK)
  if (!tape.skipEmpty()) {
    const list = message.sampleType = new Array(tape.int32())
    for (let index = 0; index < list.length; index++) list[index] = unpackValueType(tape)
  }
  if (!tape.skipEmpty()) {
    const list = message.sample = new Array(tape.int32())
    for (let index = 0; index < list.length; index++) list[index] = unpackSample(tape)
  }
  if (!tape.skipEmpty()) {
    const list = message.mapping = new Array(tape.int32())
    for (let index = 0; index < list.length; index++) list[index] = unpackMapping(tape)
  }
  if (!tape.skipEmpty()) {
    const list = message.location = new Array(tape.int32())
    for (let index = 0; index < list.length; index++) list[index] = unpackLocation(tape)
  }
  if (!tape.skipEmpty()) {
    const list = message.function = new Array(tape.int32())
    for (let index = 0; index < list.length; index++) list[index] = unpackFunction(tape)
  }
  if (!tape.skipEmpty()) message.stringTable = unpackStringTable(tape)
  message.dropFrames = tape.int64()
  message.keepFrames = tape.int64()
  message.timeNanos = tape.int64()
  message.durationNanos = tape.int64()
  if (tape.bool()) message.periodType = unpackValueType(tape)
  message.period = tape.int64()
  if (!tape.skipEmpty()) message.comment = tape.int64s()
  message.defaultSampleType = tape.int64()
  message.docUrl = tape.int64()
  return message
}

/** @returns {Record<string, import('../fallback/schema.js').Schema>} */
const schema = () => require('./pprof-schema.js')(module.exports, StringTable)

defineMessage(ValueType, { package: 'pprof', name: 'ValueType', pack: packValueType, unpack: unpackValueType, schema })
defineMessage(Label, { package: 'pprof', name: 'Label', pack: packLabel, unpack: unpackLabel, schema })
defineMessage(Sample, { package: 'pprof', name: 'Sample', pack: packSample, unpack: unpackSample, schema })
defineMessage(Mapping, { package: 'pprof', name: 'Mapping', pack: packMapping, unpack: unpackMapping, schema })
defineMessage(Line, { package: 'pprof', name: 'Line', pack: packLine, unpack: unpackLine, schema })
defineMessage(Location, { package: 'pprof', name: 'Location', pack: packLocation, unpack: unpackLocation, schema })
defineMessage(Function, { package: 'pprof', name: 'Function', pack: packFunction, unpack: unpackFunction, schema })
defineMessage(Profile, { package: 'pprof', name: 'Profile', pack: packProfile, unpack: unpackProfile, schema, whole: true })

module.exports = {
  ValueType,
  Label,
  Sample,
  Mapping,
  Line,
  Location,
  Function,
  Profile,
}
