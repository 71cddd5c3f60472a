// Is preloaded into every Node.js process and thread of a recorded command. Whatever fails here, the program must run.
//
// The permission model may hide every other file of this package, its manifest too. So this one needs none of them
// until it has asked, and its extension says what kind of module it is.
'use strict'

const fs = require('fs')
const path = require('path')
const { isMainThread, parentPort, threadId } = require('worker_threads')

/** `js/record/command.js` sets it. */
const VARIABLE = 'PPROF_FORMAT_NATIVE_RECORD'

/**
 * Leaves a message for the recorder to print, or prints it if that is forbidden.
 * @param {string} folder
 * @param {string} reason
 */
function tell(folder, reason) {
  const message = `${isMainThread ? '' : `worker ${threadId} of `}process ${process.pid} is not recorded: ${reason}`
  try {
    fs.writeFileSync(path.join(folder, `${process.pid}-${threadId}.problem`), message)
  } catch (error) {
    const hasRecorderGone = /** @type {NodeJS.ErrnoException} */ (error).code === 'ENOENT'
    if (!hasRecorderGone) fs.writeSync(2, `pprof-format-native: ${message}\n`)
  }
}

/**
 * The flags that the permission model needs, if it is on and forbids the recording.
 * @param {string} folder
 * @returns {string[]}
 */
function missingFlags(folder) {
  if (!process.permission) return []
  const given = [process.env.NODE_OPTIONS, ...process.execArgv].join(' ')
  const root = path.resolve(__dirname, '../../..')
  // The binary is in a package beside this one.
  const packages = path.basename(path.dirname(root)) === 'node_modules' ? path.dirname(root) : root
  const [readable, writable] = [packages, path.dirname(folder)].map(allowed => path.join(allowed, '*'))
  return [
    given.includes('--allow-addons') ? [] : '--allow-addons',
    process.permission.has('fs.read', path.join(root, 'package.json')) ? [] : `--allow-fs-read=${readable}`,
    process.permission.has('fs.write', path.join(folder, 'journal')) ? [] : `--allow-fs-write=${writable}`,
  ].flat()
}

/** @param {string} json */
function start(json) {
  /** @type {import('../internals.js').AgentSettings} */
  const settings = JSON.parse(json)
  const flags = missingFlags(settings.folder)
  if (flags.length > 0) {
    if (isMainThread) tell(settings.folder, `its permissions forbid it; add ${flags.join(' ')}`)
    return
  }
  try {
    if (settings.sourceMaps) require('./compilers.js').watchCompilers(settings.folder)
    // The only worker without a parent's port is that of the module hooks, for whose work the other threads wait.
    if (isMainThread || parentPort) require('./index.js').start(settings, { [VARIABLE]: json })
  } catch (error) {
    tell(settings.folder, /** @type {Error} */ (error).message)
  }
}

if (process.env[VARIABLE]) {
  try {
    start(process.env[VARIABLE])
  } catch {
    // Not even standard error can be written.
  }
}
