// Turns the generated tables into what the fallback codec walks.
'use strict'

// Protobuf's wire types. A tag is a field's number times 8, plus one of these.
const VARINT = 0
const FIXED64 = 1
const DELIMITED = 2

/**
 * @typedef {object} Field
 * @property {number} number
 * @property {string} name
 * @property {string} kind A scalar's name in a `.proto` file, or `'message'`.
 * @property {string} shape `'single'`, `'member'` of a oneof, `'list'`, or `'table'`: a list whose first entry is
 *   the zero value.
 * @property {number} wireType Of one value. A packed list of numbers is delimited instead.
 * @property {boolean} isList
 * @property {Schema | undefined} message Of its values, if they are messages.
 * @property {typeof import('../codec/string-table.js').StringTable} Table The class of string tables.
 *
 * @typedef {object} Schema
 * @property {string} name
 * @property {new (data: object) => Message} Class
 * @property {Field[]} fields
 * @property {Array<Field | undefined>} byNumber
 * @property {string[]} integerNames By the first byte of a tag: the singular integer field that it starts, or ''.
 * @property {boolean} isOneof
 * @property {boolean} hasTables
 * @property {boolean} plainInputs Whether `decodeValue` gives sub-messages as plain objects.
 * @property {number} heapSize The bytes that one empty object takes.
 */

/**
 * @typedef {Record<string, unknown>} Message Its fields, by name.
 * @typedef {[number: number, name: string, type: string, shape: string]} Row One field, as it is generated.
 * @typedef {Record<string, { heapSize: number, fields: Row[] }>} Tables
 */

/**
 * Returns a function that gives a package's schemas. The classes are passed to that function rather than to this
 * one, since their module is the one that loads the tables.
 * @param {{ plainInputs: boolean }} options
 * @param {Tables} tables
 * @returns {(classes: object, Table: Field['Table']) => Record<string, Schema>}
 */
function link({ plainInputs }, tables) {
  const schemasByClasses = new Map()
  return (classes, Table) => {
    if (!schemasByClasses.has(classes)) schemasByClasses.set(classes, build(tables, classes, plainInputs, Table))
    return schemasByClasses.get(classes)
  }
}

/**
 * @param {Tables} tables
 * @param {object} classes By name.
 * @param {boolean} plainInputs
 * @param {Field['Table']} Table
 */
function build(tables, classes, plainInputs, Table) {
  /** @type {Record<string, Schema>} */
  const schemas = {}
  for (const [name, { heapSize, fields }] of Object.entries(tables)) {
    const shapes = fields.map(([, , , shape]) => shape)
    schemas[name] = {
      name,
      Class: /** @type {Record<string, Schema['Class']>} */ (classes)[name],
      fields: [],
      byNumber: [],
      integerNames: Array(256).fill(''),
      isOneof: shapes[0] === 'member',
      hasTables: shapes.includes('table'),
      plainInputs,
      heapSize,
    }
  }
  // The fields come second, since they refer to other schemas.
  for (const schema of Object.values(schemas)) {
    for (const [number, name, type, shape] of tables[schema.name].fields) {
      const message = schemas[type]
      const kind = message ? 'message' : type
      const isList = shape === 'list' || shape === 'table'
      const field = { number, name, kind, shape, wireType: wireTypeOf(kind), isList, message, Table }
      schema.fields.push(field)
      schema.byNumber[number] = field
      const hasOneByteTag = number < 16
      if (shape === 'single' && kind.includes('int') && hasOneByteTag) schema.integerNames[8 * number + VARINT] = name
    }
  }
  return schemas
}

/** @param {string} kind */
function wireTypeOf(kind) {
  if (kind === 'message' || kind === 'string' || kind === 'bytes') return DELIMITED
  return kind === 'fixed64' || kind === 'double' ? FIXED64 : VARINT
}

module.exports = { DELIMITED, FIXED64, VARINT, link }
