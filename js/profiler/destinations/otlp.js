// The destination `otlp`: one export request for each profile, over HTTP.
'use strict'

const { warn } = require('../warn.js')
const { Client } = require('./http.js')

/** @import * as otel from '../../otel/types.js' */
/** @import { Destination, Exported, Settings } from '../internals.js' */
/** @import { Answer } from './http.js' */

const PROTOBUF = 'application/x-protobuf'
const JSON_TYPE = 'application/json'

/** The message classes. A full success has no fields, so they are seldom needed. */
const messages = () => /** @type {typeof otel} */ (/** @type {unknown} */ (require('../../generated/otel.js')))

/** The usual full success: a `partial_success` that is empty. */
const EMPTY_PARTIAL_SUCCESS = Buffer.from([0x0a, 0x00])

/**
 * What an answer of success says about the profiles that were not stored.
 * @param {Answer} answer
 * @returns {{ rejectedProfiles?: unknown, errorMessage?: unknown } | undefined}
 */
function partialSuccessOf({ type, body }) {
  if (body.length === 0 || body.equals(EMPTY_PARTIAL_SUCCESS)) return undefined
  try {
    if (type === JSON_TYPE) return JSON.parse(body.toString()).partialSuccess
    if (type === PROTOBUF) return messages().ExportProfilesServiceResponse.decode(body).partialSuccess
  } catch {
    // It is reported below, without the parser's words, which could quote it.
  }
  throw new Error('its answer is not OTLP')
}

/**
 * The reason in a failure, which is a `google.rpc.Status` or a proxy's own text.
 * @param {Answer} answer
 * @returns {string}
 */
function reasonIn({ type, body }) {
  // The message is field 2 of both `Status` and `ExportProfilesPartialSuccess`.
  return type === PROTOBUF ? messages().ExportProfilesPartialSuccess.decode(body).errorMessage : body.toString()
}

/**
 * @param {NonNullable<Settings['otlp']>} endpoint
 * @returns {Destination}
 */
function toOtlp(endpoint) {
  /** @type {Record<string, string>} */
  const headers = { 'content-type': endpoint.json ? JSON_TYPE : PROTOBUF }
  if (endpoint.gzip) headers['content-encoding'] = 'gzip'
  const client = new Client(endpoint, headers, reasonIn)

  /**
   * @param {ArrayBuffer} body
   * @param {AbortSignal} signal
   */
  async function send(body, signal) {
    const { rejectedProfiles, errorMessage } = partialSuccessOf(await client.post(new Uint8Array(body), signal)) ?? {}
    const reason = client.quote(String(errorMessage ?? ''))
    // The rest has been stored, so the request must not be sent again.
    if (Number(rejectedProfiles) > 0) throw new Error(`it rejected ${Number(rejectedProfiles)} profiles: ${reason}`)
    if (errorMessage) warn('PPROF_PROFILER_RECEIVER_WARNS', `was warned by ${client.description}: ${reason}`)
  }

  /** @type {(period: Exported) => import('../internals.js').Parcel[]} */
  const parcelsOf = ({ bodies }) =>
    bodies.otlp.map(body => ({ bytes: body.byteLength, send: signal => send(body, signal) }))
  return { name: 'otlp', description: client.description, parcelsOf }
}

module.exports = { toOtlp }
