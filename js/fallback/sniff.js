// Says what bytes look like once they have failed to parse, as `src/container/sniff.rs` does.
'use strict'

const { failure } = require('../errors.js')

/** Matched against the first bytes in hex. @type {Array<[RegExp, string]>} */
const BINARY = [
  [/^6d61706c652e70726f66696c6500/, 'a Maple profile; read it with MapleProfile.decode()'],
  [/^504b0304/, 'a zip archive; extract the profile first'],
  [/^(0{8}(030{6}|0{7}3)0{8}|0{16}(030{14}|0{15}3)0{16})/, 'a legacy gperftools CPU profile; convert it with `go tool pprof -proto`'],
]

/** @type {Array<[RegExp, string]>} */
const TEXT = [
  [/^[{[].*"(traceEvents|ph)"/s, 'a Chrome trace (JSON), which is not a profile'],
  [/^{.*"snapshot"/s, 'a V8 heap snapshot (JSON), which is not a profile'],
  [/^{.*"head"/s, 'a V8 .heapprofile (JSON); convert it with fromHeapProfile()'],
  [/^{.*"nodes"/s, 'a V8 .cpuprofile (JSON); convert it with fromCpuProfile()'],
  [/^[{[]/, 'JSON'],
  [/^</, 'HTML, such as a server\'s error page'],
  [/^((heap|goroutine|threadcreate) profile:|--- (heapz|contention|mutex|threadz))/, 'a legacy pprof text profile; convert it with `go tool pprof -proto`'],
]

/** @param {Uint8Array} bytes @returns {string | undefined} */
function lookalike (bytes) {
  const head = Array.from(bytes.subarray(0, 1024))
  const hex = head.slice(0, 24).map(byte => byte.toString(16).padStart(2, '0')).join('')
  const isUtf16 = /^(fffe|feff|(?!00)..00(?!00)..00|00(?!00)..00(?!00))/.test(hex)
  const letters = String.fromCharCode(...head.filter(byte => byte !== 0 || !isUtf16))
  const text = letters.replace(/^(\xff\xfe|\xfe\xff|\xef\xbb\xbf)?[ \t\n\f\r]*/, '')
  const isText = !/[^\t\n\f\r -\xff]/.test(text)
  return (BINARY.find(([pattern]) => pattern.test(hex)) ?? TEXT.find(([pattern]) => isText && pattern.test(text)))?.[1]
}

/** @param {unknown} error @param {Uint8Array} bytes @returns {unknown} */
function explain (error, bytes) {
  const description = lookalike(bytes)
  return description ? failure('ERR_PPROF_WRONG_FORMAT', `not protobuf: this looks like ${description}`) : error
}

module.exports = { explain }
