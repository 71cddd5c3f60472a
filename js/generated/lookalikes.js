// Generated from the declarations in Rust by `npm run generate`. Do not edit.
'use strict'

const LOOKALIKES = [
  { magic: [109, 97, 112, 108, 101, 46, 112, 114, 111, 102, 105, 108, 101, 0], start: '', within: '', what: 'a Maple profile; read it with MapleProfile.decode()' },
  { magic: [80, 75, 3, 4], start: '', within: '', what: 'a zip archive; extract the profile first' },
  { magic: [0, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0], start: '', within: '', what: 'a legacy gperftools CPU profile; convert it with `go tool pprof -proto`' },
  { magic: [0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0], start: '', within: '', what: 'a legacy gperftools CPU profile; convert it with `go tool pprof -proto`' },
  { magic: [0, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], start: '', within: '', what: 'a legacy gperftools CPU profile; convert it with `go tool pprof -proto`' },
  { magic: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0], start: '', within: '', what: 'a legacy gperftools CPU profile; convert it with `go tool pprof -proto`' },
  { magic: [], start: '{', within: '"traceEvents"', what: 'a Chrome trace (JSON), which is not a profile' },
  { magic: [], start: '[', within: '"ph"', what: 'a Chrome trace (JSON), which is not a profile' },
  { magic: [], start: '{', within: '"snapshot"', what: 'a V8 heap snapshot (JSON), which is not a profile' },
  { magic: [], start: '{', within: '"head"', what: 'a V8 .heapprofile (JSON); convert it with fromHeapProfile()' },
  { magic: [], start: '{', within: '"nodes"', what: 'a V8 .cpuprofile (JSON); convert it with fromCpuProfile()' },
  { magic: [], start: '{', within: '', what: 'JSON' },
  { magic: [], start: '[', within: '', what: 'JSON' },
  { magic: [], start: '<', within: '', what: 'HTML, such as a server\'s error page' },
  { magic: [], start: 'heap profile:', within: '', what: 'a legacy pprof text profile; convert it with `go tool pprof -proto`' },
  { magic: [], start: '--- heapz', within: '', what: 'a legacy pprof text profile; convert it with `go tool pprof -proto`' },
  { magic: [], start: '--- contention', within: '', what: 'a legacy pprof text profile; convert it with `go tool pprof -proto`' },
  { magic: [], start: '--- mutex', within: '', what: 'a legacy pprof text profile; convert it with `go tool pprof -proto`' },
  { magic: [], start: '--- threadz', within: '', what: 'a legacy pprof text profile; convert it with `go tool pprof -proto`' },
  { magic: [], start: 'goroutine profile:', within: '', what: 'a legacy pprof text profile; convert it with `go tool pprof -proto`' },
  { magic: [], start: 'threadcreate profile:', within: '', what: 'a legacy pprof text profile; convert it with `go tool pprof -proto`' },
]

module.exports = { HEAD_BYTES: 1024, LOOKALIKES }
