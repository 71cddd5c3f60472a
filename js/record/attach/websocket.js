// As much of a WebSocket client (RFC 6455) as Node's inspector needs. Node.js has one of its own only from 22 on.
'use strict'

const { randomBytes } = require('crypto')
const { EventEmitter } = require('events')
const http = require('http')

const LAST_FRAGMENT = 0x80
const TEXT = 1
const CLOSE = 8
const MASKED = 0x80
// A length field with one of these values is followed by the length in 16 or in 64 bits.
const LENGTH_16 = 126
const LENGTH_64 = 127

/**
 * A frame of text. A client must mask it, and a key of zeros leaves it as it is. The mask guards against proxies, and
 * there is none on the way to this machine.
 * @param {string} text
 */
function toFrame(text) {
  const payload = Buffer.from(text)
  const lengthBytes = payload.length < LENGTH_16 ? 0 : payload.length < 2 ** 16 ? 2 : 8
  const head = Buffer.alloc(2 + lengthBytes + 4)
  head[0] = LAST_FRAGMENT | TEXT
  head[1] = MASKED | (lengthBytes === 0 ? payload.length : lengthBytes === 2 ? LENGTH_16 : LENGTH_64)
  if (lengthBytes === 2) head.writeUInt16BE(payload.length, 2)
  if (lengthBytes === 8) head.writeBigUInt64BE(BigInt(payload.length), 2)
  return Buffer.concat([head, payload])
}

/**
 * Where the payload of the frame at the start of `bytes` lies. Undefined until its head has come.
 * @param {Buffer} bytes
 * @returns {{ start: number, end: number } | undefined}
 */
function findPayload(bytes) {
  const field = bytes[1] & ~MASKED
  const start = field === LENGTH_64 ? 10 : field === LENGTH_16 ? 4 : 2
  if (bytes.length < start) return undefined
  const length = start === 10 ? Number(bytes.readBigUInt64BE(2)) : start === 4 ? bytes.readUInt16BE(2) : field
  return { start, end: start + length }
}

/** Emits `message` with each text, and `close`. The inspector sends no fragments and no pings. */
class WebSocket extends EventEmitter {
  #socket
  /** @type {Buffer[]} */
  #chunks = []
  /** How many more bytes the next frame needs at least. */
  #missing = 0

  /** @param {import('stream').Duplex} socket */
  constructor(socket) {
    super()
    this.#socket = socket
    socket.on('data', chunk => this.#take(chunk))
    socket.on('error', () => {}).on('end', () => socket.destroy())
    socket.on('close', () => this.emit('close'))
  }

  /** @param {Buffer} chunk */
  #take(chunk) {
    this.#chunks.push(chunk)
    this.#missing -= chunk.length
    if (this.#missing > 0) return
    let bytes = Buffer.concat(this.#chunks)
    let payload = findPayload(bytes)
    while (payload && payload.end <= bytes.length) {
      if ((bytes[0] & ~LAST_FRAGMENT) === CLOSE) return this.close()
      this.emit('message', bytes.toString('utf8', payload.start, payload.end))
      bytes = bytes.subarray(payload.end)
      payload = findPayload(bytes)
    }
    this.#chunks = [bytes]
    this.#missing = (payload?.end ?? 0) - bytes.length
  }

  /** @param {string} text */
  send(text) {
    this.#socket.write(toFrame(text))
  }

  close() {
    this.#socket.destroy()
  }
}

/**
 * @param {http.RequestOptions} where
 * @returns {Promise<WebSocket>}
 */
function connect(where) {
  const key = randomBytes(16).toString('base64')
  const headers = {
    connection: 'Upgrade',
    upgrade: 'websocket',
    'sec-websocket-key': key,
    'sec-websocket-version': '13',
  }
  return new Promise((resolve, reject) => {
    const request = http.get({ ...where, headers })
    request.on('upgrade', (_, socket) => resolve(new WebSocket(socket.setTimeout(0).setNoDelay())))
    request.on('response', ({ statusCode }) => request.destroy(new Error(`it answered with status ${statusCode}`)))
    request.on('timeout', () => request.destroy(new Error('it did not answer')))
    request.on('error', reject)
  })
}

module.exports = { connect }
