// Posts a profile of any format to an OTLP/HTTP endpoint.
// Usage: node post-otlp.js profile.pb.gz http://localhost:4318
'use strict'

const { setTimeout: sleep } = require('node:timers/promises')
const {
  ExportProfilesPartialSuccess,
  ExportProfilesServiceResponse,
  fromPprofToBytesAsync,
} = require('pprof-format-native/otel')

const PROTOBUF = 'application/x-protobuf'
const RETRYABLE = [429, 502, 503, 504]
const ATTEMPTS = 5
const LONGEST_WAIT_MS = 60_000
const LONGEST_ANSWER = 4 * 2 ** 20

/** An answer that will be no different next time. */
class LastingError extends Error {}

/**
 * @param {Response} response
 * @returns {Promise<Buffer>}
 */
async function bodyOf(response) {
  const chunks = []
  let size = 0
  for await (const chunk of response.body ?? []) {
    size += chunk.length
    if (size > LONGEST_ANSWER) throw new LastingError(`the endpoint answered ${response.status} with more than 4 MiB`)
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

/**
 * What `Retry-After` asks for, in seconds or as a date, or else a random delay that doubles.
 * @param {Response | undefined} response
 * @param {number} attempt
 */
function delay(response, attempt) {
  const asked = response?.headers.get('retry-after') ?? ''
  const milliseconds = /^\d+$/.test(asked) ? 1000 * Number(asked) : Date.parse(asked) - Date.now()
  return Number.isNaN(milliseconds) ? 250 * 2 ** attempt * (0.5 + Math.random()) : Math.max(0, milliseconds)
}

/**
 * A failure's body is a `google.rpc.Status`, or a proxy's own text.
 * @param {Response} response
 * @returns {Promise<string>}
 */
async function refusal(response) {
  const body = await bodyOf(response)
  let message = body.toString()
  try {
    // The message is field 2 of both `Status` and `ExportProfilesPartialSuccess`.
    if (response.headers.get('content-type')?.startsWith(PROTOBUF))
      message = ExportProfilesPartialSuccess.decode(body).errorMessage
  } catch {
    // It is shown as text.
  }
  return `the endpoint answered ${response.status}: ${JSON.stringify(message.slice(0, 500))}`
}

/**
 * @param {string} url
 * @param {Uint8Array<ArrayBuffer>} body
 * @returns {Promise<Response>}
 */
async function send(url, body) {
  for (let attempt = 1; ; attempt++) {
    let response, problem
    try {
      response = await fetch(url, {
        method: 'POST',
        headers: { 'content-type': PROTOBUF },
        body,
        // A redirect that is followed can become a GET with no body, whose answer looks like success.
        redirect: 'manual',
        signal: AbortSignal.timeout(10_000),
      })
      if (response.ok) return response
      problem = await refusal(response)
    } catch (error) {
      if (error instanceof LastingError) throw error
      const { cause, message } = /** @type {Error & { cause?: Error }} */ (error)
      problem = `no answer from the endpoint: ${cause?.message || message}`
    }
    const wait = delay(response, attempt)
    if (attempt === ATTEMPTS || wait > LONGEST_WAIT_MS || (response && !RETRYABLE.includes(response.status)))
      throw new Error(problem)
    console.error(`${problem}; trying again in ${(wait / 1000).toFixed(1)} s`)
    await sleep(wait)
  }
}

/**
 * @param {string} file
 * @param {string} endpoint
 */
async function post(file, endpoint) {
  const body = await fromPprofToBytesAsync(file, {
    resourceAttributes: { 'service.name': process.env.OTEL_SERVICE_NAME ?? 'example' },
  })
  const response = await send(new URL(`${endpoint.replace(/\/$/, '')}/v1development/profiles`).href, body)
  const answer = await bodyOf(response)
  const type = response.headers.get('content-type') ?? PROTOBUF
  if (answer.length > 0 && !type.startsWith(PROTOBUF)) throw new Error(`the endpoint answered with ${type}, not OTLP`)
  // A partial success must not be sent again. With nothing rejected, its message is a warning.
  const { rejectedProfiles, errorMessage } = ExportProfilesServiceResponse.decode(answer).partialSuccess ?? {}
  if (rejectedProfiles) throw new Error(`${rejectedProfiles} profiles were rejected: ${JSON.stringify(errorMessage)}`)
  if (errorMessage) console.error(`the endpoint warns: ${JSON.stringify(errorMessage)}`)
  console.log(`Posted ${body.length} bytes.`)
}

const [file, endpoint] = process.argv.slice(2)
const posting = endpoint ? post(file, endpoint) : Promise.reject(new Error('usage: node post-otlp.js FILE ENDPOINT'))
posting.catch(error => {
  console.error(error.message)
  process.exitCode = 1
})
