// @ts-check
// The pieces of SVG that both charts use.
'use strict'

/** @param {string} text */
const escape = text => text.replace(/[&<>"]/g, letter => `&#${letter.charCodeAt(0)};`)

/**
 * @param {number} x
 * @param {number} y
 * @param {string} text
 */
const label = (x, y, text, attributes = '') => `<text x="${x.toFixed(1)}" y="${y}" ${attributes}>${escape(text)}</text>`

/**
 * @param {number} width
 * @param {number} height
 * @param {string[]} parts
 */
function svg(width, height, parts) {
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" ` +
      `font-family="sans-serif" font-size="12">`,
    '<rect width="100%" height="100%" fill="white"/>',
    ...parts,
    '</svg>\n',
  ].join('\n')
}

module.exports = { label, svg }
