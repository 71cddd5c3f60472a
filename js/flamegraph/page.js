// Puts the viewer and a profile's call tree into one HTML file.
'use strict'

const fs = require('fs')
const path = require('path')
const { columnOf } = require('../ranking.js')
const { printable } = require('../text.js')
const { formatValue } = require('../units.js')

/** @import { Reader } from '../input.js' */

/** @param {string} name @returns {string} */
const asset = name => fs.readFileSync(path.join(__dirname, name), 'utf8')

/** @param {Reader} reader @param {string} title @param {string | undefined} sampleType @returns {Promise<string>} */
async function page (reader, title, sampleType) {
  const settings = JSON.stringify({ title, sampleTypes: reader.sampleTypes, column: columnOf(reader, { sampleType }) })
  const tree = JSON.stringify(await reader.callTreeAsync())
  /** @type {Record<string, string>} */
  const parts = {
    // Without a `<`, no name can end the script element.
    data: printable(`[${settings},${tree}]`).replace(/</g, '\\u003c'),
    script: `${formatValue}\n${asset('viewer.js')}`,
  }
  return asset('page.html').replace(/\{\{(\w+)}}/g, (_, name) => parts[name])
}

module.exports = { page }
