// Drives WebKitGTK through its WebDriver, on a display of its own. Playwright needs a build of its own.
'use strict'

const { spawn } = require('node:child_process')
const { once } = require('node:events')
const net = require('node:net')
const { setTimeout: sleep } = require('node:timers/promises')
const { scratch } = require('./scratch.js')
const { webkit, xvfb } = require('./tools.js')

/** The path of each command, by the name that Firefox's Marionette has for it. */
const PATHS = {
  Navigate: 'url',
  Back: 'back',
  Forward: 'forward',
  Refresh: 'refresh',
  ExecuteScript: 'execute/sync',
  PerformActions: 'actions',
  SetWindowRect: 'window/rect',
}

async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address()
  await once(server.close(), 'close')
  return port
}

/** `send` takes the name of a WebDriver command, and its parameters. */
async function launchWebKit() {
  const screen = spawn(xvfb, ['-displayfd', '1', '-screen', '0', '1400x1000x24', '-nolisten', 'tcp'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  const display = `:${parseInt((await once(screen.stdout, 'data'))[0])}`
  const port = await freePort()
  const env = {
    ...process.env,
    DISPLAY: display,
    HOME: scratch(),
    WEBKIT_DISABLE_COMPOSITING_MODE: '1',
    NO_AT_BRIDGE: '1',
  }
  const driver = spawn(webkit, [`--port=${port}`, '--host=127.0.0.1'], { stdio: 'ignore', env })
  const stop = () => [driver, screen].forEach(child => child.kill())

  async function call(path, body, method = 'POST') {
    const response = await fetch(`http://127.0.0.1:${port}/${path}`, { method, body: JSON.stringify(body) })
    const { value } = await response.json()
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}`)
    return value
  }

  try {
    for (let tries = 0; tries < 300 && !(await call('status', undefined, 'GET').catch(() => {})); tries++)
      await sleep(50)
    const { sessionId } = await call('session', { capabilities: {} })
    return {
      send: (command, parameters = {}) => call(`session/${sessionId}/${PATHS[command]}`, parameters),
      close: () => call(`session/${sessionId}`, undefined, 'DELETE').finally(stop),
    }
  } catch (error) {
    stop()
    throw error
  }
}

module.exports = { launchWebKit }
