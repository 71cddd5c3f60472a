// Mixes encodes, decodes, builders and readers, and fails if the resident memory keeps growing. It runs once
// with an event loop that turns, and once in a loop that never yields, where no finalizer can run.
// Usage: node scripts/soak.js [operations]
'use strict'

const { Profile, ProfileBuilder } = require('pprof-format-native')
const { fromPprofToBytes, toPprof } = require('pprof-format-native/otel')
const { ProfileReader, compare, diff, merge } = require('pprof-format-native/reader')

const OPERATIONS = Number(process.argv[2] ?? 100_000)
/** The run is cut into stretches, and the peak of the last two is compared with that of the first few. */
const STRETCHES = 10
const WARM_UP_STRETCHES = 4
const ALLOWED_GROWTH_MB = 8

/** @returns {ProfileBuilder} */
function filledBuilder() {
  const builder = new ProfileBuilder({ sampleTypes: [{ type: 'wall', unit: 'nanoseconds' }] })
  const frames = Array.from({ length: 60 }, (_, line) => builder.addFrame({ name: `f${line}`, file: 'app.js', line }))
  for (let index = 0; index < 250; index++) {
    builder.addSample(frames.slice(index % 60), [index], { at: 2n ** 60n + BigInt(index) })
  }
  return builder
}

const profile = filledBuilder().toProfile()
const packed = profile.encodeGzip()

/**
 * @template {{ close (): void }} T
 * @param {T} resource
 * @param {(resource: T) => unknown} use
 */
function using(resource, use) {
  const result = use(resource)
  resource.close()
  return result
}

/**
 * Makes a call that must throw, since errors must not leak memory either.
 * @param {() => unknown} call
 */
function refused(call) {
  try {
    call()
  } catch {
    return
  }
  throw new Error('bad input was accepted')
}

const NOT_A_NUMBER = /** @type {never} */ (Symbol('bad'))

const SYNCHRONOUS = [
  () => profile.encode(),
  () => profile.encodeGzip(),
  () => Profile.decode(packed),
  () => using(filledBuilder(), builder => builder.encode()),
  () => using(ProfileReader.from(packed), reader => reader.top()),
  () =>
    using(ProfileReader.from(packed), reader => [
      reader.peek('f1'),
      reader.list('f1'),
      using(reader.filter({ hide: 'f2' }), part => part.labels()),
    ]),
  () => [compare([packed], [packed]), diff(packed, packed, { normalize: true }).close()],
  () => using(merge([packed, profile]), reader => reader.total()),
  () => toPprof(fromPprofToBytes(packed)),
  () => refused(() => ProfileReader.from(packed.subarray(0, 500))),
  () => refused(() => new Profile({ ...profile, comment: [NOT_A_NUMBER] }).encode()),
]

const MIXED = [
  ...SYNCHRONOUS,
  () => profile.encodeAsync(),
  () => Profile.decodeAsync(packed),
  () => using(filledBuilder(), builder => builder.encodeGzipAsync()),
  async () => using(await ProfileReader.fromAsync(packed), reader => reader.topAsync()),
]

/**
 * @param {string} name
 * @param {Array<() => unknown>} operations
 */
async function soak(name, operations) {
  const peaks = []
  for (let stretch = 0; stretch < STRETCHES; stretch++) {
    let peak = 0
    for (let count = 0; count < OPERATIONS / STRETCHES; count++) {
      const result = operations[count % operations.length]()
      if (result instanceof Promise) await result
      if (count % 50 === 0) peak = Math.max(peak, process.memoryUsage.rss() / 2 ** 20)
    }
    peaks.push(peak)
  }
  const growth = Math.max(...peaks.slice(-2)) - Math.max(...peaks.slice(0, WARM_UP_STRETCHES))
  const figures = peaks.map(peak => peak.toFixed(0)).join(' ')
  console.log(`${name}: peak RSS by tenths ${figures} MB; ${growth.toFixed(1)} MB after warm-up`)
  if (growth > ALLOWED_GROWTH_MB) process.exitCode = 1
}

soak('Never yielding', SYNCHRONOUS).then(() => soak('With tasks', MIXED))
