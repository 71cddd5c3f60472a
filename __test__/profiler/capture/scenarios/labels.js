// Runs each function under other labels.
'use strict'

const { report, sleep, spin, startReporting } = require('./tools.js')

const inOuter = () => spin(80)
const inInner = () => spin(80)
const afterThrow = () => spin(80)
const beforeAwait = () => spin(80)
const afterAwait = () => spin(80)

async function main() {
  const { withLabels, stop } = startReporting({ labels: { region: 'north' } })
  const error = new Error('thrown through')
  const result = withLabels({ route: '/cart', step: 'outer' }, () => {
    inOuter()
    withLabels({ step: 'inner', user: 7 }, inInner)
    try {
      withLabels({ step: 'throwing' }, () => {
        throw error
      })
    } catch (caught) {
      report({ isSameError: caught === error })
    }
    afterThrow()
    return 'returned'
  })
  report({ result })
  await withLabels({ route: '/async' }, async () => {
    beforeAwait()
    await sleep(1)
    afterAwait()
  })
  await stop()
}

main()
