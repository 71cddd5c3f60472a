// Puts off redirecting `import` until the first one could happen. The redirection adds about 8% to the start of a
// CommonJS service, through a hooks thread or hooks on every `require`, so one that imports nothing is spared it.
'use strict'

const Module = require('module')
const path = require('path')
const { Loader, requiredModules } = require('./entries.js')

/** Flags with which Node.js may run an ES module, or code that is in no file. */
const IMPORTING_FLAGS =
  /(^|[\s"'])(-[eip]|-pe|--(import|loader|eval|print|test|input|entry|experimental[-_](loader|default)))\b/

/** `import(`, also with a comment in between. This pattern and the next match in comments and strings too. */
const IMPORT_CALL = /\bimport\s*(?:\(|\/[*/])/g

/** The start of a statement that loads a module. */
const IMPORT_STATEMENT = /\b(?:import(?:\s*[{*"']|\s+[^\s,{]+\s*(?:,|from\b))|export\s*[{*])/g

/** Matches the start of a line if what follows it is inside a comment. Types in JSDoc often say `import(`. */
const IN_COMMENT = /^\s*\/\/|(^\s*\*(?!\/)|\/\*\*)((?!\*\/).)*$/

/** A match further into its line than this is in minified code, which has no such comments. */
const LONGEST_COMMENT = 500

/**
 * @param {string} source
 * @param {RegExp} pattern
 */
function matchesOutsideComments(source, pattern) {
  for (const { index } of source.matchAll(pattern)) {
    const lineStart = source.lastIndexOf('\n', index) + 1
    const isMinified = index - lineStart > LONGEST_COMMENT
    if (isMinified || !IN_COMMENT.test(source.slice(lineStart, index))) return true
  }
  return false
}

/**
 * Whether a source may import something. It errs towards yes.
 * @param {string} source
 * @param {boolean} countsStatements Whether more than `import()` counts.
 */
function mayImport(source, countsStatements) {
  return (
    matchesOutsideComments(source, IMPORT_CALL) ||
    (countsStatements && matchesOutsideComments(source, IMPORT_STATEMENT))
  )
}

/** Whether the main script is sure to be given to `require`. */
function mainIsRequired() {
  if (IMPORTING_FLAGS.test([process.env.NODE_OPTIONS, ...process.execArgv].join(' '))) return false
  const main = process.argv[1] && Loader._findPath(path.resolve(process.argv[1]), null, true)
  if (!main || !/\.c?js$/.test(main)) return false
  if (main.endsWith('.cjs')) return true
  const { ancestors, readManifest } = require('../project/manifest.js')
  for (const folder of ancestors(path.dirname(main))) {
    const manifest = readManifest(folder)
    if (manifest) return manifest.type !== 'module'
  }
  return true
}

/**
 * Whether we will see the source of all the code that could import something.
 * @param {boolean} isPreloaded
 */
function canWait(isPreloaded) {
  const ownFolder = path.join(__dirname, '..')
  try {
    if (!isPreloaded) return false
    const isFirst = Object.keys(requiredModules()).every(file => file.startsWith(ownFolder))
    return isFirst && mainIsRequired()
  } catch {
    return false
  }
}

/**
 * Calls `callback` once: at once, or else just before the first file runs that may import something.
 * @param {boolean} isPreloaded Whether the hook was loaded by `-r`.
 * @param {() => void} callback
 */
function beforeFirstImport(isPreloaded, callback) {
  if (!canWait(isPreloaded)) return callback()
  const ownFolder = path.join(__dirname, '..', path.sep)
  const compile = Loader.prototype._compile
  let isWaiting = true
  /**
   * @param {string} source
   * @param {string} file
   * @param {unknown[]} rest
   */
  Loader.prototype._compile = function (source, file, ...rest) {
    const isMain = this.id === '.'
    // Statements count only where they can be redirected. A hooks thread is never asked about those of an ES
    // module that is required.
    const countsStatements = Module.registerHooks !== undefined || isMain
    if (isWaiting && !String(file).startsWith(ownFolder) && mayImport(String(source), countsStatements)) {
      isWaiting = false
      callback()
    }
    return compile.call(this, source, file, ...rest)
  }
}

module.exports = { beforeFirstImport, mayImport }
