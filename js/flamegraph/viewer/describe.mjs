// Numbers, places and colours, as every part of the page shows them.
import { make } from './dom.mjs'
import { data, definitions } from './profile.mjs'

/** @import { Amount, Measures } from './measure.mjs' */

/**
 * @param {Measures} measures
 * @param {number} value
 */
export const shareText = ({ whole }, value) => (whole === 0 ? '-' : `${((100 * value) / whole).toFixed(1)}%`)

/**
 * @param {Measures} measures
 * @param {number} value
 */
export const valueText = ({ unit }, value) => formatValue(value, unit)

/** @param {Amount} amount */
export const growthOf = ({ before, after }) => after - before

/**
 * A value, or in a difference its change.
 * @param {Measures} measures
 * @param {Amount} amount
 * @param {typeof valueText} [spell]
 */
export const briefText = (measures, amount, spell = valueText) =>
  (measures.isDiff && growthOf(amount) > 0 ? '+' : '') + spell(measures, growthOf(amount))

/**
 * @param {Measures} measures
 * @param {Amount} amount
 * @returns {string}
 */
export function fullText(measures, amount) {
  const [value, share] = [briefText(measures, amount), briefText(measures, amount, shareText)]
  return measures.isDiff
    ? `${valueText(measures, amount.before)} → ${valueText(measures, amount.after)}, ${value} (${share} of the base)`
    : `${value} (${share})`
}

/**
 * @param {number} definition
 * @returns {string}
 */
export function placeText(definition) {
  const { file = '', line = 0 } = definitions[definition] ?? {}
  return file && line ? `${file}:${line}` : file
}

/**
 * @param {number} definition
 * @returns {string}
 */
export const whereText = definition =>
  [placeText(definition), definitions[definition]?.owner].filter(Boolean).join(' · ')

/**
 * @param {number} definition
 * @returns {string}
 */
export const nameText = definition => definitions[definition]?.name ?? 'all'

/**
 * A name with a path or a namespace says most at its end.
 * @param {string} name
 */
export const isQualified = name => /^[^(]*([./]|::)/.test(name.slice(0, 200))

/**
 * @param {number} hue
 * @param {number} saturation
 * @param {number} strength From 0 to 1.
 */
const paint = (hue, saturation, strength) => `--hue:${hue};--saturation:${saturation}%;--strength:${strength}`

/** The packages with the most frames get the hues that differ most. All keep clear of the project's orange. */
function packageHues() {
  /** @type {Map<string, number>} */
  const counts = new Map()
  for (const definition of data.frames)
    counts.set(definitions[definition].owner, (counts.get(definitions[definition].owner) ?? 0) + 1)
  const packages = [...counts].filter(([owner]) => !owner.startsWith('(')).sort((a, b) => b[1] - a[1])
  return new Map(packages.map(([owner], at) => [owner, [212, 125, 280, 175, 335, 75, 245, 305, 150, 192][at % 10]]))
}
const PACKAGE_HUES = packageHues()

/**
 * @param {string | undefined} owner
 * @returns {string}
 */
export function ownerStyle(owner) {
  if (owner === '(project)') return paint(32, 100, 0.9)
  return owner === undefined || owner === '(runtime)'
    ? paint(215, 12, 0.2)
    : paint(PACKAGE_HUES.get(owner) ?? 0, 48, 0.48)
}

/**
 * @param {number} change From -1, for what vanished, to 1, for what is new.
 * @returns {string}
 */
export function changeStyle(change) {
  const strength = Math.sqrt(Math.min(1, Math.abs(change)))
  return change === 0 ? paint(0, 0, 0.05) : paint(change > 0 ? 4 : 214, Math.round(40 + 50 * strength), strength)
}

/** @param {string} style */
export const swatch = style => make('span', { class: 'swatch', style })
