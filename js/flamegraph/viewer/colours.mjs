// The colours of frames and swatches. Each is a CSS class, which the variables of style.css fit to the light or dark
// theme.
import { make } from './dom.mjs'
import { PROJECT, RUNTIME, data, definitions } from './profile.mjs'

const ORANGE = 32
const SLATE = 215
const RED = 4
const BLUE = 214
const MAGENTA = 305
/** The hues for packages. Those that differ most come first, and all keep clear of the orange and the magenta. */
const PACKAGE_HUES = [212, 125, 268, 175, 350, 75, 240, 100, 150, 192]

const sheet = /** @type {CSSStyleSheet} */ (document.head.appendChild(make('style')).sheet)
/** The hue, saturation and strength of each class. @type {Map<string, number[]>} */
const classes = new Map()

/**
 * The class of a colour, which is made when it is first asked for.
 * @param {number} hue In degrees.
 * @param {number} saturation In percent.
 * @param {number} strength How far the colour is from the background, in percent.
 */
function paint(hue, saturation, strength) {
  const name = `paint-${hue}-${saturation}-${strength}`
  if (classes.has(name)) return name
  const colour = `hsl(${hue} calc(${saturation}% * var(--vivid)) calc(var(--pale) + var(--depth) * ${strength / 100}))`
  sheet.insertRule(`.${name} { background: ${colour} }`)
  classes.set(name, [hue, saturation, strength])
  return name
}

/**
 * Makes the function that gives a class's colour in the present theme, as a canvas takes it.
 * @returns {(name: string) => string}
 */
export function canvasColours() {
  const style = getComputedStyle(document.documentElement)
  const [vivid, pale, depth] = ['--vivid', '--pale', '--depth'].map(name => parseFloat(style.getPropertyValue(name)))
  return name => {
    const [hue, saturation, strength] = classes.get(name) ?? []
    return `hsl(${hue} ${saturation * vivid}% ${pale + (depth * strength) / 100}%)`
  }
}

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
export function ownerColour(owner) {
  if (owner === PROJECT) return paint(ORANGE, 100, 90)
  if (owner === RUNTIME || owner === undefined) return paint(SLATE, 12, 20)
  return paint(hueByPackage.get(owner) ?? 0, 48, 48)
}

/** The colour of a frame that a search has found, in a plain profile. */
export const MATCH_COLOUR = paint(MAGENTA, 100, 75)

/**
 * A frame's colour in a difference.
 * @param {number} change From -1, for what vanished, to 1, for what is new.
 * @returns {string}
 */
export function changeColour(change) {
  if (change === 0) return paint(0, 0, 5)
  // The square root lets a small change show.
  const strength = 4 * Math.ceil(25 * Math.sqrt(Math.min(1, Math.abs(change))))
  return paint(change > 0 ? RED : BLUE, 40 + strength / 2, strength)
}

/** @param {string} colour */
export const swatch = colour => make('span', { class: `swatch ${colour}` })
