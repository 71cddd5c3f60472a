// Turns the generated tables into what the fallback codec walks.
'use strict'

const VARINT = 0
const FIXED64 = 1
const DELIMITED = 2

/**
 * @typedef {object} Field
 * @property {number} number
 * @property {string} name
 * @property {string} kind A scalar's name in a `.proto` file, or `'message'`.
 * @property {string} shape As `Shape` in Rust.
 * @property {number} wireType
 * @property {boolean} isList
 * @property {Schema | undefined} message
 * @property {new () => object} Table The class of string tables.
 *
 * @typedef {object} Schema
 * @property {string} name
 * @property {new (data: any) => any} Class
 * @property {Field[]} fields
 * @property {Array<Field | undefined>} byNumber
 * @property {string[]} integerNames By the first byte of a tag: the singular integer field that it starts, or ''.
 * @property {boolean} isOneof
 * @property {boolean} hasTables
 * @property {boolean} plainInputs Whether `decodeValue` gives sub-messages as plain objects.
 * @property {number} heapSize
 */

/** @typedef {Record<string, { heapSize: number, fields: Array<[number, string, string, string]> }>} Tables */

/**
 * The classes are given later, since their module loads the tables.
 * @param {{ plainInputs: boolean }} options
 * @param {Tables} tables
 * @returns {(classes: object, Table: Field['Table']) => Record<string, Schema>}
 */
function link({ plainInputs }, tables) {
  const linked = new Map()
  return (classes, Table) =>
    linked.get(classes) ?? linked.set(classes, build(tables, classes, plainInputs, Table)).get(classes)
}

/**
 * @param {Tables} tables
 * @param {any} classes
 * @param {boolean} plainInputs
 * @param {Field['Table']} Table
 */
function build(tables, classes, plainInputs, Table) {
  /** @type {Record<string, Schema>} */
  const schemas = {}
  for (const [name, { heapSize, fields }] of Object.entries(tables)) {
    const isOneof = fields[0][3] === 'member'
    const hasTables = fields.some(field => field[3] === 'table')
    schemas[name] = {
      name,
      Class: classes[name],
      fields: [],
      byNumber: [],
      integerNames: Array(256).fill(''),
      isOneof,
      hasTables,
      plainInputs,
      heapSize,
    }
  }
  for (const schema of Object.values(schemas)) {
    for (const [number, name, type, shape] of tables[schema.name].fields) {
      const message = schemas[type]
      const kind = message ? 'message' : type
      const isDelimited = ['message', 'string', 'bytes'].includes(kind)
      const wireType = isDelimited ? DELIMITED : kind === 'fixed64' || kind === 'double' ? FIXED64 : VARINT
      const field = {
        number,
        name,
        kind,
        shape,
        wireType,
        isList: shape === 'list' || shape === 'table',
        message,
        Table,
      }
      if (shape === 'single' && kind.includes('int') && number < 16) schema.integerNames[8 * number] = name
      schema.fields.push((schema.byNumber[number] = field))
    }
  }
  return schemas
}

module.exports = { DELIMITED, FIXED64, VARINT, link }
