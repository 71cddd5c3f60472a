// Works out where uploads go, and with which headers. No error here quotes a URL or a header, which may hold secrets.
'use strict'

const { checkOptions, isUrl } = require('../../arguments.js')
const { failure } = require('../../errors.js')
const environment = require('./environment.js')

/** @import { Endpoint, Settings } from '../internals.js' */
/** @import { Receiver } from '../types.js' */

const OTLP_PATH = '/v1development/profiles'
const DEFAULT_TIMEOUT_MS = 10_000
const LONGEST_TIMER_MS = 2 ** 31 - 1

/** @type {(path: string, expected: string) => Error} */
const refuse = (path, expected) => failure('ERR_PPROF_INVALID_ARGUMENT', `expected ${expected}`, { path })

/**
 * @param {unknown} given
 * @param {string} name Of the option or variable.
 * @returns {URL}
 */
function checkUrl(given, name) {
  try {
    const url = new URL(/** @type {string | URL} */ (given))
    // This throws for a user or password that is badly encoded.
    decodeURIComponent(url.username + url.password)
    if (url.protocol === 'http:' || url.protocol === 'https:') return url
  } catch {
    // Node's own error would quote it.
  }
  throw refuse(name, 'an http: or https: URL, such as http://127.0.0.1:4040')
}

/**
 * @param {Array<[string, unknown]>} entries A later one replaces an earlier one of the same name.
 * @param {string} name Of the option or variable.
 * @returns {Record<string, string>}
 */
function checkHeaders(entries, name) {
  const { validateHeaderName, validateHeaderValue } = require('http')
  try {
    for (const [key, value] of entries) {
      if (typeof value !== 'string') throw new TypeError('a value is not text')
      validateHeaderName(key)
      validateHeaderValue(key, value)
    }
  } catch {
    throw refuse(name, 'names and values that HTTP headers can have')
  }
  return Object.fromEntries(entries.map(([key, value]) => [key.toLowerCase(), String(value)]))
}

/** @type {(user: string, password: string) => string} */
const basic = (user, password) => `Basic ${Buffer.from(`${user}:${password}`).toString('base64')}`

/**
 * Reads a receiver that is given as a URL or as an object.
 * @param {unknown} given
 * @param {string} name Of the option or variable.
 * @returns {Endpoint}
 */
function toEndpoint(given, name) {
  const fields = /** @type {const} */ (['url', 'headers', 'token', 'user', 'password', 'tenant'])
  const isObject = typeof given === 'object' && given !== null && !isUrl(given)
  const receiver = /** @type {Receiver} */ (
    isObject ? checkOptions(/** @type {Receiver} */ (given), fields) : { url: given }
  )
  const url = checkUrl(receiver.url, name)
  const { token, tenant, headers = {} } = receiver
  const { user = decodeURIComponent(url.username), password = decodeURIComponent(url.password) } = receiver
  if (![token ?? '', user, password].every(text => typeof text === 'string')) throw refuse(name, 'credentials as text')
  if (Object.prototype.toString.call(headers) !== '[object Object]') throw refuse(`${name}.headers`, 'a plain object')
  url.username = url.password = ''

  /** @type {Array<[string, unknown]>} */
  const entries = []
  if (token) entries.push(['authorization', `Bearer ${token}`])
  else if (user || password) entries.push(['authorization', basic(user, password)])
  if (tenant !== undefined) entries.push(['x-scope-orgid', tenant])
  return { url, headers: checkHeaders([...entries, ...Object.entries(headers)], name), timeoutMs: DEFAULT_TIMEOUT_MS }
}

/**
 * Adds to an endpoint's path, unless it ends so already.
 * @param {Endpoint} endpoint
 * @param {string} ending
 */
function appendPath({ url }, ending) {
  const base = url.pathname.replace(/\/+$/, '')
  url.pathname = base.endsWith(ending) ? base : base + ending
}

/**
 * Whether the environment's credentials are meant for this endpoint. They are not if it names another server.
 * @param {Endpoint} endpoint
 * @param {string | undefined} environmentUrl
 */
function isOfEnvironment({ url }, environmentUrl) {
  try {
    return environmentUrl === undefined || new URL(environmentUrl).origin === url.origin
  } catch {
    return false
  }
}

/**
 * @param {unknown} option
 * @param {boolean} asksEnvironment Whether the environment may name a destination.
 * @returns {Settings['pyroscope']}
 */
function toPyroscope(option, asksEnvironment) {
  const adhoc = environment.find('PYROSCOPE_ADHOC_SERVER_ADDRESS')
  const variable = adhoc ?? environment.find('PYROSCOPE_SERVER_ADDRESS')
  let endpoint = option === undefined ? undefined : toEndpoint(option, 'pyroscope')
  // As in Pyroscope's own client, the ad hoc address beats even the code.
  if (variable && (asksEnvironment || (adhoc && endpoint))) endpoint = toEndpoint(variable.value, variable.name)
  if (endpoint === undefined) return undefined

  const token = environment.find('PYROSCOPE_AUTH_TOKEN')
  if (token && isOfEnvironment(endpoint, variable?.value)) {
    endpoint.headers = {
      ...checkHeaders([['authorization', `Bearer ${token.value}`]], token.name),
      ...endpoint.headers,
    }
  }
  appendPath(endpoint, '/ingest')
  return endpoint
}

/**
 * The two names of one of the exporter's variables, the one that counts first.
 * @param {string} ending
 */
const otlpNames = ending => [`OTEL_EXPORTER_OTLP_PROFILES_${ending}`, `OTEL_EXPORTER_OTLP_${ending}`]

/** @param {string} ending */
function readTlsFile(ending) {
  const { name, value } = environment.find(...otlpNames(ending)) ?? {}
  try {
    return value === undefined ? undefined : require('fs').readFileSync(value)
  } catch (error) {
    throw failure('ERR_PPROF_IO', /** @type {Error} */ (error).message, { path: name })
  }
}

/**
 * @param {unknown} option
 * @param {boolean} asksEnvironment Whether the environment may name a destination.
 * @param {Array<[string, string]>} resource
 * @param {boolean} hasOther Whether there is another destination.
 * @returns {Settings['otlp']}
 */
function toOtlp(option, asksEnvironment, resource, hasOther) {
  const [ownName] = otlpNames('ENDPOINT')
  const variable = environment.find(...otlpNames('ENDPOINT'))
  const named = asksEnvironment ? variable : undefined
  if (option === undefined && named === undefined) return undefined

  const protocol = environment.choice(otlpNames('PROTOCOL'), ['http/protobuf', 'http/json', 'grpc'])
  if (named && protocol === 'grpc') {
    const cure = `set ${ownName} to an HTTP endpoint, and ${otlpNames('PROTOCOL')[0]} to http/protobuf`
    const reason = `gRPC is not supported; ${cure}`
    // An endpoint that is there for traces must not keep the profiles from the other destination.
    if (hasOther) return environment.ignore(named.name, reason)
    throw failure('ERR_PPROF_INVALID_ARGUMENT', reason, { path: named.name })
  }
  const endpoint = named ? toEndpoint(named.value, named.name) : toEndpoint(option, 'otlp')
  if (named?.name !== ownName) appendPath(endpoint, OTLP_PATH)

  if (isOfEnvironment(endpoint, variable?.value)) {
    const [own, general] = otlpNames('HEADERS').map(name => checkHeaders(environment.pairs(name), name))
    endpoint.headers = { ...general, ...own, ...endpoint.headers }
    const [ca, key, cert] = ['CERTIFICATE', 'CLIENT_KEY', 'CLIENT_CERTIFICATE'].map(readTlsFile)
    endpoint.tls = { ca, key, cert }
  }
  const timeoutMs = environment.integer(otlpNames('TIMEOUT'), 0, LONGEST_TIMER_MS) ?? DEFAULT_TIMEOUT_MS
  const gzip = environment.choice(otlpNames('COMPRESSION'), ['gzip', 'none']) !== 'none'
  // A timeout of 0 means none.
  return { ...endpoint, timeoutMs: timeoutMs || LONGEST_TIMER_MS, resource, json: protocol === 'http/json', gzip }
}

module.exports = { toOtlp, toPyroscope }
