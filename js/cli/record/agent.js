// Loaded into every Node.js process and thread of a recorded command. It writes V8's profiles into a folder.
'use strict'

const fs = require('fs')
const inspector = require('inspector')
const { syncBuiltinESMExports } = require('module')
const { constants } = require('os')
const path = require('path')
const threads = require('worker_threads')
const { HEAP_INTERVAL, SETTINGS, SIGNALS, SIGNAL_FILE } = require('./protocol.js')

/** @type {{ folder: string, heap?: boolean, noInlining?: boolean }} */
const { folder, heap, noInlining } = JSON.parse(process.env[SETTINGS] ?? '{}')
const { Worker } = threads
const session = new inspector.Session()

function sampleAllocations() {
  const collected = { includeObjectsCollectedByMajorGC: true, includeObjectsCollectedByMinorGC: true }
  session.post('HeapProfiler.startSampling', { samplingInterval: HEAP_INTERVAL, ...collected })
}

/** A worker that is terminated runs no more code, so only Node's own flags can save its profile. */
function profileWorkers() {
  const flags = heap ? ['--heap-prof', `--heap-prof-dir=${folder}`] : ['--cpu-prof', `--cpu-prof-dir=${folder}`]
  threads.Worker = new Proxy(Worker, {
    construct(target, [file, options], subclass) {
      /** @param {string[]} words */
      const start = words =>
        Reflect.construct(
          target,
          [file, { ...options, execArgv: [...words.filter(word => !flags.includes(word)), ...flags] }],
          subclass,
        )
      try {
        return start(options?.execArgv ?? process.execArgv)
      } catch (error) {
        const { code, message } = /** @type {NodeJS.ErrnoException} */ (error)
        if (code !== 'ERR_WORKER_INVALID_EXEC_ARGV' || options?.execArgv) throw error
        // Those that hold for the whole process may be inherited, but not given.
        const refused = message.slice(message.indexOf(': ') + 2).split(', ')
        return start(process.execArgv.filter(word => !refused.includes(word)))
      }
    },
  })
  syncBuiltinESMExports()
}

/** V8 complains of a flag that it does not know, and Maglev's came with Node.js 20. */
function stopInlining() {
  const compilers = parseInt(process.versions.node) >= 20 ? ['turbo', 'maglev'] : ['turbo']
  for (const compiler of compilers) require('v8').setFlagsFromString(`--no-${compiler}-inlining`)
}

let isSaved = false

function save() {
  if (isSaved) return
  isSaved = true
  session.post(heap ? 'HeapProfiler.stopSampling' : 'Profiler.stop', (error, result) => {
    const file = path.join(folder, `main.0.0.${process.pid}.0.0`)
    try {
      if (error) throw error
      fs.writeFileSync(`${file}.part`, JSON.stringify(/** @type {{ profile: object }} */ (result).profile))
      fs.renameSync(`${file}.part`, `${file}.${heap ? 'heap' : 'cpu'}profile`)
    } catch {
      // The recorder reports a process that left no profile, unless it has gone itself.
    }
  })
  session.disconnect()
}

/**
 * As the signal would, this runs no exit handler. Unlike it, it lets Node save the workers' profiles.
 * @param {NodeJS.Signals} signal
 */
function leave(signal) {
  save()
  const internals = /** @type {NodeJS.Process & { reallyExit(code: number): never }} */ (process)
  internals.reallyExit(128 + constants.signals[signal])
}

/** Ends the process on a signal only if it would have ended without us. */
function watchSignals() {
  /** @type {Set<string>} */
  const seen = new Set()
  /** @param {NodeJS.Signals} signal */
  const isUnhandled = signal => process.listeners(signal).every(listener => listener === listen)
  /** @param {NodeJS.Signals} signal */
  function listen(signal) {
    seen.add(signal)
    if (isUnhandled(signal)) return leave(signal)
    // Libraries such as signal-exit count the listeners, and must not see ours.
    process.removeListener(signal, listen)
    setImmediate(() => process.prependListener(signal, listen)).unref()
  }
  SIGNALS.forEach(signal => process.prependListener(signal, listen))

  const { kill } = process
  process.kill = (pid, given = 'SIGTERM') => {
    const signal = SIGNALS.find(name => name === given || constants.signals[name] === given)
    if (signal && pid === process.pid && isUnhandled(signal)) leave(signal)
    return kill.call(process, pid, given)
  }

  // A listener never runs in a busy loop, which the inspector can still interrupt from another thread.
  /** @param {NodeJS.Signals} signal */
  const relay = signal => {
    if (isUnhandled(signal)) leave(signal)
    // By then a signal that came from the terminal too has been seen.
    setTimeout(() => seen.has(signal) || kill.call(process, process.pid, signal), 20).unref()
  }
  Object.defineProperty(globalThis, Symbol.for(SETTINGS), { value: relay })
  new Worker(path.join(__dirname, 'watcher.js'), { execArgv: [], env: {}, workerData: path.join(folder, SIGNAL_FILE) })
    .on('error', () => {})
    .unref()
}

function start() {
  profileWorkers()
  if (threads.isMainThread) {
    fs.writeFileSync(path.join(folder, `${process.pid}.name`), path.basename(process.argv[1] ?? 'node'))
    watchSignals()
    if (noInlining) stopInlining()
    process.on('exit', save)
  } else if (!heap || !process.execArgv.includes('--heap-prof')) {
    return
  }
  session.connect()
  // Node's flag would count only what is still alive at the end.
  if (heap && !threads.isMainThread) session.post('HeapProfiler.stopSampling', () => {})
  if (heap) sampleAllocations()
  else ['Profiler.enable', 'Profiler.start'].forEach(method => session.post(method))
}

// A process may outlive its recorder.
if (folder !== undefined && fs.existsSync(folder)) start()
