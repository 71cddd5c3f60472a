// The colours of frames and swatches. Each is a set of CSS variables, which style.css fits to the light or dark theme.
import { make } from './dom.mjs'
import { PROJECT, RUNTIME, data, definitions } from './profile.mjs'

const ORANGE = 32
const SLATE = 215
const RED = 4
const BLUE = 214
const MAGENTA = 305
/** The hues for packages. Those that differ most come first, and all keep clear of the orange and the magenta. */
const PACKAGE_HUES = [212, 125, 268, 175, 350, 75, 240, 100, 150, 192]

/**
 * @param {number} hue In degrees.
 * @param {number} saturation In percent.
 * @param {number} strength How far the colour is from the background, from 0 to 1.
 */
const paint = (hue, saturation, strength) => `--hue:${hue};--saturation:${saturation}%;--strength:${strength}`

/** Gives each package a hue, starting with the package that has the most frames. */
function assignHues() {
  /** @type {Map<string, number>} */
  const frameCounts = new Map()
  for (const definition of data.frames) {
    const { owner } = definitions[definition]
    frameCounts.set(owner, (frameCounts.get(owner) ?? 0) + 1)
  }
  const packages = [...frameCounts].filter(([owner]) => !owner.startsWith('(')).sort((a, b) => b[1] - a[1])
  return new Map(packages.map(([owner], rank) => [owner, PACKAGE_HUES[rank % PACKAGE_HUES.length]]))
}
const hueByPackage = assignHues()

/**
 * A frame's colour in a plain profile.
 * @param {string | undefined} owner Undefined for the root.
 * @returns {string}
 */
export function ownerStyle(owner) {
  if (owner === PROJECT) return paint(ORANGE, 100, 0.9)
  if (owner === RUNTIME || owner === undefined) return paint(SLATE, 12, 0.2)
  return paint(hueByPackage.get(owner) ?? 0, 48, 0.48)
}

/** The colour of a frame that a search has found, in a plain profile. */
export const MATCH_STYLE = paint(MAGENTA, 100, 0.75)

/**
 * A frame's colour in a difference.
 * @param {number} change From -1, for what vanished, to 1, for what is new.
 * @returns {string}
 */
export function changeStyle(change) {
  if (change === 0) return paint(0, 0, 0.05)
  // The square root lets a small change show.
  const strength = Math.sqrt(Math.min(1, Math.abs(change)))
  return paint(change > 0 ? RED : BLUE, Math.round(40 + 50 * strength), strength)
}

/** @param {string} style */
export const swatch = style => make('span', { class: 'swatch', style })
