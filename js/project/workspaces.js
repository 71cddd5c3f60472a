// The workspaces of an npm, pnpm or Yarn project. `fs.glob` is missing before Node.js 22.
'use strict'

const path = require('path')
const { readManifest, readText, subfolders } = require('./manifest.js')

/**
 * @param {string} root
 * @returns {string[]}
 */
function patternsOf(root) {
  const { workspaces } = readManifest(root) ?? {}
  const yaml = readText(path.join(root, 'pnpm-workspace.yaml'))?.replace(/(^|\s)#.*/g, '') ?? ''
  const [, inline, block] = /(?:^|[{,])["']?packages["']? *:\s*?(?:\[([^\]]*)]|((?:\s*\n *- .*)+))/m.exec(yaml) ?? []
  const listed = (inline?.split(/,(?![^{]*})/) ?? block?.split(/\n *- /) ?? []).map(item =>
    item.trim().replace(/^["']|["']$/g, ''),
  )
  return [workspaces?.packages ?? workspaces ?? [], listed]
    .flat()
    .filter(pattern => pattern && typeof pattern === 'string')
}

/**
 * @param {string} folder
 * @param {string[]} segments
 * @returns {string[]}
 */
function expand(folder, [segment, ...rest]) {
  if (segment === undefined) return [folder]
  if (!/[*?{]/.test(segment)) return expand(path.join(folder, segment), rest)
  const children = subfolders(folder).filter(({ name }) => name !== 'node_modules')
  if (segment === '**') {
    const below = children
      .filter(entry => entry.isDirectory())
      .flatMap(({ name }) => expand(path.join(folder, name), [segment, ...rest]))
    return [...expand(folder, rest), ...below]
  }
  const source = segment
    .replace(/[.+^$()|[\]\\]/g, '\\$&')
    .replaceAll('?', '.')
    .replaceAll('*', '.*')
    .replace(/{(.*?)}|[{}]/g, (brace, choices) =>
      choices === undefined ? `\\${brace}` : `(${choices.replaceAll(',', '|')})`,
    )
  return children
    .filter(({ name }) => new RegExp(`^${source}$`).test(name))
    .flatMap(({ name }) => expand(path.join(folder, name), rest))
}

/**
 * @param {string} root
 * @returns {string[]} Their folders, without the root.
 */
function findWorkspaces(root) {
  const folders = new Set()
  for (const pattern of patternsOf(root)) {
    for (const folder of expand(root, pattern.replace(/^!/, '').split('/'))) {
      if (pattern.startsWith('!')) folders.delete(folder)
      else folders.add(folder)
    }
  }
  return [...folders].filter(folder => folder !== root && readManifest(folder) !== undefined)
}

module.exports = { findWorkspaces }
