// The method that every suite shares: a fresh process for each measurement, contenders in alternating
// order, medians with their spread, and a check that all of them produced the same thing.
'use strict'

const { execFileSync, spawnSync } = require('node:child_process')

/** Runs a script in a fresh process and returns the JSON that it prints. */
function runScript(script, args, { env, execArgv = [] } = {}) {
  const options = { encoding: 'utf8', env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'inherit'] }
  return JSON.parse(execFileSync(process.execPath, [...execArgv, script, ...args.map(String)], options))
}

/** Times a whole process. Its peak memory comes from GNU time. */
function runProcess(command, args) {
  const start = performance.now()
  const run = spawnSync('/usr/bin/time', ['-f', '%M', command, ...args], { maxBuffer: Infinity })
  const ms = performance.now() - start
  if (run.status !== 0) throw new Error(`${command} failed: ${run.error?.message ?? run.stderr}`)
  return { ms, peakMB: Number(String(run.stderr).trim().split('\n').pop()) / 1024, stdout: run.stdout }
}

function summarise(values) {
  const sorted = [...values].sort((a, b) => a - b)
  const middle = (sorted.length - 1) / 2
  return { median: (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2, min: sorted[0], max: sorted.at(-1) }
}

function progress(text) {
  process.stderr.write(process.stderr.isTTY ? `\r\x1b[K${text}` : text && `${text}\n`)
}

/**
 * Measures contenders against each other and returns one row for each metric.
 *
 * `contenders` maps a name to a function that takes one measurement, `{ digest, [metric]: number }`. Ours
 * comes first, then the peer that the ratio is against. Digests must all be equal. `metrics` maps each
 * metric to `{ label, unit, target, keep }`, where `target` is the least ratio wanted, and `keep` names a
 * field of the median measurement for the row to hold.
 */
async function compare({ input, operation, contenders, metrics, rounds }) {
  const names = Object.keys(contenders)
  const taken = Object.fromEntries(names.map(name => [name, []]))
  for (let round = 0; round < rounds; round++) {
    if (round === 0 || process.stderr.isTTY) progress(`${input}: ${operation}, round ${round + 1} of ${rounds}`)
    for (const name of round % 2 ? [...names].reverse() : names) taken[name].push(await contenders[name]())
  }
  progress('')
  const digests = names.flatMap(name => taken[name].map(({ digest }) => [digest, name]))
  if (new Map(digests).size !== 1 || digests[0][0] === undefined) {
    throw new Error(`${input}: ${operation} gave different results: ${JSON.stringify([...new Map(digests)])}`)
  }
  return Object.entries(metrics).map(([metric, { label, unit, target, keep }]) => {
    const measured = names.filter(name => taken[name][0][metric] !== undefined)
    const results = Object.fromEntries(measured.map(name => [name, summarise(taken[name].map(run => run[metric]))]))
    const ratio = results[names[1]] && results[names[1]].median / results[names[0]].median
    const medianRun = name => [...taken[name]].sort((a, b) => a[metric] - b[metric])[rounds >> 1]
    const kept = keep && Object.fromEntries(measured.map(name => [name, medianRun(name)[keep]]))
    return { input, operation, metric: label, unit, results, ratio, target, kept }
  })
}

module.exports = { compare, progress, runProcess, runScript, summarise }
