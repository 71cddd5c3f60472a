// The destination `pyroscope`: gzipped pprof, posted to `/ingest`.
'use strict'

const { Client } = require('./http.js')

/** @import { Destination, Endpoint, Exported } from '../internals.js' */

/**
 * @param {Endpoint} endpoint
 * @param {string} service
 * @returns {Destination}
 */
function toPyroscope(endpoint, service) {
  const client = new Client(endpoint, { 'content-type': 'application/octet-stream' })
  // Pyroscope refuses any other character in a name. The labels travel on the samples, where they need no escaping.
  const name = `${service.replace(/[^\w./-]/g, '_')}{}`

  /** @param {Exported} period */
  function parcelsOf({ bodies, start, durationMs }) {
    const from = Math.floor(start.getTime() / 1000)
    const until = Math.ceil((start.getTime() + durationMs) / 1000)
    const query = `name=${encodeURIComponent(name)}&from=${from}&until=${until}&format=pprof&spyName=nodespy`
    return bodies.pyroscope.map(body => ({
      bytes: body.byteLength,
      /** @param {AbortSignal} signal */
      send: signal => client.post(new Uint8Array(body), signal, query),
    }))
  }
  return { name: 'pyroscope', description: client.description, parcelsOf }
}

module.exports = { toPyroscope }
