'use strict'

const { StringTable, emptyTableToken } = require('./js/codec/message.js')
const { Function, Label, Line, Location, Mapping, Profile, Sample, ValueType } = require('./js/generated/pprof.js')
const { binding, loadError } = require('./js/native/binding.js')

const backend = binding ? 'native' : 'js'

module.exports = {
  Function,
  Label,
  Line,
  Location,
  Mapping,
  Profile,
  Sample,
  StringTable,
  ValueType,
  backend,
  emptyTableToken,
  loadError,
  // Loaded on first use: most programs want only the message classes, and each file adds to a cold start.
  get ProfileBuilder() {
    return require('./js/builder/index.js').ProfileBuilder
  },
  set ProfileBuilder(value) {
    Object.defineProperty(this, 'ProfileBuilder', { value, writable: true })
  },
}
