// Recognises the upstream code that we have tested, by the hash of its source. A version number proves nothing,
// since a package can be patched. `scripts/add-release.js` tests a release and adds it to `releases.json`.
'use strict'

const { createHash } = require('crypto')
const { readFileSync } = require('fs')
const path = require('path')
const { REVISIONS } = require('./revisions.js')

/** @import { Revision } from './revisions.js' */

/**
 * By package and version. `revision` is a key of `REVISIONS`, or null for a release that cannot be taken over.
 * @type {Record<keyof typeof SOURCE_FILES, Record<string, { hash: string, revision?: string | null }>>}
 */
const RELEASES = require('./releases.json')

/** The files that decide the bytes of an upload, and that we stand in for. */
const SOURCE_FILES = {
  '@datadog/pprof': [
    'out/src/index.js',
    'out/src/time-profiler.js',
    'out/src/heap-profiler.js',
    'out/src/profile-serializer.js',
    'out/src/sourcemapper/sourcemapper.js',
  ],
  'dd-trace': [
    'packages/dd-trace/src/profiling/profilers/wall.js',
    'packages/dd-trace/src/profiling/profilers/shared.js',
    'packages/dd-trace/src/profiling/webspan-utils.js',
  ],
}

/**
 * @param {keyof typeof SOURCE_FILES} name
 * @param {string} folder Where the package is installed.
 * @returns {string | undefined} Undefined if one of its files cannot be read.
 */
function hashOf(name, folder) {
  const hash = createHash('sha256')
  try {
    for (const file of SOURCE_FILES[name]) hash.update(readFileSync(path.join(folder, file))).update('\0')
  } catch {
    return undefined
  }
  return hash.digest('hex')
}

/**
 * @param {keyof typeof SOURCE_FILES} name
 * @param {string} folder
 */
function findRelease(name, folder) {
  const hash = hashOf(name, folder)
  return Object.values(RELEASES[name]).find(release => release.hash === hash)
}

/**
 * The revision of an installed `@datadog/pprof`, or else why we cannot take it over and what the user can do.
 * @param {string} folder
 * @returns {{ revision: Revision } | { revision?: undefined, reason: string }}
 */
function findRevision(folder) {
  const release = findRelease('@datadog/pprof', folder)
  if (release?.revision) return { revision: REVISIONS[release.revision] }
  if (release) {
    return { reason: 'this release of @datadog/pprof frees its trees before we could read them; update dd-trace' }
  }
  const versions = Object.keys(RELEASES['@datadog/pprof'])
  const tested = `${versions[0]} to ${versions.at(-1)}`
  const cure = 'update pprof-format-native, or install an unpatched release in that range'
  return { reason: `the source of the installed @datadog/pprof is not one that we have tested (${tested}); ${cure}` }
}

/**
 * Whether `dd-labels.js` has been tested against this dd-trace's label callback.
 * @param {string} folder
 */
function hasTestedLabels(folder) {
  return findRelease('dd-trace', folder) !== undefined
}

module.exports = { RELEASES, findRevision, hasTestedLabels, hashOf }
