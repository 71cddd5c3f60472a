// @ts-check
// The method that every suite shares: a fresh process for each measurement, contenders in alternating
// order, medians with their spread, and a check that all of them produced the same thing.
'use strict'

const { execFileSync, spawnSync } = require('node:child_process')

/**
 * The `run` of a suite.
 * @typedef {(options: SuiteOptions) => Promise<Row[]>} Suite
 */
/**
 * @typedef {object} SuiteOptions
 * @property {string[]} files The inputs. Without any, a suite makes its own.
 * @property {number} rounds How many times each contender is measured.
 * @property {RegExp} only The operations to measure.
 * @property {boolean} [realPeriod] Whether dd-trace exports at its usual period.
 */
/**
 * What one run of one contender gave: a digest of its result, and a number under each metric's key.
 * @typedef {{ digest: unknown, [key: string]: unknown }} Measurement
 */
/** @typedef {Record<string, () => Measurement | Promise<Measurement>>} Contenders */
/**
 * @typedef {object} Metric
 * @property {string} label
 * @property {string} unit
 * @property {number} [target] The least ratio wanted.
 * @property {string} [keep] A field of the median measurement for the row to hold.
 */
/** @typedef {{ median: number, min: number, max: number }} Summary */
/**
 * One line of a suite's table.
 * @typedef {object} Row
 * @property {string} input
 * @property {string} operation
 * @property {string} metric
 * @property {string} unit
 * @property {Record<string, Summary>} results By contender.
 * @property {number} [ratio] The peer's median divided by ours.
 * @property {number} [target]
 * @property {Record<string, unknown>} [kept] By contender, the field that the metric's `keep` names.
 */

/**
 * Runs a script in a fresh process and returns the JSON that it prints.
 * @param {string} script
 * @param {Array<string | number>} args
 * @param {{ env?: NodeJS.ProcessEnv, execArgv?: string[] }} [options]
 * @returns {Measurement}
 */
function runScript(script, args, { env, execArgv = [] } = {}) {
  /** @type {import('node:child_process').ExecFileSyncOptionsWithStringEncoding} */
  const options = { encoding: 'utf8', env: { ...process.env, ...env }, stdio: ['ignore', 'pipe', 'inherit'] }
  return JSON.parse(execFileSync(process.execPath, [...execArgv, script, ...args.map(String)], options))
}

/**
 * Times a whole process. Its peak memory comes from GNU time.
 * @param {string} command
 * @param {string[]} args
 */
function runProcess(command, args) {
  const start = performance.now()
  const run = spawnSync('/usr/bin/time', ['-f', '%M', command, ...args], { maxBuffer: Infinity })
  const ms = performance.now() - start
  if (run.status !== 0) throw new Error(`${command} failed: ${run.error?.message ?? run.stderr}`)
  const peakKB = Number(String(run.stderr).trim().split('\n').pop())
  return { ms, peakMB: peakKB / 1024, stdout: run.stdout }
}

/**
 * @param {number[]} values
 * @returns {Summary}
 */
function summarise(values) {
  const sorted = [...values].sort((a, b) => a - b)
  const middle = (sorted.length - 1) / 2
  const median = (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2
  return { median, min: sorted[0], max: sorted[sorted.length - 1] }
}

/**
 * Says what is running. On a terminal it replaces the last such line, and an empty text clears that.
 * @param {string} text
 */
function progress(text) {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`)
  else if (text) process.stderr.write(`${text}\n`)
}

/**
 * Throws unless every measurement has the same digest.
 * @param {string} title
 * @param {Record<string, Measurement[]>} taken By contender.
 */
function checkDigests(title, taken) {
  const contenderByDigest = new Map()
  for (const [name, measurements] of Object.entries(taken)) {
    for (const { digest } of measurements) contenderByDigest.set(digest, name)
  }
  if (contenderByDigest.size !== 1 || contenderByDigest.has(undefined)) {
    throw new Error(`${title} gave different results: ${JSON.stringify([...contenderByDigest])}`)
  }
}

/**
 * The figures of one metric.
 * @param {Record<string, Measurement[]>} taken By contender.
 * @param {string} key
 * @param {Metric} metric
 */
function figuresOf(taken, key, { label, unit, target, keep }) {
  /** @param {Measurement} measurement */
  const valueOf = measurement => Number(measurement[key])
  /** @param {Measurement[]} runs */
  const medianRun = runs => [...runs].sort((a, b) => valueOf(a) - valueOf(b))[runs.length >> 1]

  const measured = Object.entries(taken).filter(([, runs]) => runs[0][key] !== undefined)
  const results = Object.fromEntries(measured.map(([name, runs]) => [name, summarise(runs.map(valueOf))]))
  const [ours, peer] = Object.keys(taken).map(name => results[name])
  const ratio = peer && peer.median / ours.median
  const kept = keep ? Object.fromEntries(measured.map(([name, runs]) => [name, medianRun(runs)[keep]])) : undefined
  return { metric: label, unit, results, ratio, target, kept }
}

/**
 * Measures contenders against each other.
 * @param {object} comparison
 * @param {string} comparison.input
 * @param {string} comparison.operation
 * @param {Contenders} comparison.contenders Ours comes first, and then the peer that the ratio is against.
 * @param {Record<string, Metric>} comparison.metrics By their keys in a measurement.
 * @param {number} comparison.rounds
 * @returns {Promise<Row[]>} One row for each metric.
 */
async function compare({ input, operation, contenders, metrics, rounds }) {
  const title = `${input}: ${operation}`
  const names = Object.keys(contenders)
  /** @type {Record<string, Measurement[]>} */
  const taken = Object.fromEntries(names.map(name => [name, []]))
  for (let round = 0; round < rounds; round++) {
    if (round === 0 || process.stderr.isTTY) progress(`${title}, round ${round + 1} of ${rounds}`)
    const order = round % 2 === 0 ? names : [...names].reverse()
    for (const name of order) taken[name].push(await contenders[name]())
  }
  progress('')
  checkDigests(title, taken)
  return Object.entries(metrics).map(([key, metric]) => ({ input, operation, ...figuresOf(taken, key, metric) }))
}

module.exports = { compare, progress, runProcess, runScript, summarise }
