// What the capture must know about the process that it runs in.
'use strict'

/** Whether this is Node.js itself. The others have no V8 and no libuv, or builds of their own. */
const isNode = !['bun', 'deno', 'electron'].some(runtime => runtime in process.versions)

const HAS_LISTENING_FLAG = /--cpu[-_]prof|--inspect|test[-_]coverage/.test(
  [process.env.NODE_OPTIONS, ...process.execArgv].join(' '),
)

/** Whether someone else may be using the inspector's profiler: a debugger, `--cpu-prof` or code coverage. */
function hasAudience() {
  if (HAS_LISTENING_FLAG || process.env.NODE_V8_COVERAGE) return true
  try {
    return require('inspector').url() !== undefined
  } catch {
    // Node.js was built without the inspector, or the permission model forbids it.
    return false
  }
}

/** Whether `@datadog/pprof` is loaded. It shares a heap sampler that it finds running, and fails if that stops. */
const mayShareHeapSampler = () => Object.keys(require.cache ?? {}).some(file => file.includes('dd_pprof.node'))

module.exports = { hasAudience, isNode, mayShareHeapSampler }
