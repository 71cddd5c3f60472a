// The destination `dir`: a folder of gzipped pprof files, from which the oldest are removed.
'use strict'

const fs = require('fs/promises')
const path = require('path')
const { threadId } = require('worker_threads')
const { profilesOf } = require('./callback.js')

/** @import { Destination } from '../internals.js' */
/** @import { CapturedProfile } from '../types.js' */

/**
 * The names that we write, such as `20260501T120000.123Z.shop.4711-0.wall.pb.gz`, and those of unfinished files. Only
 * such files are ever removed. They sort by time.
 */
const OWN_NAME = /^\.?\d{8}T\d{6}\.\d{3}Z\..+\.\d+-\d+\.(wall|heap)\.pb\.gz(\.part)?$/

const LONGEST_SERVICE = 100

/** This is more than the longest period. An unfinished file that is older is from a process that was killed. */
const ABANDONED_MS = 3_600_000

/**
 * A time as it is in a name.
 * @param {number} milliseconds Since 1970.
 */
const stamp = milliseconds => new Date(milliseconds).toISOString().replace(/[-:]/g, '')

class ProfileFolder {
  #folder
  #maxBytes
  #ending
  /** The size of each file that has been seen, so that it is asked for once. @type {Map<string, number>} */
  #sizes = new Map()

  /**
   * @param {{ path: string, maxBytes: number }} settings
   * @param {string} service
   */
  constructor(settings, service) {
    this.#folder = settings.path
    this.#maxBytes = settings.maxBytes
    this.#ending = `${service.replace(/[^\w-]/g, '_').slice(0, LONGEST_SERVICE)}.${process.pid}-${threadId}`
  }

  /** @param {CapturedProfile} profile */
  async write({ type, bytes, start }) {
    const time = stamp(start.getTime())
    const name = `${time}.${this.#ending}.${type}.pb.gz`
    const unfinished = path.join(this.#folder, `.${name}.part`)
    await fs.mkdir(this.#folder, { recursive: true })
    try {
      await fs.writeFile(unfinished, bytes, { flag: 'wx' })
      await fs.rename(unfinished, path.join(this.#folder, name))
    } catch (error) {
      await fs.rm(unfinished, { force: true })
      throw error
    }
    await this.#removeOldest(time)
  }

  /** @param {string} newest The time of the period that was just written. Its files stay, whatever their size. */
  async #removeOldest(newest) {
    /** @param {string} name */
    const timeOf = name => name.replace(/^\./, '').slice(0, newest.length)
    const names = (await fs.readdir(this.#folder)).filter(name => OWN_NAME.test(name))
    const sizes = new Map()
    let total = 0
    for (const name of names) {
      // Another process may have removed it since.
      const size = this.#sizes.get(name) ?? (await fs.stat(path.join(this.#folder, name)).catch(() => undefined))?.size
      sizes.set(name, size)
      total += size ?? 0
    }
    this.#sizes = sizes
    // An abandoned file's dot makes it go first. Another process may still be writing a younger one.
    const abandoned = stamp(Date.now() - ABANDONED_MS)
    for (const name of names.sort()) {
      if (total <= this.#maxBytes) break
      if (timeOf(name) >= (name.endsWith('.part') ? abandoned : newest)) continue
      await fs.rm(path.join(this.#folder, name), { force: true })
      total -= sizes.get(name) ?? 0
    }
  }
}

/**
 * @param {{ path: string, maxBytes: number }} settings
 * @param {string} service
 * @returns {Destination}
 */
function toDir(settings, service) {
  const folder = new ProfileFolder(settings, service)
  /** @param {CapturedProfile} profile */
  const toParcel = profile => ({ bytes: profile.bytes.length, send: () => folder.write(profile) })
  return { name: 'dir', description: settings.path, parcelsOf: period => profilesOf(period).map(toParcel) }
}

module.exports = { toDir }
