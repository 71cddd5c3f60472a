// What we add, through every entry.
import { Profile, ProfileBuilder, backend, loadError } from 'pprof-format'
import type { ProfileError } from 'pprof-format'
import { MapleProfile } from 'pprof-format/maple'
import { fromPprof, toPprofAsync } from 'pprof-format/otel'
import { ProfileReader } from 'pprof-format/reader'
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
export const offsetOf = (error: ProfileError): number | undefined => error.offset

// @ts-expect-error Not one of the three choices.
Profile.decode(new Uint8Array(0), { integers: 'number' })
