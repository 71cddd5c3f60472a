'use strict'

const escape = text => text.replace(/[&<>"]/g, letter => `&#${letter.charCodeAt(0)};`)
const label = (x, y, text, attributes = '') => `<text x="${x.toFixed(1)}" y="${y}" ${attributes}>${escape(text)}</text>`

function svg(width, height, parts) {
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="sans-serif" font-size="12">`,
    '<rect width="100%" height="100%" fill="white"/>',
    ...parts,
    '</svg>\n',
  ].join('\n')
}

module.exports = { label, svg }
