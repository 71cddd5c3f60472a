// Puts the viewer and a profile into one HTML file.
'use strict'

const fs = require('fs')
const path = require('path')
const { checkBoolean, checkOptions, checkString } = require('../arguments.js')
const { binding } = require('../native/binding.js')
const { readAsync, toFolder } = require('../native/source.js')
const { printable } = require('../printable.js')
const { askAsync } = require('../reader/ask.js')
const { around, sourceRequest } = require('../reader/functions.js')
const { formatValue } = require('../units.js')

/** @import { FilterOptions, FlameGraphOptions, ProfileReader } from '../reader/types.js' */
/** @typedef {Pick<ProfileReader, 'sampleTypes' | 'defaultSampleType' | 'getSampleValueIndex' | 'whole' | 'filter'>} Reader */

/** Each comes after those that it imports. */
const MODULES = [
  'dom',
  'profile',
  'state',
  'measure',
  'frames',
  'describe',
  'search',
  'graph',
  'timeline',
  'panel',
  'controls',
  'main',
]

/**
 * @param {string} name
 * @returns {string}
 */
const asset = name => fs.readFileSync(path.join(__dirname, 'viewer', name), 'utf8')

/**
 * The modules become one script, since a page on `file:` cannot import.
 * @returns {string}
 */
function script() {
  const modules = MODULES.map(name =>
    asset(`${name}.mjs`).replace(/^import [^]*? from .*\r?\n|^export |^ *\/\*\*[^]*?\*\/\r?\n/gm, ''),
  )
  return [formatValue, printable, ...modules].join('\n')
}

/**
 * The patterns of `ignore` and `hide` are not given, since they name what must stay out of the page.
 * @param {FilterOptions} filter
 * @returns {string[]}
 */
function describeFilter({ focus, file, since, until, labels = {}, ignore, hide, idle, prune }) {
  /**
   * @param {import('../reader/types.js').LabelPattern} value
   * @returns {string}
   */
  const spell = value =>
    typeof value === 'object' && ('min' in value || 'max' in value)
      ? `${value.min ?? ''}..${value.max ?? ''}`
      : String(value)
  return [
    ...Object.entries({ focus, file, since, until })
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => `${name} ${value}`),
    ...Object.entries(labels).map(([key, values]) => `${key} = ${[values].flat().map(spell).join(' or ')}`),
    ...(ignore === undefined ? [] : ['some samples ignored']),
    ...(hide === undefined ? [] : ['some frames hidden']),
    ...(idle === false ? ['without idle time'] : []),
    ...(prune ? ['pruned'] : []),
  ]
}

/**
 * The text around each line that has a value of its own.
 * @param {Reader} reader
 * @param {string} rootDir
 */
async function readSources(reader, rootDir) {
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
    rootDir,
  )
  return Array.from(toSources(await readAsync(binding.excerptsAsync, [], options)), ([file, { lines }]) => [
    file,
    [...lines],
  ])
}

/**
 * Unless one was asked for, a type without data gives way to one with.
 * @param {Reader} reader
 * @param {string | undefined} asked
 */
function chooseType(reader, asked) {
  const name = asked ?? reader.defaultSampleType
  const types = reader.sampleTypes.map(({ type }) => type)
  const other =
    asked === undefined && name !== undefined && reader.whole(name) === 0n
      ? types.reverse().find(type => reader.whole(type) !== 0n)
      : undefined
  return {
    column: name === undefined ? 0 : reader.getSampleValueIndex(other ?? name),
    note: other && `${name} is all zero, so the page opens on ${other}`,
  }
}

/**
 * @param {Reader} whole
 * @param {FlameGraphOptions | undefined} options
 * @returns {Promise<string>}
 */
async function page(whole, options) {
  const {
    title = 'Flame graph',
    note = '',
    sampleType,
    filter,
    source = false,
    rootDir = '.',
  } = checkOptions(options, ['title', 'note', 'sampleType', 'filter', 'source', 'rootDir'])
  const [root, hasSource] = [toFolder(rootDir), checkBoolean(source, 'source')]
  const sampleTypes = whole.sampleTypes.map(kind => ({ ...kind, whole: Number(whole.whole(kind.type)) }))
  const narrowed = filter === undefined ? undefined : whole.filter(filter)
  const reader = narrowed ?? whole
  try {
    const [{ column, note: substitute }, conditions] = [chooseType(reader, sampleType), describeFilter(filter ?? {})]
    const notes = [
      checkString(note, 'note'),
      conditions.length > 0 && `Filtered: ${conditions.join(', ')}`,
      substitute,
    ].filter(Boolean)
    const settings = {
      title: checkString(title, 'title'),
      notes,
      sampleTypes,
      column,
      sources: hasSource ? await readSources(reader, root) : null,
    }
    /** @type {Record<string, string>} */
    const parts = {
      // Without a `<`, no text can end the script element.
      settings: printable(JSON.stringify(settings)).replace(/</g, '\\u003c'),
      data: Buffer.from(await askAsync(reader, 'flame', { level: 6 })).toString('base64'),
      style: asset('style.css'),
      script: script(),
    }
    return asset('page.html').replace(/\{\{(\w+)}}/g, (_, name) => parts[name])
  } finally {
    narrowed?.close()
  }
}

module.exports = { page }
