// Reads times and sizes as people type them, such as `1.5s` and `4mb`.
'use strict'

/**
 * @typedef {'time' | 'size'} Kind
 * @typedef {{ kind: Kind, size: bigint }} Unit Its size is in nanoseconds or bytes.
 *
 * @typedef {object} Quantity
 * @property {Kind | undefined} kind Undefined for a bare number.
 * @property {bigint | number} amount In nanoseconds or bytes. It is a number only if it has a fraction.
 */

const SECOND = 1_000_000_000n

/** Each unit's kind, its size and its spellings. @type {Array<[Kind, bigint, string[]]>} */
const UNITS = [
  ['time', 1n, ['ns', 'nanosecond']],
  ['time', 1_000n, ['us', 'microsecond']],
  ['time', 1_000_000n, ['ms', 'millisecond']],
  ['time', SECOND, ['s', 'sec', 'second']],
  ['time', 60n * SECOND, ['m', 'min', 'minute']],
  ['time', 3600n * SECOND, ['h', 'hr', 'hour']],
  ['time', 86_400n * SECOND, ['d', 'day']],
  ['time', 7n * 86_400n * SECOND, ['wk', 'week']],
  ['time', 365n * 86_400n * SECOND, ['yr', 'year']],
  ['size', 1n, ['b', 'by', 'byte']],
  ['size', 2n ** 10n, ['kb', 'kib', 'kiby', 'kbyte', 'kilobyte']],
  ['size', 2n ** 20n, ['mb', 'mib', 'miby', 'mbyte', 'megabyte']],
  ['size', 2n ** 30n, ['gb', 'gib', 'giby', 'gbyte', 'gigabyte']],
  ['size', 2n ** 40n, ['tb', 'tib', 'tiby', 'tbyte', 'terabyte']],
  ['size', 2n ** 50n, ['pb', 'pbyte', 'petabyte']],
]

/**
 * @param {string} text A symbol or a name, in any case, and perhaps in the plural.
 * @returns {Unit | undefined}
 */
function parseUnit(text) {
  // It could be a minute, a megabyte or a million.
  if (text === 'M') return undefined
  // Keyboards have both the micro sign and the Greek letter.
  const lower = text.toLowerCase().replace(/^[\u00b5\u03bc]/, 'u')
  const singular = lower.length > 2 ? lower.replace(/s$/, '') : lower
  const found = UNITS.find(([, , spellings]) => spellings.includes(singular))
  return found && { kind: found[0], size: found[1] }
}

/**
 * The product is exact, so that `1.1s` is not a nanosecond off and a range keeps its ends.
 * @param {string} text
 * @returns {Quantity | undefined}
 */
function parseQuantity(text) {
  const match = /^([-+]?)(?=\.?\d)(\d*)(?:\.(\d*))? ?(\p{L}*)$/u.exec(text)
  if (match === null) return undefined
  const [, sign, whole, fraction = '', symbol] = match
  const unit = symbol === '' ? { kind: undefined, size: 1n } : parseUnit(symbol)
  if (unit === undefined) return undefined
  const scaled = BigInt(sign + whole + fraction) * unit.size
  const divisor = 10n ** BigInt(fraction.length)
  return { kind: unit.kind, amount: scaled % divisor === 0n ? scaled / divisor : Number(scaled) / Number(divisor) }
}

module.exports = { parseQuantity, parseUnit }
