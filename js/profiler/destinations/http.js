// Posts one body to a receiver, and says whether a failure is worth another attempt.
'use strict'

const { clearTimeout, setTimeout } = require('timers')
const { version } = require('../../../package.json')
const { PassingError } = require('./outbox.js')

/** @import { ClientRequest, IncomingMessage } from 'http' */
/** @import { Endpoint } from '../internals.js' */

/** @typedef {{ type: string | undefined, body: Buffer }} Answer */

const PASSING_STATUSES = [429, 502, 503, 504]
const LONGEST_ANSWER = 4 * 2 ** 20
const LONGEST_QUOTE = 200

/** Connecting and writing keep a process alive, even on a socket that is unreferenced. So they get less time. */
const LONGEST_SEND_MS = 5000

/**
 * How long `Retry-After` asks us to wait. It holds seconds or a date.
 * @param {string} [header]
 * @returns {number | undefined}
 */
function waitIn(header = '') {
  const milliseconds = /^\d+$/.test(header) ? 1000 * Number(header) : Date.parse(header) - Date.now()
  return Number.isNaN(milliseconds) ? undefined : Math.max(0, milliseconds)
}

/**
 * The texts of an endpoint that may be secret: its query's values, its headers' values, and what those encode.
 * @param {Endpoint} endpoint
 * @returns {string[]} The longest first.
 */
function secretsOf({ url, headers }) {
  const encoded = url.search.split('&').map(pair => pair.slice(pair.indexOf('=') + 1))
  const secrets = [...url.searchParams.values(), ...encoded]
  for (const value of Object.values(headers)) {
    const [scheme, token = ''] = value.trim().split(/ +/)
    const decoded = scheme.toLowerCase() === 'basic' ? Buffer.from(token, 'base64').toString() : ''
    secrets.push(value, token, decoded, decoded.slice(decoded.indexOf(':') + 1))
  }
  const asInJson = secrets.map(secret => JSON.stringify(secret).slice(1, -1))
  return [...secrets, ...asInJson].filter(secret => secret !== '').sort((a, b) => b.length - a.length)
}

class Client {
  #endpoint
  #transport
  #options
  #reasonIn

  /**
   * @param {Endpoint} endpoint
   * @param {Record<string, string>} headers Those that describe the body.
   * @param {(answer: Answer) => string} [reasonIn] Reads the body of a failure.
   */
  constructor(endpoint, headers, reasonIn = ({ body }) => body.toString()) {
    const { url, tls } = endpoint
    const isSecure = url.protocol === 'https:'
    this.description = url.origin + url.pathname
    this.#endpoint = endpoint
    this.#reasonIn = reasonIn
    this.#transport = isSecure ? require('https') : require('http')
    this.#options = {
      method: 'POST',
      headers: { 'user-agent': `pprof-format-native/${version}`, ...endpoint.headers, ...headers },
      // Its own agent, so that it never holds one of the program's sockets.
      agent: new this.#transport.Agent(),
      // Made now, since loading the trusted certificates stalls.
      secureContext: isSecure ? require('tls').createSecureContext(tls) : undefined,
    }
  }

  /**
   * A receiver's own words, fit for a log. A receiver may repeat what it was sent.
   * @param {string} text
   */
  quote(text) {
    const hidden = secretsOf(this.#endpoint).reduce((rest, secret) => rest.replaceAll(secret, '…'), text)
    return JSON.stringify(hidden.slice(0, LONGEST_QUOTE).trim())
  }

  /**
   * @param {Uint8Array} body
   * @param {AbortSignal} signal
   * @param {string} [query] Added to the endpoint's own.
   * @returns {Promise<Answer>} The answer of a success.
   */
  async post(body, signal, query) {
    const { url, timeoutMs } = this.#endpoint
    const search = [url.search.slice(1), query].filter(Boolean).join('&')
    const path = search ? `${url.pathname}?${search}` : url.pathname
    const request = this.#transport.request(url, { ...this.#options, path })
    // The request's own `signal` option loads modules that would double the time of a first upload.
    const abandon = () => request.destroy(new Error('it was abandoned'))
    signal.addEventListener('abort', abandon)
    /** @type {(milliseconds: number, what: string) => NodeJS.Timeout} */
    const limit = (milliseconds, what) => {
      const giveUp = () => request.destroy(new PassingError(`it did not ${what} within ${milliseconds} ms`))
      return setTimeout(giveUp, milliseconds).unref()
    }
    const sending = limit(LONGEST_SEND_MS, 'take the request')
    const answering = limit(timeoutMs, 'answer')
    request.on('socket', socket => socket.unref()).on('finish', () => clearTimeout(sending))
    try {
      return this.#judge(...(await exchange(request, body)))
    } finally {
      signal.removeEventListener('abort', abandon)
      clearTimeout(sending)
      clearTimeout(answering)
      request.destroy()
    }
  }

  /**
   * @param {IncomingMessage} response
   * @param {Buffer} body
   * @returns {Answer}
   */
  #judge({ statusCode: status = 0, headers }, body) {
    const answer = { type: headers['content-type']?.split(';')[0].trim().toLowerCase(), body }
    if (status >= 200 && status < 300) {
      if (answer.type === 'text/html' && body.length > 0) throw new Error('it answered with a web page')
      return answer
    }
    // A redirect that is followed can take credentials elsewhere, or become a GET whose answer looks like success.
    if (status >= 300 && status < 400) throw new Error(`it answered ${status}, and a redirect is not followed`)
    let message = `it answered ${status}`
    try {
      if (body.length > 0) message += `: ${this.quote(this.#reasonIn(answer))}`
    } catch {
      // The status alone must do.
    }
    throw PASSING_STATUSES.includes(status)
      ? new PassingError(message, waitIn(headers['retry-after']))
      : new Error(message)
  }
}

/**
 * Sends a request, and reads all of its answer.
 * @param {ClientRequest} request
 * @param {Uint8Array} body
 * @returns {Promise<[IncomingMessage, Buffer]>}
 */
function exchange(request, body) {
  return new Promise((resolve, reject) => {
    /** @param {NodeJS.ErrnoException} error */
    const lose = error => reject(error instanceof PassingError ? error : new PassingError(error.code ?? error.message))
    request.on('error', lose).on('response', response => {
      /** @type {Buffer[]} */
      const chunks = []
      let size = 0
      response.on('error', lose).on('end', () => resolve([response, Buffer.concat(chunks)]))
      response.on('data', chunk => {
        size += chunk.length
        if (size > LONGEST_ANSWER) reject(new Error(`it answered ${response.statusCode} with more than 4 MiB`))
        else chunks.push(chunk)
      })
    })
    // An answer that changes the protocol ends with neither of the events above.
    request.on('upgrade', (_, socket) => {
      socket.destroy()
      reject(new Error('its answer is not HTTP'))
    })
    request.end(body)
  })
}

module.exports = { Client }
