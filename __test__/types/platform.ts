// What we return goes to the platform, and what the platform returns comes to us.
import type { HeapProfiler, Profiler } from 'node:inspector'
import { Profile, ProfileBuilder } from 'pprof-format'
import { MapleProfile } from 'pprof-format/maple'
import { fromPprof, fromPprofToBytes } from 'pprof-format/otel'
import { ProfileReader } from 'pprof-format/reader'
import { account, fromCpuProfileToBytes, fromHeapProfile } from 'pprof-format/v8'

export async function upload(
  builder: ProfileBuilder,
  cpu: Profiler.Profile,
  heap: HeapProfiler.SamplingHeapProfile,
  sampleType?: string,
) {
  const profile = fromHeapProfile(heap)
  const reader = ProfileReader.from(new Profile({ ...profile, periodType: undefined }))
  await fetch('', { body: await builder.encodeGzipAsync() })
  await fetch('', { body: await profile.encodeAsync() })
  await fetch('', { body: fromPprof(builder).encodeGzip() })
  const parts = [
    builder.encode(),
    await reader.encodeAsync(),
    fromPprofToBytes(reader),
    fromCpuProfileToBytes(cpu),
    new MapleProfile().encode(),
  ]
  return [new Blob(parts), account({ profile: cpu }), reader.top({ sampleType })]
}

export class Counted extends Profile {
  encode(buffer?: Uint8Array): Uint8Array {
    return super.encode(buffer)
  }
}

// @ts-expect-error It is a plain array.
export const buffer: Buffer = new Profile().encode()
