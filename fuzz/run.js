// @ts-check
// Runs the fuzz targets, each for five minutes by default.
// It needs `cargo install cargo-fuzz`, and the binary to make the seeds.
// Usage: node fuzz/run.js [seconds] [targets]
'use strict'

const { spawnSync } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')

const [seconds = '300', ...chosen] = process.argv.slice(2)

// There is no sanitizer, which stable Rust lacks and safe code hardly needs. Overflow checks are on.
const BUILD_FLAGS = ['--sanitizer', 'none', '--release', '--debug-assertions', '--codegen-units', '16']
const LIBFUZZER_FLAGS = [
  `-max_total_time=${seconds}`,
  '-max_len=4096',
  '-timeout=20',
  '-rss_limit_mb=1024',
  '-verbosity=0',
  '-print_final_stats=1',
]

/** @type {Record<string, Array<Uint8Array | string>>} */
const seedsByTarget = require('./seeds.js')

/**
 * @param {string} target
 * @returns {boolean} Whether it ran without a finding.
 */
function fuzz(target) {
  const corpus = path.join(__dirname, 'corpus', target)
  fs.mkdirSync(corpus, { recursive: true })
  seedsByTarget[target].forEach((bytes, index) => fs.writeFileSync(path.join(corpus, `seed-${index}`), bytes))
  console.log(`Fuzzing ${target}`)
  const args = ['fuzz', 'run', ...BUILD_FLAGS, target, '--', ...LIBFUZZER_FLAGS]
  return spawnSync('cargo', args, { cwd: path.dirname(__dirname), stdio: 'inherit' }).status === 0
}

// Without this, a missing tool would be reported as a finding in every target.
if (spawnSync('cargo', ['fuzz', '--version']).status !== 0) {
  console.error('cargo-fuzz is not installed. Run `cargo install cargo-fuzz`.')
  process.exit(1)
}

const targets = chosen.length > 0 ? chosen : Object.keys(seedsByTarget)
const failed = targets.filter(target => !fuzz(target))

console.log(failed.length ? `Findings in ${failed.join(', ')}: see fuzz/artifacts.` : 'No findings.')
process.exitCode = failed.length ? 1 : 0
