// Packs what a release publishes: `dist/platforms/*.tgz`, which go first, and the main package in `dist/`.
// It publishes nothing.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const mainManifest = require('../../package.json')
const { NOTICES, notices } = require('./notices.js')
const { TARGETS, manifestOf } = require('./targets.js')
const { main, root, run } = require('./tools.js')

/** @import { Target } from './targets.js' */

const dist = path.join(root, 'dist')
/** Where each package is put together before it is packed. */
const work = path.join(dist, 'work')

/**
 * The files that `npm publish` would take from a folder.
 * @param {string} folder
 * @returns {string[]}
 */
function publishedFiles(folder) {
  const report = run('npm', ['pack', '--dry-run', '--json', '--ignore-scripts'], { cwd: folder, stdio: 'pipe' })
  /** @type {Array<{ files: Array<{ path: string }> }>} */
  const [{ files }] = JSON.parse(report)
  return files.map(file => file.path)
}

/**
 * Makes one tarball.
 * @param {object} options
 * @param {string} options.source The package's folder.
 * @param {string} options.destination The folder for the tarball.
 * @param {Record<string, string>} options.texts Files to add or replace, by name.
 * @param {RegExp} [options.without] Files to leave out.
 */
function pack({ source, destination, texts, without }) {
  fs.rmSync(work, { recursive: true, force: true })
  for (const name of publishedFiles(source)) {
    if (!without?.test(name)) fs.cpSync(path.join(source, name), path.join(work, name))
  }
  for (const [name, text] of Object.entries(texts)) fs.writeFileSync(path.join(work, name), text)
  fs.mkdirSync(destination, { recursive: true })
  const tarball = run('npm', ['pack', '--pack-destination', destination], { cwd: work, stdio: 'pipe' }).trim()
  fs.rmSync(work, { recursive: true })
  console.log(path.relative(root, path.join(destination, tarball)))
}

/**
 * The targets to release. One that only its own system can build is left out if its binary is absent, since a
 * dependency that is never published would break `npm ci` for users.
 * @returns {Target[]}
 */
function releasedTargets() {
  const targets = TARGETS.filter(target => target.crossTriple || fs.existsSync(target.binary))
  for (const target of targets) {
    const { version } = manifestOf(target)
    if (version !== mainManifest.version) {
      throw new Error(`npm/${target.name} has version ${version}, not ${mainManifest.version}. Run npm run version.`)
    }
    if (!fs.existsSync(target.binary)) {
      throw new Error(`${target.name} is not built. Run node scripts/release/build.js.`)
    }
  }
  return targets
}

/**
 * The main package's manifest as it is published: it depends on the platform packages, and builds nothing.
 * @param {Target[]} targets
 * @returns {string}
 */
function publishedManifest(targets) {
  const optionalDependencies = Object.fromEntries(targets.map(manifestOf).map(({ name, version }) => [name, version]))
  const omitted = { scripts: undefined, devDependencies: undefined, napi: undefined }
  return `${JSON.stringify({ ...mainManifest, ...omitted, optionalDependencies }, null, 2)}\n`
}

main(() => {
  const targets = releasedTargets()
  const licences = { LICENSE: fs.readFileSync(path.join(root, 'LICENSE'), 'utf8'), [NOTICES]: notices() }

  fs.rmSync(dist, { recursive: true, force: true })
  for (const { folder } of targets) pack({ source: folder, destination: path.join(dist, 'platforms'), texts: licences })
  const texts = { ...licences, 'package.json': publishedManifest(targets) }
  pack({ source: root, destination: dist, texts, without: /\.node$/ })
})
