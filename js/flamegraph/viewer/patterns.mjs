// Tests a regular expression in a worker. Some take for ever, and only a worker can be stopped.
import { definitions } from './profile.mjs'

/**
 * @typedef {object} Outcome
 * @property {boolean[]} isMatch By definition.
 * @property {string} [problem] Why that is not the answer, or not yet.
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

/** The latest pattern. @type {{ source?: string, outcome: Outcome, stop?: () => void }} */
const latest = { outcome: { isMatch: [] } }

/** @param {string} source */
function start(source) {
  const worker = new Worker(script)
  let timer = 0
  const stop = () => {
    clearTimeout(timer)
    worker.onmessage = worker.onerror = null
    worker.terminate()
  }
  /** @param {Outcome} outcome */
  const settle = outcome => {
    stop()
    latest.outcome = outcome
    dispatchEvent(new Event('statechange'))
  }
  worker.onerror = () => settle({ isMatch: [], problem: 'This regular expression cannot be run' })
  worker.onmessage = ({ data: isMatch }) => {
    if (isMatch) settle({ isMatch })
    else timer = setTimeout(settle, TIME_LIMIT_MS, { isMatch: [], problem: 'This regular expression takes too long' })
  }
  worker.postMessage({ source, texts })
  return stop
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
 * What is known of a pattern so far. The page is drawn again when there is more. Until then the matches of the
 * pattern before stay, so that the graph does not flicker.
 * @param {string} source
 * @returns {Outcome}
 */
export function testPattern(source) {
  if (source === latest.source) return latest.outcome
  latest.stop?.()
  latest.source = source
  if (!isValid(source)) return (latest.outcome = { isMatch: [], problem: 'Not a valid regular expression' })
  latest.stop = start(source)
  return (latest.outcome = { isMatch: latest.outcome.isMatch, problem: 'Searching…' })
}
