// Packs what a release publishes: `dist/platforms/*.tgz`, which go first, and the main package in `dist/`.
// It publishes nothing.
'use strict'

const fs = require('node:fs')
const path = require('node:path')
const { NOTICES, notices } = require('./notices.js')
const { TARGETS, writePackages } = require('./targets.js')
const { main, root, run } = require('./tools.js')

const dist = path.join(root, 'dist')
const work = path.join(dist, 'work')

/**
 * @param {string} folder
 * @returns {any}
 */
const manifestOf = folder => JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'))

/**
 * Packs the files that `source` would publish, less `without`, under another manifest.
 * @param {{ source: string, manifest: object, destination: string, without?: RegExp }} options
 * @param {Record<string, string>} extras
 */
function pack({ source, manifest, destination, without }, extras) {
  fs.rmSync(work, { recursive: true, force: true })
  const [{ files }] = JSON.parse(
    run('npm', ['pack', '--dry-run', '--json', '--ignore-scripts'], { cwd: source, stdio: 'pipe' }),
  )
  for (const { path: name } of files) {
    if (!without?.test(name)) fs.cpSync(path.join(source, name), path.join(work, name))
  }
  for (const [name, text] of Object.entries({ ...extras, 'package.json': `${JSON.stringify(manifest, null, 2)}\n` })) {
    fs.writeFileSync(path.join(work, name), text)
  }
  fs.mkdirSync(destination, { recursive: true })
  const name = run('npm', ['pack', '--pack-destination', destination], { cwd: work, stdio: 'pipe' }).trim()
  fs.rmSync(work, { recursive: true })
  console.log(path.relative(root, path.join(destination, name)))
}

main(async () => {
  await writePackages()
  const manifest = manifestOf(root)
  // A target that only its own system can build is left out when absent: listing it unpublished would break `npm ci`.
  const targets = TARGETS.filter(target => target.crossTriple || fs.existsSync(target.binary))
  for (const { name, binary } of targets) {
    if (!fs.existsSync(binary)) throw new Error(`${name} is not built. Run node scripts/release/build.js.`)
  }
  const extras = { LICENSE: fs.readFileSync(path.join(root, 'LICENSE'), 'utf8'), [NOTICES]: notices() }

  fs.rmSync(dist, { recursive: true, force: true })
  for (const { folder } of targets) {
    const own = manifestOf(folder)
    // Yarn must unpack it, since the system cannot load a library from an archive.
    const completed = { ...own, files: [...own.files, NOTICES], preferUnplugged: true }
    pack({ source: folder, manifest: completed, destination: path.join(dist, 'platforms') }, extras)
  }
  const optionalDependencies = Object.fromEntries(
    targets.map(({ folder }) => [manifestOf(folder).name, manifest.version]),
  )
  const published = {
    ...manifest,
    scripts: undefined,
    devDependencies: undefined,
    napi: undefined,
    optionalDependencies,
  }
  pack({ source: root, manifest: published, destination: dist, without: /\.node$/ }, extras)
})
