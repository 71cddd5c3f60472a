// protobufjs's generated codec for the same messages.
'use strict'

const protobuf = require('protobufjs')
const schemas = require('../../js/generated/pprof-schema.js')({}, Object)

const types = Object.values(schemas).map(({ name, fields }) => {
  const lines = fields.map(
    field => `${field.isList ? 'repeated ' : ''}${field.message?.name ?? field.kind} ${field.name} = ${field.number};`,
  )
  return `message ${name} { ${lines.join(' ')} }`
})

const Profile = protobuf.parse(`syntax = "proto3"; ${types.join('\n')}`).root.lookupType('Profile')
Profile.setup()

/** Its own form of a profile: 64-bit values are `Long`s, and zeros are left out. */
function fromDescription(data) {
  const convert = (_, value) => (typeof value === 'bigint' ? String(value) : value)
  const withoutZeros = function (key, value) {
    return (value === 0 || value === false) && !Array.isArray(this) ? undefined : convert(key, value)
  }
  return Profile.fromObject(
    JSON.parse(JSON.stringify({ ...data, stringTable: data.stringTable.strings }, withoutZeros)),
  )
}

module.exports = { Profile, fromDescription }
