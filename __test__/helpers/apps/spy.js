// A preload that logs each profile that the binary encodes asynchronously. It needs UV_THREADPOOL_SIZE=1.
'use strict'

const crypto = require('node:crypto')
const fs = require('node:fs')
const path = require('node:path')

const { binding } = require(path.resolve('node_modules', process.env.SPY_PACKAGE, 'js/native/binding.js'))
const { Profile, encodeWalkAsync } = binding

const spyOn =
  (encode, walked) =>
  async (...args) => {
    // A pool of one thread works in order, so only work that ran on it must finish after this job.
    let onPool = false
    crypto.pbkdf2('', '', 1, 1, 'sha256', () => {
      onPool = true
    })
    const bytes = await encode(...args)
    const sha256 = crypto.createHash('sha256').update(new Uint8Array(bytes)).digest('hex')
    fs.appendFileSync('encoded.jsonl', `${JSON.stringify({ sha256, onPool, walked })}\n`)
    return bytes
  }

binding.Profile = Object.create(Profile, { encodeAsync: { value: spyOn(Profile.encodeAsync.bind(Profile), false) } })
binding.encodeWalkAsync = spyOn(encodeWalkAsync, true)
