// Lets the hook take over another upstream release: installs it, compares its bytes with ours, and records the
// hash of its source in js/serializer/releases.json. It fails, and records nothing for it, if the bytes differ.
//
// Usage: node scripts/add-release.js @datadog/pprof@5.20.1 dd-trace@6.24.0 ...
//        node scripts/add-release.js --all      every release that dd-trace 5.80 and later depend on
//        node scripts/add-release.js --newest   the newest of both packages, and of each dd-trace major
'use strict'

const { execFileSync } = require('node:child_process')
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')
const { RELEASES, hashOf } = require('../js/serializer/releases.js')

/** @typedef {keyof typeof RELEASES} Name */

const root = path.join(__dirname, '..')
/** The script in `__test__/serializer` that compares each package with us. */
const CHECKS = { '@datadog/pprof': 'check-pprof.js', 'dd-trace': 'check-labels.js' }

const byVersion = new Intl.Collator('en', { numeric: true }).compare

/**
 * @param {string} program
 * @param {string[]} args
 * @param {string} [cwd]
 */
function run(program, args, cwd) {
  return execFileSync(program, args, {
    cwd,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
    maxBuffer: Infinity,
  })
}

/**
 * dd-trace's releases, oldest first.
 * @returns {Array<{ version: string, pprof: string }>}
 */
function tracerReleases() {
  const fields = ['dependencies.@datadog/pprof', 'optionalDependencies.@datadog/pprof']
  /** @type {Array<Record<string, string>>} */
  const rows = JSON.parse(run('npm', ['view', 'dd-trace@>=5.80.0', '--json', 'version', ...fields]))
  return rows
    .map(row => ({ version: row.version, pprof: row[fields[0]] ?? row[fields[1]] }))
    .sort((a, b) => byVersion(a.version, b.version))
}

/**
 * The releases that an argument stands for.
 * @param {string} argument
 * @returns {string[]} Each as `name@version`.
 */
function expand(argument) {
  if (argument !== '--all' && argument !== '--newest') return [argument]
  let tracers = tracerReleases()
  const pprofs = []
  if (argument === '--newest') {
    const newestByMajor = new Map(tracers.map(tracer => [parseInt(tracer.version), tracer]))
    tracers = [...newestByMajor.values()]
    pprofs.push(run('npm', ['view', '@datadog/pprof@latest', 'version']).trim())
  }
  pprofs.push(...tracers.map(({ pprof }) => pprof))
  return [...pprofs.map(version => `@datadog/pprof@${version}`), ...tracers.map(({ version }) => `dd-trace@${version}`)]
}

/**
 * Hashes a release without installing its dependencies.
 * @param {Name} name
 * @param {string} version
 * @param {string} folder
 */
function hashOfTarball(name, version, folder) {
  const tarball = run('npm', ['pack', '--silent', `${name}@${version}`], folder).trim()
  run('tar', ['-xzf', tarball], folder)
  const hash = hashOf(name, path.join(folder, 'package'))
  if (hash === undefined) throw new Error('one of the files that we hash is gone')
  return hash
}

/**
 * Checks one release and records it. Throws if its bytes differ from ours.
 * @param {Name} name
 * @param {string} version
 * @param {string} folder An empty folder to work in.
 * @returns {string} What happened.
 */
function add(name, version, folder) {
  const hash = hashOfTarball(name, version, folder)
  // Most releases of dd-trace leave these files alone, and its check reads nothing else.
  const twin = Object.keys(RELEASES[name]).find(known => known !== version && RELEASES[name][known].hash === hash)
  if (twin && name === 'dd-trace') return `has the source of ${twin}`

  fs.writeFileSync(path.join(folder, 'package.json'), '{}')
  run('npm', ['install', '--ignore-scripts', '--silent', '--no-audit', '--no-fund', `${name}@${version}`], folder)
  const check = path.join(root, '__test__', 'serializer', CHECKS[name])
  const found = JSON.parse(run(process.execPath, [check, path.join(folder, 'node_modules', name)]))

  const releases = Object.entries({ ...RELEASES[name], [version]: { hash, ...found } })
  RELEASES[name] = Object.fromEntries(releases.sort(([a], [b]) => byVersion(a, b)))
  fs.writeFileSync(path.join(root, 'js', 'serializer', 'releases.json'), `${JSON.stringify(RELEASES, null, 2)}\n`)
  return found.revision === null ? 'passes views of native memory, so the hook steps aside' : 'gives our bytes'
}

const wanted = new Set(process.argv.slice(2).flatMap(expand))
if (wanted.size === 0) {
  console.error('Usage: node scripts/add-release.js --all | --newest | NAME@VERSION...')
  process.exitCode = 2
}
for (const release of wanted) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'pprof-format-native-'))
  try {
    const [, name, version] = /^(@datadog\/pprof|dd-trace)@(\d+\.\d+\.\d+)$/.exec(release) ?? []
    if (!name) throw new Error('expected an exact version of @datadog/pprof or dd-trace')
    console.log(`${release} ${add(/** @type {Name} */ (name), version, folder)}`)
  } catch (error) {
    console.error(`${release} was not added: ${/** @type {Error} */ (error).message}`)
    process.exitCode = 1
  } finally {
    fs.rmSync(folder, { recursive: true, force: true })
  }
}
