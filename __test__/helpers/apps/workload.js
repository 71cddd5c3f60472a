// A web service that calls itself over loopback. Its hot functions are `fibonacci` for time and `remember` for memory.
'use strict'

const { once } = require('node:events')
const http = require('node:http')
const { promisify } = require('node:util')
const zlib = require('node:zlib')

const remembered = []

function fibonacci(n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2)
}

function remember(request) {
  remembered[request % 64] = new Array(20_000).fill(request)
}

/** Serves requests until `done()` is true. */
async function serve(done) {
  let requests = 0
  const server = http
    .createServer(async (request, response) => {
      remember(requests++)
      // dd-trace's events profiler records zlib calls.
      response.end(await promisify(zlib.gzip)(String(fibonacci(24 + (requests % 6)))))
    })
    .listen(0, '127.0.0.1')
  await once(server, 'listening')
  const agent = new http.Agent({ keepAlive: true })
  while (!done()) {
    const [response] = await once(http.get({ host: '127.0.0.1', port: server.address().port, agent }), 'response')
    await once(response.resume(), 'end')
  }
  agent.destroy()
  server.close()
}

module.exports = { fibonacci, remember, serve }
