// Keeps the service busy under one profiler at 100 Hz, and prints the time that a request takes.
// Usage: throughput.js CONTENDER. It calls the service from its own process, so that one core decides.
'use strict'

const { once } = require('node:events')
const http = require('node:http')

const PATHS = ['/api/products?filter[from]=100', '/api/products/7', '/pages/products', '/pages/products/7']
const WARM_UP = 600
const MEASURED = 1500

require('./contenders.js')[process.argv[2]](60_000, 100)

async function main() {
  const server = require('./shop.js').listen(0, '127.0.0.1')
  await once(server, 'listening')
  const options = { host: '127.0.0.1', port: server.address().port, agent: new http.Agent({ keepAlive: true }) }
  async function send(count) {
    for (let index = 0; index < count; index++) {
      const [response] = await once(http.get({ ...options, path: PATHS[index % PATHS.length] }), 'response')
      await once(response.resume(), 'end')
    }
  }
  await send(WARM_UP)
  const start = performance.now()
  await send(MEASURED)
  process.stdout.write(JSON.stringify({ us: (1000 * (performance.now() - start)) / MEASURED }), () => process.exit())
}

main()
