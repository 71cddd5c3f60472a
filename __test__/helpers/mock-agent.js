// A stand-in for the Datadog agent on loopback, and the environment that keeps dd-trace talking only to it.
'use strict'

const dgram = require('node:dgram')
const { EventEmitter, once } = require('node:events')
const http = require('node:http')
const { buffer } = require('node:stream/consumers')
const { gunzipSync } = require('node:zlib')

const LOOPBACK = '127.0.0.1'
const TURNED_OFF = [
  'AGENTLESS',
  'CRASHTRACKING',
  'FEATURE_FLAGS',
  'INSTRUMENTATION_TELEMETRY',
  'REMOTE_CONFIGURATION',
  'RUNTIME_METRICS',
  'TRACE_GIT_METADATA',
]

/** `{ sequence, profiles }`, with the unpacked bytes of each profile under its type, such as `wall`. */
async function parseUpload(request) {
  const headers = { 'content-type': request.headers['content-type'] }
  const form = await new Response(await buffer(request), { headers }).formData()
  const event = JSON.parse(await form.get('event').text())
  const profiles = {}
  for (const name of event.attachments)
    profiles[name.replace('.pprof', '')] = gunzipSync(await form.get(name).arrayBuffer())
  return { sequence: Number(/profile_seq:(\d+)/.exec(event.tags_profiler)[1]), profiles }
}

/**
 * Emits `upload` for each set of profiles, and `error` for one that does not parse. `env` is for the profiled process.
 */
async function startMockAgent() {
  const agent = new EventEmitter()
  const server = http
    .createServer((request, response) => {
      if (request.url !== '/profiling/v1/input') return request.resume().on('end', () => response.end('{}'))
      parseUpload(request)
        .then(upload => agent.emit('upload', upload))
        .catch(error => agent.emit('error', error))
        .finally(() => response.end())
    })
    .listen(0, LOOPBACK)
  const statsd = dgram.createSocket('udp4').bind(0, LOOPBACK)
  await Promise.all([once(server, 'listening'), once(statsd, 'listening')])

  agent.env = {
    // Inherited settings could name another agent or hold a real key.
    ...Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !/^(DD_|DATADOG_|OTEL_|NODE_OPTIONS$|NODE_TEST_)/.test(name)),
    ),
    ...Object.fromEntries(TURNED_OFF.map(name => [`DD_${name}_ENABLED`, 'false'])),
    DD_TRACE_AGENT_URL: `http://${LOOPBACK}:${server.address().port}`,
    DD_DOGSTATSD_HOST: LOOPBACK,
    DD_DOGSTATSD_PORT: String(statsd.address().port),
    DD_TRACE_STARTUP_LOGS: 'false',
    DD_PROFILING_ENABLED: 'true',
    DD_PROFILING_UPLOAD_PERIOD: '1',
    DD_PROFILING_DEBUG_UPLOAD_COMPRESSION: 'gzip',
  }
  agent.close = () => {
    server.close()
    server.closeAllConnections()
    statsd.close()
  }
  return agent
}

module.exports = { startMockAgent }
