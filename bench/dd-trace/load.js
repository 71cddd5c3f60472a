// A second process that sends requests at a steady rate, whether or not the earlier ones have been answered.
'use strict'

const http = require('node:http')

const REQUESTS_PER_SECOND = 200
const port = Number(process.argv[2])
const agent = new http.Agent({ keepAlive: true })
const now = () => performance.timeOrigin + performance.now()

/** Each gives the path of the nth request, and its body if it has one. */
const REQUESTS = [
  n => [`/api/products?filter[from]=${n % 300}&sort=price`],
  n => [`/api/products/${n % 400}`],
  () => ['/api/report'],
  n => [
    '/api/orders',
    JSON.stringify({
      lines: Array.from({ length: 12 }, (_, index) => ({ id: (n + 31 * index) % 400, count: 1 + index })),
    }),
  ],
  () => ['/pages/products'],
  n => [`/pages/products/${n % 400}`],
  () => ['/static/package.json'],
]

/** Resolves to when it was sent, and how long it took. */
function send(n) {
  const [path, body] = REQUESTS[n % REQUESTS.length](n)
  const sent = now()
  const method = body ? 'POST' : 'GET'
  const options = { host: '127.0.0.1', port, path, agent, method, headers: { 'content-type': 'application/json' } }
  return new Promise(resolve => {
    const request = http.request(options, response => {
      if (response.statusCode >= 300) throw new Error(`${path} gave ${response.statusCode}`)
      response.resume().on('end', () => resolve([sent, now() - sent]))
    })
    request.end(body)
  })
}

let timer
let requests = []

process.on('disconnect', process.exit).on('message', async command => {
  if (command === 'stop') {
    clearInterval(timer)
    return process.send(await Promise.all(requests))
  }
  requests = []
  const start = now()
  timer = setInterval(() => {
    while (requests.length < ((now() - start) * REQUESTS_PER_SECOND) / 1000) requests.push(send(requests.length))
  }, 1)
})
