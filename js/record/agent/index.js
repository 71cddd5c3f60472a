// Records the thread that it is loaded into. It adds no listener, and keeps nothing alive.
'use strict'

const path = require('path')
const { getEnvironmentData, setEnvironmentData, threadId } = require('worker_threads')
const { requireBinding } = require('../../native/binding.js')
const { chooseEngine } = require('../../profiler/capture/engines.js')
const { now } = require('../../profiler/clock.js')
const { Journal } = require('../journal.js')
const { withAgent } = require('./preload.js')
const { wrapExit, wrapLimitedScripts, wrapWorkers } = require('./wrappers.js')

/** @import { AgentSettings, ThreadRecorder } from '../internals.js' */

/** The name of the process's main script. A worker inherits it, since its own `argv` has another. */
function scriptName() {
  const key = 'pprof-format-native/record script'
  const name = String(getEnvironmentData(key) ?? path.basename(process.argv[1] ?? 'node'))
  setEnvironmentData(key, name)
  return name
}

/** V8 complains of a flag that it does not know, and Maglev's came with Node.js 20. */
function stopInlining() {
  const compilers = parseInt(process.versions.node) >= 20 ? ['turbo', 'maglev'] : ['turbo']
  for (const compiler of compilers) require('v8').setFlagsFromString(`--no-${compiler}-inlining`)
}

/**
 * @param {Journal} journal
 * @param {AgentSettings} settings
 * @returns {ThreadRecorder}
 */
function startRecorder(journal, settings) {
  if (chooseEngine().engine === 'direct') return require('./direct.js').recordDirectly(journal, settings)
  return new (require('./portable.js').PortableRecorder)(journal, settings)
}

/**
 * @param {AgentSettings} settings
 * @param {NodeJS.ProcessEnv} variables Those that brought the settings here.
 */
function start(settings, variables) {
  if (now() >= (settings.until ?? Infinity)) return
  requireBinding('record')
  const journal = new Journal(
    settings.folder,
    { pid: process.pid, thread: threadId, script: scriptName() },
    settings.from,
  )
  if (!settings.inlining && threadId === 0) stopInlining()
  try {
    const recorder = startRecorder(journal, settings)
    if (settings.sourceMaps && process.sourceMapsEnabled) {
      require('./scripts.js').saveMapsOfNode(settings.folder, journal, recorder)
    }
    wrapExit(recorder)
    wrapLimitedScripts(recorder)
    wrapWorkers(recorder, env => withAgent(env, variables))
  } catch (error) {
    journal.end(error)
  }
}

module.exports = { start }
