// Tests a regular expression in a worker. Some take for ever, and only a worker can be stopped.
import { definitions } from './profile.mjs'

/**
 * @typedef {object} Outcome
 * @property {boolean[]} isMatch By definition.
 * @property {string} [problem] Why there is no answer.
 */

const TIME_LIMIT_MS = 1500

/** The worker's whole script. It says when it begins, so that a slow start does not count against the pattern. */
function work() {
  /** @param {MessageEvent<{ source: string, texts: string[][] }>} event */
  self.onmessage = ({ data: { source, texts } }) => {
    self.postMessage(null)
    const pattern = new RegExp(source, 'i')
    self.postMessage(texts.map(([name, file]) => pattern.test(name) || (file !== '' && pattern.test(file))))
  }
}

const script = URL.createObjectURL(new Blob([`(${work})()`], { type: 'text/javascript' }))
const texts = definitions.map(({ name, file }) => [name, file])

/** The latest pattern, and its outcome once that is known. @type {{ source?: string, outcome?: Outcome }} */
let latest = {}
/** It is kept from one pattern to the next, unless it must be stopped. @type {Worker | undefined} */
let worker
let timer = 0

function stopWorker() {
  clearTimeout(timer)
  if (worker) worker.onmessage = worker.onerror = null
  worker?.terminate()
  worker = undefined
}

/** @param {Outcome} outcome */
function settle(outcome) {
  clearTimeout(timer)
  if (outcome.problem) stopWorker()
  latest.outcome = outcome
  dispatchEvent(new Event('statechange'))
}

/** Starts the worker, unless it is running. */
export function prepareForPatterns() {
  if (worker) return worker
  worker = new Worker(script)
  worker.onerror = () => settle({ isMatch: [], problem: 'This regular expression cannot be run' })
  worker.onmessage = ({ data: isMatch }) => {
    if (isMatch) settle({ isMatch })
    else timer = setTimeout(settle, TIME_LIMIT_MS, { isMatch: [], problem: 'This regular expression takes too long' })
  }
  return worker
}

/** @param {string} source */
function isValid(source) {
  try {
    return Boolean(new RegExp(source, 'i'))
  } catch {
    return false
  }
}

/**
 * @param {string} source
 * @returns {Outcome | undefined} Undefined until the worker has answered. The page is then drawn again.
 */
export function testPattern(source) {
  if (source === latest.source) return latest.outcome
  const isBusy = latest.source !== undefined && latest.outcome === undefined
  if (isBusy) stopWorker()
  latest = { source }
  if (isValid(source)) prepareForPatterns().postMessage({ source, texts })
  else latest.outcome = { isMatch: [], problem: 'Not a valid regular expression' }
  return latest.outcome
}
