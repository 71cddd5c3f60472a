// A receiver of profiles on loopback, which refuses what the real ones refuse. Their rules were read from their
// sources; where receivers or versions differ, the stricter one stands. It decodes with pprof-format.
'use strict'

const assert = require('node:assert/strict')
const { EventEmitter, once } = require('node:events')
const http = require('node:http')
const { buffer } = require('node:stream/consumers')
const { ExportProfilesPartialSuccess, ExportProfilesServiceResponse } = require('pprof-format-2.4.0/otel')
const {
  JSON_TYPE,
  PROTOBUF,
  checkAsContrib,
  checkAsParca,
  describeProfile,
  profilesOf,
  readOtlp,
} = require('./receiver/otlp.js')
const { Tenant, fromIngest, fromOtlp } = require('./receiver/pyroscope.js')
const { Refusal, refuseUnless } = require('./receiver/refusal.js')

/** @import * as otel from 'pprof-format-2.4.0/otel' */

/**
 * @typedef {object} Options
 * @property {'collector' | 'contrib' | 'parca' | 'pyroscope'} [as] All take OTLP, and Pyroscope `/ingest` too.
 *   `contrib` is the Collector with collector-contrib's translator to pprof behind it. `collector` by default.
 * @property {boolean} [hasTenants] Whether Pyroscope needs the header `X-Scope-OrgID`.
 * @property {boolean} [allowsEmpty] Whether an upload may be accepted and store no samples.
 * @property {Partial<Limits>} [limits]
 * @property {() => number} [now] The receiver's clock, in milliseconds since 1970.
 *
 * @typedef {typeof LIMITS} Limits
 *
 * @typedef {object} Request
 * @property {string} method
 * @property {string} path
 * @property {Record<string, string>} query
 * @property {http.IncomingHttpHeaders} headers
 * @property {Buffer} body
 * @property {number} [status] What it was answered, if it was.
 * @property {string} [refusal] The rule that it broke.
 * @property {otel.ExportProfilesServiceRequest} [message] The decoded body of an OTLP request.
 * @property {Stored[]} profiles What was stored of it. Pyroscope keeps those before the one that it refuses.
 *
 * @typedef {object} Stored
 * @property {Record<string, bigint>} totals By type id. Only Pyroscope's ids start with a name.
 * @property {number} samples How many have a value that is not 0.
 * @property {bigint} timeNanos
 * @property {bigint} durationNanos
 * @property {Array<Record<string, string>>} series The labels of each of Pyroscope's series.
 * @property {import('pprof-format-2.4.0').Profile} [pprof] The profile as Pyroscope holds it.
 *
 * @typedef {object} Reply
 * @property {number} status
 * @property {number | Date} [retryAfter] In seconds, or as a date.
 * @property {string} [location] Where a redirect leads. By default, to the same URL.
 * @property {string} [message] The reason, in the form in which this receiver gives one.
 * @property {http.OutgoingHttpHeaders} [headers]
 * @property {string | Uint8Array} [body] In place of `message`.
 *
 * @typedef {{ partialSuccess: otel.ExportProfilesPartialSuccessInput }} PartialSuccess
 *
 * `html` is a 200 that holds a web page, and `huge` a 200 of more than 4 MiB.
 * @typedef {Reply | PartialSuccess | 'disconnect' | 'silence' | 'html' | 'huge'} Answer
 */

const OTLP_PATH = '/v1development/profiles'
const INGEST_PATH = '/ingest'
const MIB = 2 ** 20

/** The first is OTLP's, and the others are Pyroscope's defaults. */
const LIMITS = {
  requestBytes: 20 * MIB,
  ageMs: 3600_000,
  aheadMs: 600_000,
  profileBytes: 4 * MIB,
  burstBytes: 2 * MIB,
  /** Pyroscope's is 4 MiB. It is off unless a test sets it, since it makes the answer depend on the clock. */
  bytesPerSecond: Infinity,
  samples: 16_000,
  sampleLabels: 100,
  seriesLabels: 30,
  keyBytes: 1024,
  valueBytes: 2048,
  series: 5000,
}

/** @type {Record<'html' | 'huge', () => Reply>} */
const ODD_REPLIES = {
  html: () => ({ status: 200, headers: { 'content-type': 'text/html' }, body: '<!doctype html><p>Sign in</p>' }),
  huge: () => ({ status: 200, headers: { 'content-type': PROTOBUF }, body: Buffer.alloc(4 * MIB + 1) }),
}

/** Emits `request` once each request has been dealt with, and `upload` for each that it accepted. */
class MockReceiver extends EventEmitter {
  /** Such as `http://127.0.0.1:40123`. */
  url = ''
  /** Every request, in order. @type {Request[]} */
  requests = []
  /** The requests that were accepted. @type {Request[]} */
  uploads = []

  #options
  #limits
  #server = http.createServer((incoming, response) => this.#serve(incoming, response))
  /** @type {Answer[]} */
  #script = []
  /** @type {Map<unknown, Tenant>} */
  #tenants = new Map()
  /** What must fail the test although the sender was not told. @type {string[]} */
  #faults = []

  /** @param {Options} options */
  constructor(options) {
    super()
    this.#options = options
    this.#limits = { ...LIMITS, ...options.limits }
  }

  async listen() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening')
    this.url = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (this.#server.address()).port}`
    return this
  }

  /** The ids of all that was stored, sorted. */
  get typeIds() {
    const profiles = this.requests.flatMap(request => request.profiles)
    return [...new Set(profiles.flatMap(profile => Object.keys(profile.totals)))].sort()
  }

  /**
   * Gives these answers to the next requests, one each, and then goes by the rules again. Only a request that is
   * answered with a partial success is checked and stored.
   * @param {Answer[]} answers
   */
  answer(...answers) {
    this.#script.push(...answers)
  }

  /**
   * Sends a body as a client would, and returns the record of it. By default it is OTLP in protobuf.
   * @param {Uint8Array | FormData} body
   * @param {{ path?: string, method?: string, headers?: Record<string, string> }} [options]
   * @returns {Promise<Request>}
   */
  async post(body, { path = OTLP_PATH, method = 'POST', headers } = {}) {
    const recorded = once(this, 'request')
    const type = path === OTLP_PATH ? { 'content-type': PROTOBUF } : undefined
    const init = { method, body, headers: { ...type, ...headers } }
    const response = await fetch(this.url + path, { ...init, redirect: 'manual' })
    await response.arrayBuffer()
    return (await recorded)[0]
  }

  /** Stops the server. It throws if an upload was accepted and stored nothing, or if the mock itself failed. */
  close() {
    this.#server.close()
    this.#server.closeAllConnections()
    assert.deepEqual(this.#faults, [])
  }

  /**
   * @param {http.IncomingMessage} incoming
   * @param {http.ServerResponse} response
   */
  async #serve(incoming, response) {
    const body = await buffer(incoming).catch(() => undefined)
    // The sender gave up before its body was whole.
    if (body === undefined) return
    const { method = '', url = '', headers } = incoming
    const { pathname: path, searchParams } = new URL(url, this.url)
    /** @type {Request} */
    const request = { method, path, query: Object.fromEntries(searchParams), headers, body, profiles: [] }
    this.requests.push(request)

    const answer = this.#script.shift() ?? { partialSuccess: undefined }
    if (answer === 'disconnect') {
      incoming.socket.destroy()
    } else if (typeof answer === 'object' && 'partialSuccess' in answer) {
      this.#send(await this.#judge(request, answer.partialSuccess), request, response)
    } else if (answer !== 'silence') {
      this.#send(typeof answer === 'string' ? ODD_REPLIES[answer]() : answer, request, response)
    }
    this.emit('request', request)
    if (this.uploads.at(-1) === request) this.emit('upload', request)
  }

  /**
   * @param {Request} request
   * @param {otel.ExportProfilesPartialSuccessInput | undefined} partialSuccess
   * @returns {Promise<Reply>}
   */
  async #judge(request, partialSuccess) {
    try {
      await this.#store(request)
    } catch (error) {
      const { message, stack } = /** @type {Error} */ (error)
      if (!(error instanceof Refusal)) this.#faults.push(`the mock failed: ${stack}`)
      request.refusal = message
      return { status: error instanceof Refusal ? error.status : 500, message }
    }
    this.uploads.push(request)
    if (!this.#options.allowsEmpty && request.profiles.every(profile => profile.samples === 0)) {
      this.#faults.push(`request ${this.requests.indexOf(request) + 1} got 200 and stored no samples`)
    }
    if (request.path === INGEST_PATH) return { status: 200, body: '' }
    if (this.#answersInJson(request)) {
      return { status: 200, headers: { 'content-type': JSON_TYPE }, body: JSON.stringify({ partialSuccess }) }
    }
    const body = new ExportProfilesServiceResponse({ partialSuccess }).encode()
    return { status: 200, headers: { 'content-type': PROTOBUF }, body }
  }

  /** @param {Request} request */
  async #store(request) {
    const { as, hasTenants, now: clock = Date.now } = this.#options
    const asPyroscope = as === 'pyroscope'
    const isIngest = asPyroscope && request.path === INGEST_PATH
    refuseUnless(isIngest || request.path === OTLP_PATH, 404, `there is nothing at ${request.path}`)
    refuseUnless(request.method === 'POST', 405, `${request.method} is not allowed`)
    const tenantId = hasTenants ? request.headers['x-scope-orgid'] : 'anonymous'
    refuseUnless(tenantId, 401, 'no X-Scope-OrgID')

    const tenant = this.#tenants.get(tenantId) ?? new Tenant(this.#limits)
    this.#tenants.set(tenantId, tenant)
    const now = BigInt(Math.floor(clock())) * 1_000_000n
    if (isIngest) {
      for (const push of await fromIngest(request, now)) request.profiles.push(tenant.store(push, now, 422))
      return
    }
    const message = readOtlp(request.headers, request.body, { asPyroscope, requestBytes: this.#limits.requestBytes })
    request.message = message
    if (asPyroscope) {
      for (const push of fromOtlp(message, now)) request.profiles.push(tenant.store(push, now, 500))
      return
    }
    if (as === 'contrib') checkAsContrib(message)
    if (as === 'parca') checkAsParca(message)
    const dictionary = /** @type {otel.ProfilesDictionary} */ (message.dictionary)
    request.profiles = profilesOf(message).map(({ profile }) => describeProfile(profile, dictionary))
  }

  /** @param {Request} request */
  #answersInJson({ headers }) {
    return this.#options.as !== 'pyroscope' && headers['content-type']?.startsWith(JSON_TYPE)
  }

  /**
   * The body of a failure: text from Pyroscope, and a `google.rpc.Status` from the others.
   * @param {Request} request
   * @param {string} message
   */
  #explanation(request, message) {
    if (this.#options.as === 'pyroscope') return { type: 'text/plain; charset=utf-8', body: message }
    if (this.#answersInJson(request)) return { type: JSON_TYPE, body: JSON.stringify({ message }) }
    // The message is field 2 of both `Status` and `ExportProfilesPartialSuccess`.
    return { type: PROTOBUF, body: new ExportProfilesPartialSuccess({ errorMessage: message }).encode() }
  }

  /**
   * @param {Reply} reply
   * @param {Request} request
   * @param {http.ServerResponse} response
   */
  #send({ status, retryAfter, location, message = '', headers, body }, request, response) {
    request.status = status
    if (retryAfter !== undefined) {
      response.setHeader('retry-after', retryAfter instanceof Date ? retryAfter.toUTCString() : retryAfter)
    }
    if (status >= 300 && status < 400) response.setHeader('location', location ?? response.req.url ?? '/')
    if (body === undefined) {
      const explanation = this.#explanation(request, message)
      response.setHeader('content-type', explanation.type)
      body = explanation.body
    }
    response.writeHead(status, headers).end(body)
  }
}

/**
 * The caller closes it, as with `t.after(() => receiver.close())`.
 * @param {Options} [options]
 */
function startMockReceiver(options = {}) {
  return new MockReceiver(options).listen()
}

module.exports = { INGEST_PATH, OTLP_PATH, startMockReceiver }
