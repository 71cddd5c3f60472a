// What we add, through every entry.
import { Profile, ProfileBuilder, backend, loadError } from 'pprof-format'
import type { ProfileError } from 'pprof-format'
import { MapleProfile } from 'pprof-format/maple'
import { fromPprof, fromPprofToBytes, toPprofAsync } from 'pprof-format/otel'
import { start } from 'pprof-format/profiler'
import 'pprof-format/profiler/start'
import { ProfileReader, compare } from 'pprof-format/reader'
import { fromCpuProfile } from 'pprof-format/v8'
import 'pprof-format/register'

const builder = new ProfileBuilder({ sampleTypes: [{ type: 'wall', unit: 'nanoseconds' }], aggregate: true })
builder.addSample([builder.addFrame({ name: 'main' })], [1n], { route: '/', size: { value: 1, unit: 'bytes' } })
const reader = ProfileReader.from(builder.toProfile())

export const state: ['native' | 'js', Error | undefined] = [backend, loadError]
export const total: bigint = reader.total()
export const profiles: Promise<Profile[]> = toPprofAsync(fromPprof([builder, reader, new Profile()], { datadog: true }))
export const decoded: Promise<Profile> = Profile.decodeAsync(builder.encodeGzip({ level: 1 }), { integers: 'safe' })
export const converted: Profile[] = [fromCpuProfile('app.cpuprofile'), MapleProfile.decode(new Uint8Array(0)).toPprof()]
export const json: Uint8Array = fromPprofToBytes(fromCpuProfile(['a', 'b'], { lines: true }), {
  encoding: 'json',
  timeNanos: 1n,
})
export const fromAnyFormat: Uint8Array = fromPprofToBytes(['app.cpuprofile', { traceEvents: [] }])
export const regressed: boolean = compare(['a.pb'], [reader], { failAbove: 0.1 }).regressed
export const text: string | undefined = reader.filter({ since: '2s', labels: { size: { min: 1 } } }).list(/main/)
  .functions[0]?.lines[0]?.text
export const offsetOf = (error: ProfileError): number | undefined => error.offset

const profiler = start({ dir: { path: 'profiles' }, onProfile: ({ bytes }) => ProfileReader.from(bytes) })
export const labelled: number = profiler.withLabels({ route: '/cart' }, () => 1)
export const stopped: Promise<void> = profiler.stop()

// @ts-expect-error Not one of the three choices.
Profile.decode(new Uint8Array(0), { integers: 'number' })
