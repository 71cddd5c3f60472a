// Posts a pprof file to an OTLP/HTTP endpoint.
// Usage: node post-otlp.js profile.pb.gz http://localhost:4318
'use strict'

const { readFile } = require('node:fs/promises')
const { ExportProfilesServiceResponse, fromPprofToBytesAsync } = require('pprof-format-native/otel')

/** @param {string} file @param {string} endpoint */
async function post (file, endpoint) {
  const body = await fromPprofToBytesAsync(await readFile(file), {
    resourceAttributes: { 'service.name': process.env.OTEL_SERVICE_NAME ?? 'example' },
  })
  const response = await fetch(`${endpoint.replace(/\/$/, '')}/v1development/profiles`, {
    method: 'POST',
    headers: { 'content-type': 'application/x-protobuf' },
    body,
    signal: AbortSignal.timeout(10_000),
  })
  if (!response.ok) throw new Error(`the endpoint answered ${response.status}`)
  const { partialSuccess } = ExportProfilesServiceResponse.decode(await response.arrayBuffer())
  if (partialSuccess?.rejectedProfiles) {
    throw new Error(`${partialSuccess.rejectedProfiles} profiles were rejected: ${JSON.stringify(partialSuccess.errorMessage)}`)
  }
  console.log(`Posted ${body.length} bytes.`)
}

const [file, endpoint] = process.argv.slice(2)
const posting = endpoint ? post(file, endpoint) : Promise.reject(new Error('usage: node post-otlp.js FILE ENDPOINT'))
posting.catch(error => {
  console.error(error.message)
  process.exitCode = 1
})
