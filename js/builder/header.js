// Checks a builder's options and puts them in the form that Rust reads.
'use strict'

const { checkBoolean, checkChoice, checkString } = require('../arguments.js')
const { wrongType } = require('../errors.js')
const { toJson } = require('../native/json.js')
const { toInt64 } = require('./int64.js')

/** @import { ProfileBuilderOptions } from '../types/builder.js' */

/**
 * @param {unknown} value
 * @param {string} path
 * @returns {{ type: string, unit: string }}
 */
function checkValueType(value, path) {
  if (typeof value !== 'object' || value === null) throw wrongType(path, '{ type, unit }', value)
  const fields = /** @type {{ type?: unknown, unit?: unknown }} */ (value)
  return { type: checkString(fields.type, `${path}.type`), unit: checkString(fields.unit, `${path}.unit`) }
}

/**
 * The JSON of a `Header` of `src/profile/batches.rs`, and how many values each sample must have.
 * @param {Partial<ProfileBuilderOptions>} options
 * @returns {{ json: string, valueCount: number }}
 */
function toHeader({ sampleTypes, defaultSampleType, periodType, period = 0, comments = [], aggregate = false }) {
  if (!Array.isArray(sampleTypes) || sampleTypes.length === 0) {
    throw wrongType('sampleTypes', 'an array of at least one { type, unit }', sampleTypes)
  }
  if (!Array.isArray(comments)) throw wrongType('comments', 'an array of strings', comments)
  const types = Array.from(sampleTypes, (type, index) => checkValueType(type, `sampleTypes[${index}]`))
  if (defaultSampleType !== undefined) {
    const names = types.map(({ type }) => type)
    checkChoice(defaultSampleType, 'defaultSampleType', names)
  }
  const json = toJson({
    sampleTypes: types,
    defaultSampleType: defaultSampleType ?? '',
    periodType: periodType === undefined ? null : checkValueType(periodType, 'periodType'),
    period: toInt64(period, 'period'),
    comments: Array.from(comments, (comment, index) => checkString(comment, `comments[${index}]`)),
    aggregate: checkBoolean(aggregate, 'aggregate'),
  })
  return { json, valueCount: types.length }
}

module.exports = { toHeader }
