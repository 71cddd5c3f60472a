// Takes each script and its source map from tsx, at its calls of esbuild.
'use strict'

const { existsSync, readFileSync } = require('fs')
const { intercept } = require('./wrappers.js')

/** @import { SaveScript } from '../internals.js' */
/** @typedef {{ sourcefile?: string, target?: unknown, keepNames?: boolean, minifyWhitespace?: boolean }} Options */
/** @typedef {{ code: string, map: string }} Output */

/**
 * Whether it is tsx that calls esbuild with these options. The program may use esbuild too.
 * @param {Options | undefined} options
 */
const isFromTsx = options =>
  options?.minifyWhitespace && options.keepNames && options.target === `node${process.versions.node}`

/**
 * The file that esbuild was given. tsx tells it `a.ts` for `a.mts` and `a.cts`, and `a.js` for `a.mjs` and `a`.
 * @param {string} name
 * @param {unknown} text
 */
function realFile(name, text) {
  const stem = name.slice(0, -'.js'.length)
  const endings = { '.ts': ['.mts', '.cts'], '.js': ['.mjs', ''] }[name.slice(stem.length)] ?? []
  const others = endings.map(ending => stem + ending).filter(file => existsSync(file))
  const hasText = (/** @type {string} */ file) => readFileSync(file, 'utf8').trim() === String(text).trim()
  return others.find(hasText) ?? name
}

/**
 * @param {SaveScript} save
 * @param {unknown} text
 * @param {Options} options
 * @param {Output} output
 */
function saveOutput(save, text, { sourcefile = '' }, { code, map }) {
  const file = realFile(sourcefile, text)
  save(file, { code, map: file === sourcefile ? map : JSON.stringify({ ...JSON.parse(map), sources: [file] }) })
}

/**
 * tsx has esbuild put a whole file on one line, but V8 counts its ticks by line. So the lines are kept.
 * @param {SaveScript} save
 * @param {(text: unknown, options?: Options) => Output | Promise<Output>} transform
 */
function keepingLines(save, transform) {
  return intercept(transform, {
    change: ([text, options]) => [text, isFromTsx(options) ? { ...options, minifyWhitespace: false } : options],
    observe([text, options], result) {
      if (options === undefined || !isFromTsx(options)) return
      if ('then' in result) result.then(output => saveOutput(save, text, options, output)).catch(() => {})
      else saveOutput(save, text, options, result)
    },
  })
}

/**
 * @param {NodeJS.Module} esbuild It is about to be loaded.
 * @param {SaveScript} save
 */
function watchTsx(esbuild, save) {
  // tsx reads this after it has loaded esbuild. Its cache must neither answer in esbuild's place, nor get our output.
  process.env.TSX_DISABLE_CACHE ||= '1'
  const loading = /** @type {NodeJS.Module & { _compile: (text: string, file: string) => unknown }} */ (esbuild)
  // Right after this call, Node.js notes the exports that an `import` will get.
  loading._compile = intercept(loading._compile, {
    observe() {
      // The exports are getters that cannot be changed.
      const { transform, transformSync } = esbuild.exports
      const members = Object.getOwnPropertyDescriptors(esbuild.exports)
      for (const [name, original] of Object.entries({ transform, transformSync })) {
        members[name] = { value: keepingLines(save, original), enumerable: true }
      }
      esbuild.exports = Object.defineProperties({}, members)
    },
  })
}

module.exports = { watchTsx }
