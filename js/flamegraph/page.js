// Makes a flame graph: puts a profile into the page that `scripts/bundle-viewer.js` generates from `viewer/`.
'use strict'

const fs = require('fs')
const path = require('path')
const { checkBoolean, checkOptions, checkString } = require('../arguments.js')
const { binding } = require('../native/binding.js')
const { readAsync } = require('../native/source.js')
const { printable } = require('../printable.js')
const { askAsync } = require('../reader/ask.js')
const { checkFilter, withFilterRequest } = require('../reader/filter.js')
const { around, sourceRequest, toSourceFolders } = require('../reader/functions.js')
const { Selection } = require('../selection.js')

/** @import { FilterOptions, FlameGraphOptions, LabelPattern, ProfileReader } from '../reader/types.js' */
/** @typedef {ProfileReader} Reader */

const TEMPLATE = path.join(__dirname, '..', 'generated', 'flamegraph.html')

const MAX_STALLS = 200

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
 * The text around each line that has a value of its own.
 * @param {Reader} reader
 * @param {import('../reader/functions.js').SourceFolders} folders
 */
async function readSources(reader, folders) {
  const wishes = (await askAsync(reader, 'ownLines', {})).map(wish => ({ ...wish, lines: around(wish.lines, 0) }))
  const { options, toSources } = sourceRequest(
    wishes.filter(wish => wish.lines.length > 0),
    folders,
  )
  const sources = toSources(await readAsync(binding.excerptsAsync, [], options))
  return Array.from(sources, ([file, { lines }]) => [file, [...lines]])
}

/**
 * The longest stalls, as the timeline marks them.
 * @param {Reader} reader
 * @param {FilterOptions | undefined} filter
 */
async function findStalls(reader, filter) {
  if (!(await askAsync(reader, 'hasTimeOrder', {}))) return undefined
  const { count, stalls } = await reader.stallsAsync({ filter, limit: MAX_STALLS })
  const list = stalls.map(({ since, until, thread, stack, isCertain, mayBeShortTurns, isStartUp }) => {
    const { name = '' } = stack.find(({ owner }) => owner === '(project)') ?? stack[0] ?? {}
    return { since, until, thread: thread?.name, name, isCertain, mayBeShortTurns, isStartUp }
  })
  return { count, list }
}

/**
 * The page's data, gzipped.
 * @param {Reader} reader
 * @param {FilterOptions | undefined} filter
 */
function readData(reader, filter) {
  const withoutIdle = { ...filter, idle: filter?.idle ?? false }
  return withFilterRequest(reader, withoutIdle, (input, request) => askAsync(input, 'flame', { filter: request }))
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
  const selection = new Selection(unfiltered, filter === undefined ? undefined : checkFilter(filter))
  const { kept: reader, all } = selection
  try {
    const sampleTypes = all.sampleTypes.map(kind => ({ ...kind, whole: Number(all.whole(kind.type)) }))
    const { column, note: typeNote } = chooseType(reader, sampleType)
    const conditions = describeFilter(filter ?? {})
    const sources = hasSource ? await readSources(reader, folders) : null
    const notes = [
      checkString(note, 'note'),
      conditions.length > 0 && `Filtered: ${conditions.join(', ')}`,
      typeNote,
      sources?.length === 0 && 'No source was found; --root names the folder to look in',
    ].filter(Boolean)
    // `viewer/profile.mjs` reads this as `Settings`.
    const settings = {
      title: checkString(title, 'title'),
      notes,
      sampleTypes,
      column,
      sources,
      stalls: await findStalls(unfiltered, filter).catch(error => {
        if (error.code !== 'ERR_PPROF_TOO_LARGE') throw error
        notes.push('There are too many samples to look for stalls')
      }),
    }
    /** @type {Record<string, string>} */
    const parts = {
      // Without a `<`, no text can end the script element.
      settings: printable(JSON.stringify(settings)).replace(/</g, '\\u003c'),
      data: Buffer.from(await readData(unfiltered, filter)).toString('base64'),
    }
    return fs.readFileSync(TEMPLATE, 'utf8').replace(/\{\{(settings|data)}}/g, (_, name) => parts[name])
  } finally {
    selection.close()
  }
}

module.exports = { page }
