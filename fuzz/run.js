// Usage: node fuzz/run.js [seconds] [targets]
// Runs each target for five minutes by default. It needs the binary, for the seeds, and `cargo install cargo-fuzz`.
'use strict'

const { spawnSync } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')
const seeds = require('./seeds.js')

const [seconds = '300', ...chosen] = process.argv.slice(2)

const failed = (chosen.length ? chosen : Object.keys(seeds)).filter(target => {
  const corpus = path.join(__dirname, 'corpus', target)
  fs.mkdirSync(corpus, { recursive: true })
  seeds[target].forEach((bytes, index) => fs.writeFileSync(path.join(corpus, `seed-${index}`), bytes))
  // No sanitizer, which stable Rust lacks and safe code hardly needs. Overflow checks are on.
  const build = ['--sanitizer', 'none', '--release', '--debug-assertions', '--codegen-units', '16']
  const limits = [
    `-max_total_time=${seconds}`,
    '-max_len=4096',
    '-timeout=20',
    '-rss_limit_mb=1024',
    '-verbosity=0',
    '-print_final_stats=1',
  ]
  console.log(`Fuzzing ${target}`)
  return (
    spawnSync('cargo', ['fuzz', 'run', ...build, target, '--', ...limits], {
      cwd: path.dirname(__dirname),
      stdio: 'inherit',
    }).status !== 0
  )
})

console.log(failed.length ? `Findings in ${failed.join(', ')}: see fuzz/artifacts.` : 'No findings.')
process.exitCode = failed.length ? 1 : 0
