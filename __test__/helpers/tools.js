// Programs that some tests compare against. Without one its tests are skipped, unless
// PPROF_TEST_REQUIRE_TOOLS is set, as it is in CI.
'use strict'

const { execFileSync } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')

function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(path.delimiter)
  return names.flatMap(name => folders.map(folder => path.join(folder, name))).find(file => fs.existsSync(file))
}

/** The options for a test that needs `tool`. */
function needs(tool, name) {
  if (!tool && process.env.PPROF_TEST_REQUIRE_TOOLS) throw new Error(`${name} is not on the PATH`)
  return { skip: tool ? false : `${name} is not on the PATH` }
}

const go = onPath('go', 'go.exe')
const chromium = process.env.CHROMIUM ?? onPath('chromium', 'chromium-browser', 'google-chrome')
const firefox = process.env.FIREFOX ?? onPath('firefox-esr', 'firefox')

/** The executable of a major version of Node.js: this one, or one that is on the PATH by a name such as `node22`. */
const nodeOf = major => (parseInt(process.versions.node) === major ? process.execPath : onPath(`node${major}`))

const xvfb = onPath('Xvfb')
const webkit = xvfb && onPath('WebKitWebDriver')

let pprof

function goPprofPath() {
  return (pprof ??= execFileSync(go, ['tool', '-n', 'pprof'], { encoding: 'utf8' }).trim())
}

/** Runs `go tool pprof` on local files and returns its output, as a string unless told otherwise. */
function goPprof(args, encoding = 'utf8') {
  return execFileSync(goPprofPath(), ['-symbolize=none', ...args], { encoding, maxBuffer: Infinity, stdio: 'pipe' })
}

function launchChromium() {
  return require('playwright-core').chromium.launch({
    executablePath: chromium,
    args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'],
  })
}

module.exports = {
  goPprof,
  goPprofPath,
  launchChromium,
  firefox,
  webkit,
  xvfb,
  needsWebKit: () => needs(webkit, 'WebKitWebDriver, with Xvfb,'),
  nodeOf,
  needsNode: major => needs(nodeOf(major), `node${major}`),
  needsFirefox: () => needs(firefox, 'firefox'),
  needsChromium: () => needs(chromium, 'chromium'),
  needsGo: () => needs(go, 'go'),
}
