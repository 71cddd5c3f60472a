// Drives an ordinary Firefox by its Marionette protocol. Playwright needs a build of its own.
'use strict'

const { spawn } = require('node:child_process')
const { once } = require('node:events')
const fs = require('node:fs')
const net = require('node:net')
const path = require('node:path')
const { setTimeout: sleep } = require('node:timers/promises')
const { scratch } = require('./scratch.js')
const { firefox } = require('./tools.js')

/** Each is its length in bytes, a colon and JSON. */
async function* messagesOf(socket) {
  let bytes = Buffer.alloc(0)
  for await (const chunk of socket) {
    bytes = Buffer.concat([bytes, chunk])
    for (
      let colon, end;
      (colon = bytes.indexOf(':')) > 0 && (end = colon + 1 + Number(bytes.subarray(0, colon))) <= bytes.length;
      bytes = bytes.subarray(end)
    ) {
      yield JSON.parse(bytes.subarray(colon + 1, end))
    }
  }
}

/** `send` takes the name of a WebDriver command, and its parameters. */
async function launchFirefox() {
  const profile = scratch({ 'user.js': 'user_pref("marionette.port", 0);\nuser_pref("network.dns.disabled", true);\n' })
  const child = spawn(firefox, ['--headless', '--marionette', '--no-remote', '--profile', profile], {
    stdio: 'ignore',
    env: { ...process.env, HOME: profile },
  })
  const [exited, portFile] = [once(child, 'exit'), path.join(profile, 'MarionetteActivePort')]
  for (let tries = 0; !fs.statSync(portFile, { throwIfNoEntry: false })?.size; tries++) {
    if (child.exitCode !== null || (tries === 600 && child.kill())) throw new Error('Firefox did not start')
    await sleep(100)
  }
  const socket = net.connect(Number(fs.readFileSync(portFile, 'utf8')), '127.0.0.1')
  const messages = messagesOf(socket)
  await messages.next()
  let id = 0
  async function send(command, parameters = {}) {
    const json = JSON.stringify([0, ++id, `WebDriver:${command}`, parameters])
    socket.write(`${Buffer.byteLength(json)}:${json}`)
    const [, , error, result] = (await messages.next()).value
    if (error) throw new Error(`${command}: ${error.message}`)
    return result?.value
  }
  await send('NewSession', {})
  return { send, close: () => Promise.all([socket.destroy(), child.kill(), exited]) }
}

module.exports = { launchFirefox }
