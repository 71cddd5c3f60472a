// Generated from the declarations in Rust by `npm run generate`. Do not edit.
'use strict'

const { link } = require('../fallback/schema.js')

module.exports = link({ plainInputs: true }, {
  AnyValue: {
    heapSize: 88,
    fields: [
      [1, 'stringValue', 'string', 'member'],
      [2, 'boolValue', 'bool', 'member'],
      [3, 'intValue', 'int64', 'member'],
      [4, 'doubleValue', 'double', 'member'],
      [5, 'arrayValue', 'ArrayValue', 'member'],
      [6, 'kvlistValue', 'KeyValueList', 'member'],
      [7, 'bytesValue', 'bytes', 'member'],
      [8, 'stringValueStrindex', 'int32', 'member'],
    ],
  },
  ArrayValue: {
    heapSize: 64,
    fields: [
      [1, 'values', 'AnyValue', 'list'],
    ],
  },
  KeyValueList: {
    heapSize: 64,
    fields: [
      [1, 'values', 'KeyValue', 'list'],
    ],
  },
  KeyValue: {
    heapSize: 48,
    fields: [
      [1, 'key', 'string', 'single'],
      [2, 'value', 'AnyValue', 'single'],
      [3, 'keyStrindex', 'int32', 'single'],
    ],
  },
  InstrumentationScope: {
    heapSize: 88,
    fields: [
      [1, 'name', 'string', 'single'],
      [2, 'version', 'string', 'single'],
      [3, 'attributes', 'KeyValue', 'list'],
      [4, 'droppedAttributesCount', 'uint32', 'single'],
    ],
  },
  EntityRef: {
    heapSize: 120,
    fields: [
      [1, 'schemaUrl', 'string', 'single'],
      [2, 'type', 'string', 'single'],
      [3, 'idKeys', 'string', 'list'],
      [4, 'descriptionKeys', 'string', 'list'],
    ],
  },
  Resource: {
    heapSize: 112,
    fields: [
      [1, 'attributes', 'KeyValue', 'list'],
      [2, 'droppedAttributesCount', 'uint32', 'single'],
      [3, 'entityRefs', 'EntityRef', 'list'],
    ],
  },
  ProfilesDictionary: {
    heapSize: 1704,
    fields: [
      [1, 'mappingTable', 'Mapping', 'table'],
      [2, 'locationTable', 'Location', 'table'],
      [3, 'functionTable', 'Function', 'table'],
      [4, 'linkTable', 'Link', 'table'],
      [5, 'stringTable', 'string', 'table'],
      [6, 'attributeTable', 'KeyValueAndUnit', 'table'],
      [7, 'stackTable', 'Stack', 'table'],
    ],
  },
  ProfilesData: {
    heapSize: 72,
    fields: [
      [1, 'resourceProfiles', 'ResourceProfiles', 'list'],
      [2, 'dictionary', 'ProfilesDictionary', 'single'],
    ],
  },
  ResourceProfiles: {
    heapSize: 80,
    fields: [
      [1, 'resource', 'Resource', 'single'],
      [2, 'scopeProfiles', 'ScopeProfiles', 'list'],
      [3, 'schemaUrl', 'string', 'single'],
    ],
  },
  ScopeProfiles: {
    heapSize: 80,
    fields: [
      [1, 'scope', 'InstrumentationScope', 'single'],
      [2, 'profiles', 'Profile', 'list'],
      [3, 'schemaUrl', 'string', 'single'],
    ],
  },
  Profile: {
    heapSize: 576,
    fields: [
      [1, 'sampleType', 'ValueType', 'single'],
      [2, 'samples', 'Sample', 'list'],
      [3, 'timeUnixNano', 'fixed64', 'single'],
      [4, 'durationNano', 'uint64', 'single'],
      [5, 'periodType', 'ValueType', 'single'],
      [6, 'period', 'int64', 'single'],
      [7, 'profileId', 'bytes', 'single'],
      [8, 'droppedAttributesCount', 'uint32', 'single'],
      [9, 'originalPayloadFormat', 'string', 'single'],
      [10, 'originalPayload', 'bytes', 'single'],
      [11, 'attributeIndices', 'int32', 'list'],
    ],
  },
  Link: {
    heapSize: 440,
    fields: [
      [1, 'traceId', 'bytes', 'single'],
      [2, 'spanId', 'bytes', 'single'],
    ],
  },
  ValueType: {
    heapSize: 40,
    fields: [
      [1, 'typeStrindex', 'int32', 'single'],
      [2, 'unitStrindex', 'int32', 'single'],
    ],
  },
  Sample: {
    heapSize: 160,
    fields: [
      [1, 'stackIndex', 'int32', 'single'],
      [2, 'attributeIndices', 'int32', 'list'],
      [3, 'linkIndex', 'int32', 'single'],
      [4, 'values', 'int64', 'list'],
      [5, 'timestampsUnixNano', 'fixed64', 'list'],
    ],
  },
  Mapping: {
    heapSize: 96,
    fields: [
      [1, 'memoryStart', 'uint64', 'single'],
      [2, 'memoryLimit', 'uint64', 'single'],
      [3, 'fileOffset', 'uint64', 'single'],
      [4, 'filenameStrindex', 'int32', 'single'],
      [5, 'attributeIndices', 'int32', 'list'],
    ],
  },
  Stack: {
    heapSize: 64,
    fields: [
      [1, 'locationIndices', 'int32', 'list'],
    ],
  },
  Location: {
    heapSize: 120,
    fields: [
      [1, 'mappingIndex', 'int32', 'single'],
      [2, 'address', 'uint64', 'single'],
      [3, 'lines', 'Line', 'list'],
      [4, 'attributeIndices', 'int32', 'list'],
    ],
  },
  Line: {
    heapSize: 48,
    fields: [
      [1, 'functionIndex', 'int32', 'single'],
      [2, 'line', 'int64', 'single'],
      [3, 'column', 'int64', 'single'],
    ],
  },
  Function: {
    heapSize: 56,
    fields: [
      [1, 'nameStrindex', 'int32', 'single'],
      [2, 'systemNameStrindex', 'int32', 'single'],
      [3, 'filenameStrindex', 'int32', 'single'],
      [4, 'startLine', 'int64', 'single'],
    ],
  },
  KeyValueAndUnit: {
    heapSize: 48,
    fields: [
      [1, 'keyStrindex', 'int32', 'single'],
      [2, 'value', 'AnyValue', 'single'],
      [3, 'unitStrindex', 'int32', 'single'],
    ],
  },
  ExportProfilesServiceResponse: {
    heapSize: 32,
    fields: [
      [1, 'partialSuccess', 'ExportProfilesPartialSuccess', 'single'],
    ],
  },
  ExportProfilesPartialSuccess: {
    heapSize: 40,
    fields: [
      [1, 'rejectedProfiles', 'int64', 'single'],
      [2, 'errorMessage', 'string', 'single'],
    ],
  },
})
