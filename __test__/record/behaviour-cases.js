// Programs that must behave under `record` as they do alone.
//
// A case has the `source` of main.js, and perhaps other `files`, Node's `flags`, `env` and `input`. With `signal`, that is
// sent once the program has printed "ready". `prints` and `ends` say what it does alone, so that a case which has stopped
// testing anything is noticed. `recorded` names functions that the profile must have, and `says` is what we must add.
// No case is timed: a program that should have been ended gives up after a while, and prints that.
'use strict'

const { spin } = require('./programs.js')

const hot = `${spin('hot')}hot(100)\n`
/** A process that is killed may lose its last second. This one passes without yielding, and without work. */
const SECOND = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100);'
const OUTLIVES = `hot(20000); console.log('outlived the signal')`
const permission = major => (major >= 22 ? '--permission' : '--experimental-permission')

const CASES = {
  'output, arguments, input and exit code': {
    source: `${hot}console.log(process.argv.slice(2), process.execArgv, require('fs').readFileSync(0, 'utf8'))
      console.error('to standard error'); process.exitCode = 7`,
    flags: () => ['--max-old-space-size=500'],
    args: ['-o', '--x'],
    input: 'typed',
    prints: /typed/,
    ends: 7,
    recorded: ['hot'],
  },
  'it sees no listener, handle or worker of ours': {
    source: `process.on('worker', () => console.log('a worker'))
      setTimeout(() => console.log(process.eventNames().map(String), process.getActiveResourcesInfo(), Object.keys(globalThis)), 50)`,
    prints: /warning/,
  },
  'the order of ticks, promises and exit events': {
    source: `${hot}for (const event of ['beforeExit', 'exit']) process.on(event, code => {
        console.log(event, code)
        process.nextTick(console.log, 'tick in ' + event)
        Promise.resolve('promise in ' + event).then(console.log)
      })
      process.nextTick(console.log, 'tick'); Promise.resolve('promise').then(console.log)
      ;/(sta)ys/.test('stays'); hot(300); console.log(RegExp.$1, require.main === module)`,
    prints: /^sta true\ntick\npromise\nbeforeExit/,
  },
  'process.exit, with work in its handlers': {
    source: `${spin('inHandler')}process.on('exit', () => { inHandler(100); process.exit(5) })
      Promise.resolve().then(() => console.log('too late')); process.exit(3)`,
    ends: 5,
    recorded: ['inHandler'],
  },
  'an uncaught error': {
    source: `${spin('inHandler')}process.on('exit', () => inHandler(100)); setTimeout(() => { throw new Error('broken') })`,
    ends: 1,
    recorded: ['inHandler'],
  },
  'SIGKILL, in a program that never yielded': {
    source: `${hot}${SECOND} process.kill(process.pid, 'SIGKILL')`,
    ends: 'SIGKILL',
    recorded: ['hot'],
    says: /main.js \d+ was killed/,
  },
  'node --test': {
    files: {
      'a.test.js': `${spin('hot')}require('node:test')('passes', () => hot(100))`,
      'b.test.js': `require('node:test')('fails', t => t.todo())`,
    },
    flags: () => ['--test', '--test-reporter=tap', '--test-concurrency=1'],
    script: [],
    prints: /# tests 2/,
    recorded: ['hot'],
  },
  "Node's own profiler and coverage": {
    source: `${hot}console.log('done')`,
    flags: () => ['--cpu-prof', '--cpu-prof-dir=cpu'],
    env: { NODE_V8_COVERAGE: 'coverage' },
    recorded: ['hot'],
  },
  'permissions that forbid recording': {
    source: `console.log(process.permission.has('fs.write'))`,
    flags: (major, folder) => ['--no-warnings', permission(major), `--allow-fs-read=${folder}/*`],
    prints: /false/,
    says: /add --allow-addons --allow-fs-read=\S+ --allow-fs-write=\S+/,
  },
  'a TMPDIR that is unusable': {
    source: `${hot}console.log(process.env.TMPDIR, require('fs').readdirSync('.'))`,
    env: { TMPDIR: '/no/such/folder' },
    recorded: ['hot'],
  },
  'a child that is killed by its parent, idle or busy': {
    source: `${spin('hot')}if (process.send) {
        hot(100); ${SECOND} process.send('started', () => { if (process.argv[2] === 'busy') { ${OUTLIVES} } })
        setTimeout(() => {}, 20000)
      } else {
        const run = (mode, next) => {
          const child = require('child_process').fork(__filename, [mode])
          child.on('message', () => child.kill()).on('exit', (...how) => { console.log(mode, ...how); next?.() })
        }
        run('idle', () => run('busy'))
      }`,
    prints: /^idle null SIGTERM\nbusy null SIGTERM\n$/,
    recorded: ['hot'],
  },
  "a busy child, and spawnSync's timeout": {
    source: `${spin('hot')}if (process.argv[2]) { ${OUTLIVES} } else {
        const { status, signal, error } = require('child_process').spawnSync(process.execPath, [__filename, 'child'], { timeout: 500, stdio: 'inherit' })
        console.log(status, signal, error.code)
      }`,
    prints: /^null SIGTERM ETIMEDOUT\n$/,
  },
  "vm's timeouts, and workers that are terminated, many times over": {
    source: `const { Worker } = require('worker_threads')
      const loop = 'for (const end = Date.now() + 20000; Date.now() < end;);'
      for (let run = 0; run < 40; run++) {
        try { require('vm').runInThisContext(loop, { timeout: 7 }); console.log('outlived its timeout') } catch {}
      }
      for (let run = 0; run < 3; run++) {
        const busy = new Worker('require("worker_threads").parentPort.postMessage(0);' + loop + 'require("fs").writeSync(1, "outlived")', { eval: true })
        busy.once('message', () => setTimeout(() => busy.terminate(), 60 * run))
      }`,
    prints: /^$/,
  },
  'a child that outlives the command': {
    source: `const fs = require('fs')
      if (process.argv[2]) setInterval(() => fs.existsSync('running') || process.exit(), 50)
      else {
        fs.writeFileSync('running', '')
        require('child_process').spawn(process.execPath, [__filename, 'child'], { stdio: 'ignore', detached: true }).unref()
      }`,
  },
  'workers under --title: one with its own environment, and one that is terminated': {
    source: `${spin('inOwnEnv')}${spin('inTerminated')}
      const { Worker, isMainThread, parentPort, workerData } = require('worker_threads')
      if (workerData === 'env') { inOwnEnv(100); console.log(process.env.ONLY, process.execArgv) }
      else if (!isMainThread) { inTerminated(10); parentPort.postMessage(0); inTerminated(20000); require('fs').writeSync(1, 'outlived') }
      else new Worker(__filename, { workerData: 'env', env: { ONLY: 'this' } }).on('exit', () => {
        const busy = new Worker(__filename)
        busy.once('message', async () => console.log(await busy.terminate(), busy.constructor === Worker, process.title))
      })`,
    flags: () => ['--title=shop'],
    prints: /1 true shop/,
    recorded: ['inOwnEnv', 'inTerminated'],
  },
}

const SIGNALLED = {
  'an idle program': {
    source: `${hot}${SECOND} console.log('ready'); setTimeout(() => {}, 20000)`,
    signal: 'SIGTERM',
    ends: 'SIGTERM',
  },
  'a busy program': { source: `${hot}${SECOND} console.log('ready'); ${OUTLIVES}`, signal: 'SIGINT', ends: 'SIGINT' },
  'a blocking native call': {
    source: `${hot}${SECOND} console.log('ready'); require('crypto').pbkdf2Sync('', '', 1e8, 64, 'sha512'); console.log('outlived the signal')`,
    signal: 'SIGINT',
    ends: 'SIGINT',
  },
  'a program that drains once': {
    source: `${hot}const alive = setTimeout(() => {}, 20000)
      process.once('SIGINT', () => setTimeout(() => { console.log('drained'); clearTimeout(alive) }, 300))
      console.log('ready')`,
    signal: 'SIGINT',
    prints: /drained/,
  },
}

// A terminal signals the whole group, and a supervisor only the process that it started.
for (const [name, signalled] of Object.entries(process.platform === 'win32' ? {} : SIGNALLED)) {
  for (const toGroup of [true, false]) {
    const title = `${signalled.signal} to the ${toGroup ? 'group' : 'process'} of ${name}`
    CASES[title] = { ...signalled, toGroup, recorded: ['hot'] }
  }
}

module.exports = { CASES, permission }
