// Another inspector session profiles too. The argument says whose profile lies around the other's.
'use strict'

const { Session } = require('inspector')
const { promisify } = require('util')
const { SLOWDOWN, report, spin, startReporting, work, workForAPeriod } = require('./tools.js')

const session = new Session()
session.connect()
const post = promisify(session.post.bind(session))
const afterTheOther = () => spin(100)

async function startTheirs() {
  await post('Profiler.enable')
  await post('Profiler.setSamplingInterval', { interval: 2000 * SLOWDOWN })
  await post('Profiler.start')
  return async () => {
    const { profile } = await post('Profiler.stop')
    session.disconnect()
    report({ theirFunctions: profile.nodes.map(node => node.callFrame.functionName) })
  }
}

async function main() {
  const starts = [() => startReporting().stop, startTheirs]
  const [startOuter, startInner] = process.argv[2] === 'ours' ? starts : starts.reverse()
  const stopOuter = await startOuter()
  const stopInner = await startInner()
  work()
  await workForAPeriod()
  await stopInner()
  afterTheOther()
  await stopOuter()
}

main()
