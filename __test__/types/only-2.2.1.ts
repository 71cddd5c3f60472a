import { Label, Profile, StringTable } from 'pprof-format'

const [profile, buffer] = [new Profile(), new Uint8Array(9)]
export const offsets: number[] = [
  profile._encodeToBuffer(buffer),
  profile._encodeSampleTypesToBuffer(buffer),
  profile._encodeSamplesToBuffer(buffer, 1),
  profile._encodeMappingsToBuffer(buffer),
  profile._encodeLocationsToBuffer(buffer),
  profile._encodeFunctionsToBuffer(buffer),
  profile._encodeBasicValuesToBuffer(buffer),
  new Label({})._encodeToBuffer(buffer),
  new StringTable()._encodeToBuffer(buffer, 0),
]
export const later: Promise<number> = profile._encodeToBufferAsync(buffer)
