// Checks a builder's options and puts them in the form that Rust reads.
'use strict'

const { checkBoolean, checkChoice, checkString } = require('../arguments.js')
const { wrongType } = require('../errors.js')
const { toJson } = require('../native/json.js')
const { toInt64 } = require('./log.js')

/** @import { ProfileBuilderOptions } from '../types/builder.js' */

/**
 * @param {any} value
 * @param {string} path
 */
function valueType(value, path) {
  if (typeof value !== 'object' || value === null) throw wrongType(path, '{ type, unit }', value)
  return { type: checkString(value.type, `${path}.type`), unit: checkString(value.unit, `${path}.unit`) }
}

/**
 * @param {Partial<ProfileBuilderOptions>} options
 * @returns {{ json: string, valueCount: number }}
 */
function toHeader({ sampleTypes, defaultSampleType, periodType, period = 0, comments = [], aggregate = false }) {
  if (!Array.isArray(sampleTypes) || sampleTypes.length === 0) {
    throw wrongType('sampleTypes', 'an array of at least one { type, unit }', sampleTypes)
  }
  if (!Array.isArray(comments)) throw wrongType('comments', 'an array of strings', comments)
  const types = Array.from(sampleTypes, (type, index) => valueType(type, `sampleTypes[${index}]`))
  if (defaultSampleType !== undefined)
    checkChoice(
      defaultSampleType,
      'defaultSampleType',
      types.map(({ type }) => type),
    )
  const json = toJson({
    sampleTypes: types,
    defaultSampleType: defaultSampleType ?? '',
    periodType: periodType === undefined ? null : valueType(periodType, 'periodType'),
    period: toInt64(period, 'period'),
    comments: Array.from(comments, (comment, index) => checkString(comment, `comments[${index}]`)),
    aggregate: checkBoolean(aggregate, 'aggregate'),
  })
  return { json, valueCount: types.length }
}

module.exports = { toHeader }
