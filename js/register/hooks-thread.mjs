// What `module.register` loads. It is an ES module because a loader that supplies CommonJS source leaves
// `require` broken on the hooks thread.
import { createRequire } from 'module'

/** @type {typeof import('./resolver.js')} */
const { resolver } = createRequire(import.meta.url)('./resolver.js')

/** @type {import('worker_threads').MessagePort | undefined} */
let outbox

/** @param {import('worker_threads').MessagePort} port */
export function initialize(port) {
  outbox = port
}

export const resolve = resolver(redirection => outbox?.postMessage(redirection))
