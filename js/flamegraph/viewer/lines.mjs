// The selected function's hot lines.
import { printable } from '../../printable.js'
import { shareText, valueText } from './describe.mjs'
import { faintParagraph, make } from './dom.mjs'
import { isBefore } from './measure.mjs'
import { timeline } from './moments.mjs'
import { data, definitions, rows, settings } from './profile.mjs'
import { wholeTree } from './tree.mjs'

/** @import { View } from './main.mjs' */
/** @import { Measures } from './measure.mjs' */

/** Values by their line. @typedef {Map<number, number>} Lines */

const MAX_HOT_LINES = 12

/** The text of lines, by file and then by line number. */
const sources = new Map(settings.sources?.map(([file, lines]) => [file, new Map(lines)]))

/**
 * A function's own value by line, on each side of a difference.
 * @param {View} view
 * @param {number} definition
 * @returns {{ before: Lines, after: Lines, isEstimate: boolean }}
 */
function sumByLine({ state, measures: { column, kept } }, definition) {
  // A recording has a line for each sample, but V8 did not say which sample of a piece was on which.
  const sums = {
    before: new Map(),
    after: new Map(),
    isEstimate: Boolean(state.window) && timeline.marks === 'stretch',
  }
  /** @param {number} row */
  const counts = row => kept[row] !== 0 && wholeTree.definitionOf[rows.node[row]] === definition
  /** @type {(row: number, line: number, value: number) => void} */
  function add(row, line, value) {
    const [lines, sign] = isBefore(row, kept[row]) ? [sums.before, -1] : [sums.after, 1]
    lines.set(line, (lines.get(line) ?? 0) + sign * value)
  }

  kept.forEach((value, row) => counts(row) && add(row, rows.line[row], value))
  const [tickRows, tickLines] = data.ticks.keys
  tickRows.forEach((row, tick) => {
    if (!counts(row)) return
    // Ticks have no times, so a part of a row gets the proportions of the whole.
    const keptShare = kept[row] / (data.rows.values[column][row] || 1)
    const value = Math.round(data.ticks.values[column][tick] * keptShare)
    sums.isEstimate ||= keptShare !== 1
    add(row, tickLines[tick], value)
    add(row, rows.line[row], -value)
  })
  return sums
}

/**
 * The hottest lines in the file's order, each with the line before and after it if there is a `source`.
 * @param {Measures} measures
 * @param {Lines} lines
 * @param {{ id: string, title: string, mark: string, source?: Map<number, string> }} look `mark` precedes each value.
 * @returns {HTMLElement[]}
 */
function linesTable(measures, lines, { id, title, mark, source }) {
  const ranked = [...lines].filter(([line, value]) => line > 0 && value > 0).sort((a, b) => b[1] - a[1])
  if (ranked.length === 0) return []
  const [[hottest]] = ranked
  const hot = ranked.slice(0, MAX_HOT_LINES).map(([line]) => line)
  const neighbours = hot.flatMap(line => [line - 1, line + 1]).filter(line => source?.has(line))
  const shown = [...new Set([...hot, ...neighbours])].sort((a, b) => a - b)
  const tableRows = shown.map(line => {
    const value = Math.max(0, lines.get(line) ?? 0)
    return make(
      'tr',
      { class: line === hottest ? 'hot' : undefined },
      make('td', {}, value ? mark + valueText(measures, value) : ''),
      make('td', { class: 'faint' }, value ? shareText(measures, value) : ''),
      make('td', { class: 'faint' }, `:${line}`),
      make('td', { class: value ? undefined : 'faint' }, printable(source?.get(line)?.replace(/\t/g, '  ') ?? '')),
    )
  })
  const others = ranked.filter(([line]) => !shown.includes(line))
  const rest = valueText(
    measures,
    others.reduce((sum, [, value]) => sum + value, 0),
  )
  const more = `${others.length} more ${others.length === 1 ? 'line has' : 'lines have'} ${mark}${rest}.`
  return [
    make('h3', {}, title),
    make('div', { class: 'lines', id }, make('table', {}, make('tbody', {}, ...tableRows))),
    ...(others.length > 0 ? [faintParagraph(`${more} The command "list" shows all.`)] : []),
  ]
}

/**
 * What the reader should know about a file's lines.
 * @param {string} file
 * @returns {string[]}
 */
function notesOn(file) {
  const notes = data.notes.filter(note => note.file === file).map(note => `Note: ${note.message}`)
  if (!settings.sources) notes.push('A page made with --source shows their text.')
  else if (!sources.has(file)) notes.push('The source of this file was not found.')
  return notes
}

/**
 * The two sides of a difference have a table each, since a line's number need not mean the same in both.
 * @param {View} view
 * @param {number} definition
 * @returns {HTMLElement[]}
 */
export function linesPart(view, definition) {
  const { measures } = view
  const { before, after, isEstimate } = sumByLine(view, definition)
  const { rawFile } = definitions[definition]
  const mark = isEstimate ? '≈' : ''
  const title = measures.isDiff ? 'Hot lines after' : 'Hot lines'
  const afterPart = linesTable(measures, after, { id: 'lines', title, mark, source: sources.get(rawFile) })
  const notes = [
    ...(isEstimate ? ['These are estimates: V8 does not tell when it was on each line.'] : []),
    ...notesOn(rawFile),
  ]
  return [
    ...afterPart,
    ...(afterPart.length > 0 ? notes.map(note => faintParagraph(printable(note))) : []),
    ...linesTable(measures, before, { id: 'base-lines', title: "Hot lines before, by the base's numbers", mark }),
  ]
}
