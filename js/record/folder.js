// The folder in which a recording's journals gather.
'use strict'

const fs = require('fs')
const os = require('os')
const path = require('path')
const { failure } = require('../errors.js')
const { binding, native } = require('../native/binding.js')
const { readAsync } = require('../native/source.js')
const { now } = require('../profiler/clock.js')
const { hold } = require('../reader/open.js')
const { ProfileReader } = require('../reader/reader.js')

/** @import { Plan } from './internals.js' */

const AGENT_FOLDER = path.join(__dirname, 'agent')

/** Makes a folder that only this user can enter. A `TMPDIR` that is unusable need not stop the command. */
function makeFolder() {
  /** @type {unknown} */
  let firstError
  for (const parent of [os.tmpdir(), '/tmp', '.']) {
    try {
      return fs.mkdtempSync(path.resolve(parent, 'pprof-record-'))
    } catch (error) {
      firstError ??= error
    }
  }
  const reason = `there is no folder to record into; set TMPDIR: ${/** @type {Error} */ (firstError).message}`
  throw failure('ERR_PPROF_IO', reason, { cause: firstError })
}

class Folder {
  path = makeFolder()
  /** Taken now, since the date may be set while the command runs. */
  #dateOffset = Math.round(1000 * Date.now() - now())

  /** Whether every thread has ended its journal. */
  get isSettled() {
    return native(() => binding.journalsAreSettled(this.path))
  }

  /** What the threads that could not start a journal have left. */
  problems() {
    const names = fs.readdirSync(this.path).filter(name => name.endsWith('.problem'))
    return names.map(name => fs.readFileSync(path.join(this.path, name), 'utf8'))
  }

  /**
   * One profile of all that the journals have between two times.
   * @param {Plan} plan
   * @param {number} from
   * @param {number} until
   */
  async merge({ heap, openOptions }, from, until) {
    const request = {
      ...openOptions,
      folder: this.path,
      heap: heap !== undefined,
      from,
      until,
      dateOffset: this.#dateOffset,
      agentFolder: AGENT_FOLDER,
      wrappersFile: path.join(AGENT_FOLDER, 'wrappers.js'),
      problems: this.problems(),
    }
    return new ProfileReader(hold(await readAsync(binding.mergeJournalsAsync, [], request)))
  }

  /** A thread that is still recording sees this, and stops. */
  remove() {
    try {
      fs.rmSync(this.path, { recursive: true, force: true, maxRetries: 3 })
    } catch {
      // A process that has outlived the command is adding to it. That must not cost the profile.
    }
  }
}

module.exports = { AGENT_FOLDER, Folder }
