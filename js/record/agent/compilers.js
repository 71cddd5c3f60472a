// Takes each script and its source map from tsx, ts-node and vitest, before the script runs.
//
// The general ways would change every program. The inspector's debugger makes `await` several times slower, and a
// wrapper around Node's loader shows in stack traces. So each tool is met where it compiles, and only if it is loaded.
'use strict'

const Module = require('module')
const { sep } = require('path')
const { intercept } = require('./wrappers.js')

/** @import { SaveScript } from '../internals.js' */

const ESBUILD = ['', 'esbuild', 'lib', 'main.js'].join(sep)
const TS_NODE = ['', 'ts-node', 'dist', 'index.js'].join(sep)

/** Where on `process` ts-node puts its compiler. */
const TS_NODE_SERVICE = Symbol.for('ts-node.register.instance')

const INLINE_MAP = '//# sourceMappingURL=data:application/json'

/**
 * Saves a script if it ends in an inline map.
 * @param {SaveScript} save
 * @param {string} file
 * @param {string} script
 */
function saveIfMapped(save, file, script) {
  const start = script.lastIndexOf(INLINE_MAP)
  if (start < 0) return
  const [comment] = script.slice(start).split('\n', 1)
  const map = Buffer.from(comment.slice(comment.indexOf(',') + 1), 'base64').toString()
  save(file, { code: script.slice(0, start), map })
}

/**
 * Both of ts-node's loaders, for CommonJS and for modules, call the `compile` of the service that it registers.
 * @param {SaveScript} save
 */
function watchTsNode(save) {
  if (TS_NODE_SERVICE in process) return
  /** @type {{ compile: (text: string, file: string) => string } | undefined} */
  let registered
  Object.defineProperty(process, TS_NODE_SERVICE, {
    configurable: true,
    get: () => registered,
    set(/** @type {typeof registered} */ service) {
      registered = service
      if (typeof service?.compile !== 'function') return
      service.compile = intercept(service.compile, { observe: ([, file], script) => saveIfMapped(save, file, script) })
    },
  })
}

/**
 * vitest runs each module through `vm`. It puts a function's head in front, which a negative offset takes away again.
 * @param {SaveScript} save
 */
function watchVitest(save) {
  /** @type {(script: string, options?: import('vm').RunningScriptOptions & import('vm').ScriptOptions | string) => void} */
  function saveModule(script, options) {
    const { filename, lineOffset = 0, columnOffset = 0 } = typeof options === 'object' ? options : {}
    if (filename && lineOffset === 0 && columnOffset <= 0) saveIfMapped(save, filename, script.slice(-columnOffset))
  }
  const vm = require('vm')
  vm.runInThisContext = intercept(vm.runInThisContext, { observe: ([script, options]) => saveModule(script, options) })
  vm.runInContext = intercept(vm.runInContext, { observe: ([script, , options]) => saveModule(script, options) })
}

/**
 * Calls `onModule` with each CommonJS module that is about to be loaded, and is on no stack while that runs. Node.js
 * first puts the module into its cache, and an assignment of a new key goes to the cache's prototype.
 * @param {(file: string, module: NodeJS.Module) => void} onModule
 */
function watchModules(onModule) {
  /** @type {ProxyHandler<object>} */
  const handler = {
    set(empty, file, module, cache) {
      const isSet = Reflect.set(empty, file, module, cache)
      if (typeof file === 'string' && module instanceof Module && !module.loaded) onModule(file, module)
      return isSet
    },
  }
  Object.setPrototypeOf(require.cache, new Proxy(Object.create(null), handler))
}

/** @param {string} folder The recording's. */
function watchCompilers(folder) {
  /** Most programs need none of these, so they are loaded late. @type {() => SaveScript} */
  const saver = () => require('./scripts.js').saveScript.bind(undefined, folder)
  watchModules((file, module) => {
    if (file.endsWith(ESBUILD)) require('./tsx.js').watchTsx(module, saver())
    else if (file.endsWith(TS_NODE)) watchTsNode(saver())
  })
  // vitest sets this for its workers.
  if (process.env.VITEST) watchVitest(saver())
}

module.exports = { watchCompilers }
