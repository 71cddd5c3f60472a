// Folders outside the checkout, and apps in them that install the packed tarball.
'use strict'

const { execSync } = require('node:child_process')
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')

const root = path.join(__dirname, '..', '..')
const folders = []

process.on('exit', () => folders.forEach(folder => fs.rmSync(folder, { recursive: true, force: true })))

/** A new folder holding `files`, by relative path. It is removed when the process exits. */
function scratch(files = {}) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'pprof-format-native-')))
  folders.push(folder)
  for (const [name, contents] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true })
    fs.writeFileSync(path.join(folder, name), contents)
  }
  return folder
}

/** Runs npm without the settings that `npm test` passes down. */
function npm(command, cwd) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(config_local_prefix|package_|lifecycle_)/.test(name)),
  )
  env.NODE_EXTRA_CA_CERTS ??= process.env.PPROF_TEST_CA_CERTS
  return execSync(`npm ${command}`, { cwd, env, encoding: 'utf8', stdio: 'pipe' })
}

let packed

/** The path of a tarball of the checkout, with the binary that is built now. */
function tarball() {
  if (!packed) {
    const folder = scratch()
    npm(`pack --ignore-scripts --pack-destination "${folder}"`, root)
    packed = path.join(folder, fs.readdirSync(folder)[0])
  }
  return packed
}

/** An app with the tarball installed, and whatever else `manifest` lists. */
function installApp(manifest = {}, files = {}) {
  const dependencies = { 'pprof-format-native': `file:${tarball()}`, ...manifest.dependencies }
  const folder = scratch({
    ...files,
    'package.json': JSON.stringify({ name: 'app', private: true, ...manifest, dependencies }),
  })
  npm('install --ignore-scripts --prefer-offline --no-audit --no-fund', folder)
  return folder
}

module.exports = { installApp, npm, root, scratch, tarball }
