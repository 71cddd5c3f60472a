'use strict'

const { FILTER, INPUT, LIMIT, REPORT, SAMPLE_TYPE, oneOf, readPattern } = require('../flags.js')
const { openFiles } = require('../input.js')
const { report } = require('../output.js')
const { DEFAULT_LIMIT, examine, placeCell, placeOf, remainder } = require('../ranking.js')
const { percent, printable, table } = require('../text.js')

/**
 * @param {import('../../reader/types.js').Peek} peek
 * @param {(value: bigint) => string[]} amount
 * @param {boolean} colour
 */
function* toText(peek, amount, colour) {
  yield `\n${printable(`${peek.name}  ${placeOf(peek)}`.trimEnd())}\nflat ${amount(peek.flat).join(' (')}), cum ${amount(peek.cum).join(' (')})\n`
  const rows = [
    ...peek.callers.map(call => ({ ...call, role: 'called by' })),
    ...peek.callees.map(call => ({ ...call, role: 'calls' })),
  ]
  yield* table(
    [],
    rows,
    row => ['', row.role, amount(row.value)[0], percent(row.value, peek.cum), row.name, placeCell(row)],
    'llrrll',
    colour,
  )
}

/** @type {import('../arguments.js').Command} */
module.exports = {
  summary: 'Show the callers and callees of matching functions',
  operands: 'PATTERN FILE...',
  files: [2, Infinity],
  flags: {
    by: { value: 'WHAT', read: oneOf(['function', 'definition']), help: 'function (default) or definition' },
    ...SAMPLE_TYPE,
    ...LIMIT,
    ...FILTER,
    ...REPORT,
    ...INPUT,
  },
  examples: ['peek "^parse$" profile.pb.gz'],
  async run([text, ...files], flags) {
    const pattern = readPattern(text)
    const { reader, sampleType, total, heading, amount } = examine(await openFiles(files, flags), flags)
    const { count, functions } = await reader.peekAsync(pattern, {
      sampleType: flags.sampleType,
      by: flags.by,
      limit: flags.limit ?? DEFAULT_LIMIT,
    })
    return report(flags, { sampleType, total, functions }, colour => {
      return [heading, ...functions.map(peek => toText(peek, amount, colour)), remainder(functions.length, count)]
    })
  },
}
