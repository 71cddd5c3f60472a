// The files that `record` writes.
'use strict'

const fs = require('fs')
const path = require('path')
const { UserError, reasonOf } = require('../errors.js')
const { print } = require('../output.js')
const { saver } = require('../save.js')

/** @import { Reader } from '../input.js' */
/** @import { Flags } from '../types.js' */

/**
 * `base.pb.gz` becomes `base-1.pb.gz`.
 * @param {string} file
 * @param {number} run
 * @returns {string}
 */
const numbered = (file, run) => file.replace(/((\.otlp)?\.[a-z]+)?(\.gz)?$/i, ending => `-${run}${ending}`)

/**
 * Fails now rather than after a long run.
 * @param {string | undefined} file
 * @returns {asserts file is string}
 */
function checkOutput(file) {
  if (file === undefined || file === '-') throw new UserError("give -o FILE, since standard output is the command's")
  try {
    fs.accessSync(path.dirname(file), fs.constants.W_OK)
    if (fs.statSync(file, { throwIfNoEntry: false })?.isDirectory()) throw new Error('it is a folder')
  } catch (error) {
    throw new UserError(`cannot write ${file}: ${reasonOf(error)}`)
  }
}

/**
 * The file of each run, and the function that writes it.
 * @param {Flags} flags
 * @returns {Array<{ file: string, save: (reader: Reader) => Promise<void> }>}
 */
function plannedFiles({ output, runs, source }) {
  checkOutput(output)
  const isPage = /\.html?$/i.test(output)
  if (source && !isPage) throw new UserError('--source is for a page; give -o FILE.html')
  const files = runs ? Array.from({ length: runs }, (_, index) => numbered(output, index + 1)) : [output]
  return files.map(file => {
    /** @param {Reader} reader */
    const savePage = async reader => print(await reader.flameGraphAsync({ title: path.parse(file).name, source }), file)
    return { file, save: isPage ? savePage : saver({ output: file }) }
  })
}

module.exports = { plannedFiles }
