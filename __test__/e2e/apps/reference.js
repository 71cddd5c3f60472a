// Encodes a copy of one of our profiles with pprof-format itself.
'use strict'

const { Profile, StringTable } = require('pprof-format-2.4.0')

function encode({ stringTable: { strings }, ...fields }) {
  const stringTable = new StringTable()
  strings.forEach(string => stringTable.dedup(string))
  return new Profile({ ...structuredClone(fields), stringTable }).encode()
}

module.exports = { encode }
