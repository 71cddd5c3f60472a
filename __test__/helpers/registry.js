// A registry on loopback that serves only the given packages, and the package managers that install from it.
'use strict'

const { execFile } = require('node:child_process')
const { createHash } = require('node:crypto')
const { once } = require('node:events')
const fs = require('node:fs')
const http = require('node:http')
const path = require('node:path')
const { promisify } = require('node:util')
const { scratch } = require('./scratch.js')

/** `packages` are pairs of a manifest and a tarball's path. */
async function startRegistry(packages) {
  const server = http
    .createServer((request, response) => {
      const [name, file] = decodeURIComponent(request.url.slice(1)).split('/-/')
      const [manifest, tarball] = packages.find(([manifest]) => manifest.name === name) ?? []
      if (!manifest) return response.writeHead(404).end('{}')
      const bytes = fs.readFileSync(tarball)
      if (file) return response.end(bytes)
      const { version, dependencies, bin } = manifest
      const dist = {
        tarball: `${url}${name}/-/${path.basename(name)}-${version}.tgz`,
        shasum: createHash('sha1').update(bytes).digest('hex'),
        integrity: `sha512-${createHash('sha512').update(bytes).digest('base64')}`,
      }
      const versions = { [version]: { name, version, dependencies, bin, dist } }
      response.setHeader('content-type', 'application/json')
      response.end(
        JSON.stringify({
          name,
          'dist-tags': { latest: version },
          versions,
          time: { [version]: '2020-01-01T00:00:00Z' },
        }),
      )
    })
    .listen(0, '127.0.0.1')
  await once(server, 'listening')
  const url = `http://127.0.0.1:${server.address().port}/`
  return { url, stop: () => server.close().closeAllConnections() }
}

/** The environment of a new home, in which a package manager knows no other registry, token or cache. */
function isolated(url) {
  const npmrc = [
    `registry=${url}`,
    `${url.slice('http:'.length)}:_authToken=none`,
    'audit=false',
    'fund=false',
    'update-notifier=false',
  ]
  const yarnrc = {
    npmRegistryServer: url,
    unsafeHttpWhitelist: ['127.0.0.1'],
    npmMinimalAgeGate: 0,
    enableTelemetry: false,
    enableGlobalCache: false,
  }
  const HOME = scratch({
    '.npmrc': npmrc.join('\n'),
    '.yarnrc': `registry "${url}"\ndisable-self-update-check true`,
    '.yarnrc.yml': JSON.stringify(yarnrc),
  })
  return { PATH: process.env.PATH, HOME }
}

/** Resolves with the exit code and the output, without blocking the registry. */
function execute([program, ...args], options) {
  return promisify(execFile)(program, args, options).then(
    result => ({ ...result, code: 0 }),
    error => error,
  )
}

module.exports = { execute, isolated, startRegistry }
