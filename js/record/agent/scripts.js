// Saves scripts that were compiled in memory, with their source maps, for the merge to find.
// `src/record/merge/compiled.rs` has the form of the files.
'use strict'

// They are taken now, since a program's tests may replace them.
const { appendFileSync, existsSync, writeFileSync } = require('fs')
const { findSourceMap } = require('module')
const { join } = require('path')
const { setInterval } = require('timers')

/** The endings of the files that Node.js can run only once they are compiled. */
const COMPILED_EXTENSIONS = ['.ts', '.mts', '.cts', '.tsx', '.jsx']

/** How often Node.js is asked for the maps of the scripts that have been sampled. */
const ASK_MS = 100

/**
 * Saves one script. It never throws: without its map, the merge warns of the script.
 * @param {string} folder
 * @param {string} file The path or URL that V8 knows it by.
 * @param {{ map: string, code?: string }} script The map is JSON.
 */
function saveScript(folder, file, script) {
  try {
    const json = JSON.stringify(script)
    // The workers of a test runner load the same scripts again and again, so each is stored under its hash.
    const id = require('crypto').createHash('sha256').update(json).digest('hex')
    const path = join(folder, `${id}.script`)
    if (!existsSync(path)) writeFileSync(path, json)
    appendFileSync(join(folder, `${process.pid}.scripts`), `${JSON.stringify({ file, id })}\n`)
  } catch {
    // The recording is over, or the disk is full.
  }
}

/**
 * Saves the maps that Node.js itself keeps, as under `--enable-source-maps` and `--experimental-transform-types`.
 * They can only be asked for by name, so that is done once a script has been sampled.
 * @param {string} folder
 * @param {import('../journal.js').Journal} journal
 * @param {import('../internals.js').ThreadRecorder} recorder
 */
function saveMapsOfNode(folder, journal, recorder) {
  function saveNewMaps() {
    for (const url of journal.takeNewUrls()) {
      const isCompiled = COMPILED_EXTENSIONS.some(extension => url.endsWith(extension))
      const map = isCompiled ? findSourceMap(url)?.payload : undefined
      if (map) saveScript(folder, url, { map: JSON.stringify(map) })
    }
  }
  function trySaving() {
    try {
      saveNewMaps()
    } catch {
      // Node.js refuses a broken map, and the merge warns of its script.
    }
  }
  setInterval(trySaving, ASK_MS).unref()
  const finish = recorder.finish.bind(recorder)
  recorder.finish = (...values) => {
    finish(...values)
    trySaving()
  }
}

module.exports = { saveMapsOfNode, saveScript }
