// Makes a flame graph: puts a profile into the page that `scripts/bundle-viewer.js` generates from `viewer/`.
'use strict'

const fs = require('fs')
const path = require('path')
const { checkBoolean, checkOptions, checkString } = require('../arguments.js')
const { binding } = require('../native/binding.js')
const { readAsync } = require('../native/source.js')
const { printable } = require('../printable.js')
const { askAsync } = require('../reader/ask.js')
const { around, sourceRequest, toSourceFolders } = require('../reader/functions.js')
const { Selection } = require('../reader/selection.js')
const { formatValue } = require('../units.js')

/** @import { FilterOptions, FlameGraphOptions, LabelPattern, ProfileReader } from '../reader/types.js' */
/** @typedef {ProfileReader} Reader */

const TEMPLATE = path.join(__dirname, '..', 'generated', 'flamegraph.html')

/**
 * @param {LabelPattern} pattern
 * @returns {string}
 */
function describePattern(pattern) {
  const isRange = typeof pattern === 'object' && ('min' in pattern || 'max' in pattern)
  return isRange ? `${pattern.min ?? ''}..${pattern.max ?? ''}` : String(pattern)
}

/**
 * A filter's conditions in words. The patterns of `ignore` and `hide` are left out, since they name what must stay
 * out of the page.
 * @param {FilterOptions} filter
 * @returns {string[]}
 */
function describeFilter({ focus, file, since, until, labels = {}, ignore, hide, prune }) {
  const conditions = []
  for (const [name, value] of Object.entries({ focus, file, since, until })) {
    if (value !== undefined) conditions.push(`${name} ${value}`)
  }
  for (const [key, patterns] of Object.entries(labels)) {
    conditions.push(`${key} = ${[patterns].flat().map(describePattern).join(' or ')}`)
  }
  if (ignore !== undefined) conditions.push('some samples ignored')
  if (hide !== undefined) conditions.push('some frames hidden')
  if (prune) conditions.push('pruned')
  return conditions
}

/**
 * Says how much idle time the page leaves out.
 * @param {Selection<Reader>} selection
 * @param {number} column
 * @returns {string | undefined}
 */
function describeIdle(selection, column) {
  const { sampleTypes } = selection.kept
  if (sampleTypes.length === 0) return undefined
  const { type, unit } = sampleTypes[column]
  const idle = selection.idle(type)
  if (idle === 0n) return undefined
  const isDifference = selection.all.info().labelKeys.includes('pprof::base')
  return `Idle: ${isDifference ? 'a change of ' : ''}${formatValue(idle, unit)}, left out`
}

/**
 * The text around each line that has a value of its own.
 * @param {Reader} reader
 * @param {import('../reader/functions.js').SourceFolders} folders
 */
async function readSources(reader, folders) {
  const chosen = (await askAsync(reader, 'frameChoices', { by: 'function' })).map((_, position) => position)
  const wishes = []
  for (const { type } of reader.sampleTypes) {
    const { definitions, texts } = await askAsync(reader, 'listing', { sampleType: type, chosen })
    for (const { file, origin, lines } of definitions) {
      wishes.push({
        file: texts[file],
        script: texts[origin.script],
        lines: around(
          lines.filter(([, flat]) => flat !== '0').map(([line]) => line),
          0,
        ),
      })
    }
  }
  const { options, toSources } = sourceRequest(
    wishes.filter(wish => wish.lines.length > 0),
    folders,
  )
  return Array.from(toSources(await readAsync(binding.excerptsAsync, [], options)), ([file, { lines }]) => [
    file,
    [...lines],
  ])
}

/**
 * The sample type that the page opens on. Unless one was asked for, a default that is all zero gives way to the last
 * type with data, and a note says so.
 * @param {Reader} reader
 * @param {string | undefined} asked
 * @returns {{ column: number, note?: string }}
 */
function chooseType(reader, asked) {
  const name = asked ?? reader.defaultSampleType
  if (name === undefined) return { column: 0 }
  if (asked === undefined && reader.whole(name) === 0n) {
    const lastFirst = reader.sampleTypes.map(({ type }) => type).reverse()
    const substitute = lastFirst.find(type => reader.whole(type) !== 0n)
    if (substitute !== undefined) {
      const note = substitute && `${name} is all zero, so the page opens on ${substitute}`
      return { column: reader.getSampleValueIndex(substitute), note }
    }
  }
  return { column: reader.getSampleValueIndex(name) }
}

/**
 * The HTML of a flame graph. Its shares are of the whole profile, whatever the filter keeps.
 * @param {Reader} unfiltered
 * @param {FlameGraphOptions | undefined} options
 * @returns {Promise<string>}
 */
async function page(unfiltered, options) {
  const {
    title = 'Flame graph',
    note = '',
    sampleType,
    filter,
    source = false,
    rootDir,
    sourceMaps,
  } = checkOptions(options, ['title', 'note', 'sampleType', 'filter', 'source', 'rootDir', 'sourceMaps'])
  const folders = toSourceFolders({ rootDir, sourceMaps })
  const hasSource = checkBoolean(source, 'source')
  const selection = new Selection(unfiltered, filter)
  const { kept: reader, all } = selection
  try {
    const sampleTypes = all.sampleTypes.map(kind => ({ ...kind, whole: Number(all.whole(kind.type)) }))
    const { column, note: typeNote } = chooseType(reader, sampleType)
    const conditions = describeFilter(filter ?? {})
    const notes = [
      checkString(note, 'note'),
      conditions.length > 0 && `Filtered: ${conditions.join(', ')}`,
      describeIdle(selection, column),
      typeNote,
    ].filter(Boolean)
    // `viewer/profile.mjs` reads this as `Settings`.
    const settings = {
      title: checkString(title, 'title'),
      notes,
      sampleTypes,
      column,
      sources: hasSource ? await readSources(reader, folders) : null,
    }
    /** @type {Record<string, string>} */
    const parts = {
      // Without a `<`, no text can end the script element.
      settings: printable(JSON.stringify(settings)).replace(/</g, '\\u003c'),
      data: Buffer.from(await askAsync(reader, 'flame', { level: 6 })).toString('base64'),
    }
    return fs.readFileSync(TEMPLATE, 'utf8').replace(/\{\{(settings|data)}}/g, (_, name) => parts[name])
  } finally {
    selection.close()
  }
}

module.exports = { page }
