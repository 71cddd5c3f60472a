// @ts-check
// Checks the headers of the released binaries, and runs the compatibility tests on those that x64 Linux can run.
// Usage: node scripts/check/binaries.js [--headers-only] [targets]
'use strict'

const { parseArgs } = require('node:util')
const { chooseTargets } = require('../release/targets.js')
const { inParallel, main } = require('../release/tools.js')
const { check } = require('./checklist.js')
const { runCompat } = require('./compat.js')
const { checkHeaders } = require('./headers.js')
const { NODE_FOR } = require('./hosts.js')

/** @param {import('../release/targets.js').Target} target */
async function checkRuns(target) {
  if (NODE_FOR[target.name]) await check(`${target.name} runs`, () => runCompat(target, NODE_FOR[target.name]()))
  else console.log(`--    ${target.name}: built, not run`)
}

main(async () => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { 'headers-only': { type: 'boolean' } },
  })
  const targets = chooseTargets(positionals)
  for (const target of targets) await check(`${target.name} headers`, () => checkHeaders(target))
  if (!values['headers-only']) await inParallel(targets, checkRuns)
})
