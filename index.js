'use strict'

const { ProfileBuilder } = require('./js/builder/index.js')
const { StringTable, emptyTableToken } = require('./js/codec/string-table.js')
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
  ProfileBuilder,
  Sample,
  StringTable,
  ValueType,
  backend,
  emptyTableToken,
  loadError,
}
