// Attaches a debugger to this process over loopback in mid-period, and takes a profile through it.
'use strict'

const { once } = require('events')
const http = require('http')
const inspector = require('inspector')
const { report, sleep, spin, startReporting, workForAPeriod } = require('./tools.js')

const whileAttached = () => spin(100)

/** As much of a WebSocket client as short commands need. */
async function attach(url) {
  const headers = { connection: 'Upgrade', upgrade: 'websocket', 'sec-websocket-key': `${'A'.repeat(22)}==` }
  const [, socket] = await once(http.get(url.replace('ws:', 'http:'), { headers }), 'upgrade')
  const client = { received: '', send, close: () => socket.destroy() }
  socket.on('data', bytes => (client.received += bytes.toString('latin1')))
  let id = 0
  async function send(method) {
    const text = Buffer.from(JSON.stringify({ id: ++id, method }))
    // One frame of text, with a mask of zeros.
    socket.write(Buffer.concat([Buffer.from([0x81, 0x80 | text.length, 0, 0, 0, 0]), text]))
    while (!client.received.includes(`{"id":${id},"result"`)) await sleep(5)
  }
  return client
}

async function main() {
  const profiler = startReporting()
  inspector.open(0, '127.0.0.1')
  const client = await attach(inspector.url())
  for (const method of ['Debugger.enable', 'Profiler.enable', 'Profiler.start']) await client.send(method)
  whileAttached()
  await workForAPeriod()
  await client.send('Profiler.stop')
  // This answer follows the whole of the profile.
  await client.send('Profiler.disable')
  report({ debuggerSawWork: client.received.includes('"functionName":"whileAttached"') })
  client.close()
  await profiler.stop()
}

main()
