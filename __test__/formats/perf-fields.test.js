// Every choice of `perf script -F`, padded as perf pads it.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { read, rows } = require('./fixtures.js')

const FIELDS = ['comm', 'pid', 'tid', 'cpu', 'misc', 'tod', 'time', 'period', 'event', 'dso', 'srcline']

/** The names of the processes look like other fields. */
const SAMPLES = [
  { comm: 'node', period: 1000, stack: ['parse', 'main'] },
  { comm: 'Worker 2', period: 2000, stack: ['add', 'main'] },
  { comm: 'Thread K', period: 4000, stack: ['operator new(unsigned long)', 'main'] },
  { comm: 'cc', period: 8000, stack: ['parse', 'main'] },
  { comm: 'tmux: server', period: 16000, stack: ['add', 'main'] },
]

function print({ comm, period, stack }, fields, hasChains) {
  const field = (name, text) => (fields.includes(name) ? text : '')
  const hasBothIds = fields.includes('pid') && fields.includes('tid')
  const ids = hasBothIds ? '   41/42    ' : field('pid', '   41 ') + field('tid', '   42 ')
  const header = [
    field('comm', `${hasChains ? comm : comm.padStart(16)} `),
    ids,
    field('cpu', '[003] '),
    field('misc', 'U     '),
    field('tod', '2026-05-01 12:00:00.000100 '),
    field('time', '   12.000100: '),
    field('period', `${String(period).padStart(10)} `),
    field('event', 'cpu-clock: '),
  ].join('')
  const ending = `${field('dso', ' (/bin/app)')}\n${field('srcline', '  app.c:7\n')}`
  const frame = name => `${'401234'.padStart(16)} ${name}${ending}`
  return hasChains ? `${header}\n${stack.map(name => `\t${frame(name)}`).join('')}\n` : `${header} ${frame(stack[0])}`
}

for (const hasChains of [true, false]) {
  test(`reads every choice of fields ${hasChains ? 'with' : 'without'} call chains`, () => {
    for (let choice = 0; choice < 2 ** FIELDS.length; choice++) {
      const fields = FIELDS.filter((_, bit) => (choice >> bit) & 1)
      const reader = read(SAMPLES.map(sample => print(sample, fields, hasChains)).join(''))
      const { labelKeys } = reader.info()
      const values = key =>
        labelKeys.includes(key)
          ? rows(reader, { by: key })
              .map(([name]) => name)
              .sort()
          : []
      const found = {
        totals: reader.totals(),
        folded: reader.folded({ sampleType: 'samples' }),
        process: values('process'),
        pid: values('pid'),
        cpu: values('cpu'),
        warnings: reader.warnings,
      }
      const caller = hasChains ? 'main;' : ''
      assert.deepEqual(
        found,
        {
          totals: fields.includes('period') ? [5n, 31_000n] : [5n],
          folded: `${caller}add 2\n${caller}operator new(unsigned long) 1\n${caller}parse 2\n`,
          process: fields.includes('comm') ? SAMPLES.map(({ comm }) => comm).sort() : [],
          pid: fields.includes('pid') ? ['41'] : fields.includes('tid') ? ['42'] : [],
          cpu: fields.includes('cpu') ? ['3'] : [],
          warnings: [],
        },
        fields.join(),
      )
      reader.close()
    }
  })
}

test('call chains without headers survive a title, and blank lines that were doubled or squeezed', () => {
  const text = SAMPLES.map(sample => print(sample, [], true)).join('')
  for (const saved of [`My notes\n${text}`, text.replaceAll('\n', '\n\n'), text.replaceAll('\n\n\n', '\n\n')]) {
    assert.equal(read(saved).folded(), read(text).folded())
  }
  assert.match(read(`My notes\n${text}`).warnings[0], /line 1: "My notes"/)
})

test('the fields around a lone frame are no part of its name', () => {
  const frame = `${'401234'.padStart(17)} parse+0x1c (/bin/app)`
  for (const rest of [
    `${'7f00'.padStart(16)} buffer (/bin/app)${frame}`,
    `${'1e05080021'.padStart(16)} |OP N/A|LVL N/A${frame}`,
    `${frame} ABI:2    AX:0x0    BX:0x64`,
    `${frame} ilen: 2 insn: 89 c3`,
    `${frame}${'1a2b000'.padStart(16)}`,
  ])
    assert.equal(read(`            node    41    12.000100:          7 cycles: ${rest}\n`).folded(), 'parse 7\n', rest)
})

test('says which fields to add where no sample has a function', () => {
  const reader = read('            node       1000 cpu-clock: \n')
  assert.deepEqual([reader.totals(), /add ip and sym/.test(reader.warnings[0])], [[1n, 1000n], true])
})

test("folded text whose counts are padded is not taken for perf's", () => {
  assert.equal(read(`main;a ${'12'.padStart(20)}\nmain;b ${'7'.padStart(20)}\n`).folded(), 'main;a 12\nmain;b 7\n')
})
