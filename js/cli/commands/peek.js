// The `peek` command, which shows the callers and callees of functions.
'use strict'

const { FILTER, IDLE, INPUT, LIMIT, REPORT, SAMPLE_TYPE, oneOf, readPattern } = require('../flags.js')
const { openSum } = require('../input.js')
const { report } = require('../output.js')
const { DEFAULT_LIMIT, examine, inWords, placeCell, placeOf, remainder, withIdleHint } = require('../ranking.js')
const { percent, printable, table } = require('../text.js')

/**
 * @param {import('../../reader/types.js').Peek} peek
 * @param {import('../ranking.js').Amount} amount
 * @param {boolean} colour
 */
function* toText(peek, amount, colour) {
  const title = `${peek.name}  ${placeOf(peek)}`.trimEnd()
  yield `\n${printable(title)}\n`
  yield `flat ${inWords(amount(peek.flat))}, cum ${inWords(amount(peek.cum))}\n`
  const rows = [
    ...peek.callers.map(call => ({ ...call, role: 'called by' })),
    ...peek.callees.map(call => ({ ...call, role: 'calls' })),
  ]
  /** @param {typeof rows[number]} row */
  function toCells(row) {
    const [quantity] = amount(row.value)
    return ['', row.role, quantity, percent(row.value, peek.cum), row.name, placeCell(row)]
  }
  yield* table([], rows, toCells, 'llrrll', colour)
}

/** @type {import('../types.js').Command} */
module.exports = {
  summary: 'Show the callers and callees of matching functions',
  operands: 'PATTERN FILE...',
  files: [2, Infinity],
  flags: {
    by: { value: 'WHAT', read: oneOf(['function', 'definition']), help: 'function (default) or definition' },
    ...SAMPLE_TYPE,
    ...LIMIT,
    ...FILTER,
    ...IDLE,
    ...REPORT,
    ...INPUT,
  },
  examples: ['peek "^parse$" profile.pb.gz'],
  async run([text, ...files], flags) {
    const pattern = readPattern(text)
    const { reader, sampleType, total, idle, heading, amount } = examine(await openSum(files, flags), flags)
    const options = {
      sampleType: flags.sampleType,
      by: /** @type {'function' | 'definition' | undefined} */ (flags.by),
      limit: flags.limit ?? DEFAULT_LIMIT,
    }
    const { count, functions } = await reader.peekAsync(pattern, options).catch(error => {
      throw withIdleHint(error, idle)
    })
    return report(flags, { sampleType, total, idle, functions }, colour => {
      return [heading, ...functions.map(peek => toText(peek, amount, colour)), remainder(functions.length, count)]
    })
  },
}
