// A fixed amount of work in four functions. An argument names one of them, which then does more: a tenth of the
// whole amount.
'use strict'

const WORK = {
  hash(rounds) {
    let sum = 0
    for (let at = 0; at < rounds; at++) sum = (sum * 31 + at) % 1000003
    return sum
  },
  mix(rounds) {
    let sum = 1
    for (let at = 0; at < rounds; at++) sum = (sum * 17 + at) % 999983
    return sum
  },
  fold(rounds) {
    let sum = 2
    for (let at = 0; at < rounds; at++) sum = (sum * 13 + at) % 999979
    return sum
  },
  scan(rounds) {
    let sum = 3
    for (let at = 0; at < rounds; at++) sum = (sum * 11 + at) % 999961
    return sum
  },
}
const SHARES = { hash: 0.4, mix: 0.3, fold: 0.2, scan: 0.1 }
const ROUNDS = 600_000

let result = 0
for (let pass = 0; pass < 100; pass++) {
  for (const [name, share] of Object.entries(SHARES)) {
    const extra = name === process.argv[2] ? 0.1 : 0
    result += WORK[name](Math.round(ROUNDS * (share + extra)))
  }
}
process.exitCode = result > 0 ? 0 : 1
