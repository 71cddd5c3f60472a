// Generated from the declarations in Rust by `npm run generate`. Do not edit.
'use strict'

const { link } = require('../fallback/schema.js')

module.exports = link({ plainInputs: false }, {
  ValueType: {
    heapSize: 40,
    fields: [
      [1, 'type', 'int64', 'single'],
      [2, 'unit', 'int64', 'single'],
    ],
  },
  Label: {
    heapSize: 56,
    fields: [
      [1, 'key', 'int64', 'single'],
      [2, 'str', 'int64', 'single'],
      [3, 'num', 'int64', 'single'],
      [4, 'numUnit', 'int64', 'single'],
    ],
  },
  Sample: {
    heapSize: 144,
    fields: [
      [1, 'locationId', 'uint64', 'list'],
      [2, 'value', 'int64', 'list'],
      [3, 'label', 'Label', 'list'],
    ],
  },
  Mapping: {
    heapSize: 104,
    fields: [
      [1, 'id', 'uint64', 'single'],
      [2, 'memoryStart', 'uint64', 'single'],
      [3, 'memoryLimit', 'uint64', 'single'],
      [4, 'fileOffset', 'uint64', 'single'],
      [5, 'filename', 'int64', 'single'],
      [6, 'buildId', 'int64', 'single'],
      [7, 'hasFunctions', 'bool', 'single'],
      [8, 'hasFilenames', 'bool', 'single'],
      [9, 'hasLineNumbers', 'bool', 'single'],
      [10, 'hasInlineFrames', 'bool', 'single'],
    ],
  },
  Line: {
    heapSize: 48,
    fields: [
      [1, 'functionId', 'uint64', 'single'],
      [2, 'line', 'int64', 'single'],
      [3, 'column', 'int64', 'single'],
    ],
  },
  Location: {
    heapSize: 96,
    fields: [
      [1, 'id', 'uint64', 'single'],
      [2, 'mappingId', 'uint64', 'single'],
      [3, 'address', 'uint64', 'single'],
      [4, 'line', 'Line', 'list'],
      [5, 'isFolded', 'bool', 'single'],
    ],
  },
  Function: {
    heapSize: 64,
    fields: [
      [1, 'id', 'uint64', 'single'],
      [2, 'name', 'int64', 'single'],
      [3, 'systemName', 'int64', 'single'],
      [4, 'filename', 'int64', 'single'],
      [5, 'startLine', 'int64', 'single'],
    ],
  },
  Profile: {
    heapSize: 568,
    fields: [
      [1, 'sampleType', 'ValueType', 'list'],
      [2, 'sample', 'Sample', 'list'],
      [3, 'mapping', 'Mapping', 'list'],
      [4, 'location', 'Location', 'list'],
      [5, 'function', 'Function', 'list'],
      [6, 'stringTable', 'string', 'table'],
      [7, 'dropFrames', 'int64', 'single'],
      [8, 'keepFrames', 'int64', 'single'],
      [9, 'timeNanos', 'int64', 'single'],
      [10, 'durationNanos', 'int64', 'single'],
      [11, 'periodType', 'ValueType', 'single'],
      [12, 'period', 'int64', 'single'],
      [13, 'comment', 'int64', 'list'],
      [14, 'defaultSampleType', 'int64', 'single'],
      [15, 'docUrl', 'int64', 'single'],
    ],
  },
  StringTable: {
    heapSize: 264,
    fields: [
      [6, 'stringTable', 'string', 'table'],
    ],
  },
})
