// The event loop's waits under the profiler.
'use strict'

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { runNode } = require('../helpers/child.js')

const onLinux = { skip: process.platform !== 'linux' }

for (const engine of ['direct', 'inspector']) {
  const env = { PPROF_FORMAT_NATIVE_CAPTURE: engine }

  test(`${engine}: a wait is idle, in the profile and in the loop's utilization`, onLinux, () => {
    const { utilization, idleShare, samples } = runNode(
      async require => {
        const { setTimeout: sleep } = require('node:timers/promises')
        const { ProfileReader } = require('./js/reader')
        let wall
        const profiler = require('./js/profiler').start({ heap: false, onProfile: ({ bytes }) => (wall = bytes) })
        await sleep(1)
        for (const end = Date.now() + 30; Date.now() < end;);
        const before = performance.eventLoopUtilization()
        await sleep(800)
        const { utilization } = performance.eventLoopUtilization(before)
        await profiler.stop()
        const reader = ProfileReader.from(wall)
        const [samples, total] = reader.totals().map(Number)
        return { utilization, samples, idleShare: 1 - Number(reader.filter({ idle: false }).totals()[1]) / total }
      },
      { env },
    )
    assert.ok(utilization < 0.4, `${utilization}`)
    assert.ok(idleShare > 0.7, `${idleShare}`)
    assert.ok(samples > 60, `${samples}`)
  })

  test(`${engine}: once it has stopped, the inspector samples a wait again`, onLinux, () => {
    const samples = runNode(
      async require => {
        await require('./js/profiler')
          .start({ onProfile() {} })
          .stop()
        const session = new (require('node:inspector/promises').Session)()
        session.connect()
        await session.post('Profiler.enable')
        await session.post('Profiler.start')
        await require('node:timers/promises').setTimeout(300)
        return (await session.post('Profiler.stop')).profile.samples.length
      },
      { env },
    )
    assert.ok(samples > 20, `${samples}`)
  })
}
