// The difference of two profiles, as `diff` and `flamegraph --base` show it.
'use strict'

const { diffAsync } = require('../reader/index.js')
const { aboutSum, noteDroppedTypes, openOptions } = require('./input.js')
const { narrow, noteNews, splitFilters } = require('./narrow.js')
const progress = require('./progress.js')

/** @import { Flags } from './arguments.js' */
/** @import { Reader } from './input.js' */

/** The base's samples are marked, so that its total can still be told. @param {Reader[]} sides The base first. @param {Flags} flags */
async function subtract (sides, flags) {
  const [own, remaining] = splitFilters(flags)
  const [base, next] = sides.map(side => narrow(side, own))
  progress.update('Comparing')
  const difference = await diffAsync(base, next, { ...openOptions(flags), markBase: true, normalize: flags.normalize }).catch(error => {
    throw aboutSum(error, 'cannot compare the profiles')
  })
  noteDroppedTypes([...base.sampleTypes, ...next.sampleTypes], difference)
  return { base, difference: noteNews(difference, base, next), remaining }
}

module.exports = { subtract }
