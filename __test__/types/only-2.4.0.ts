import { Line, Profile, StringTable } from 'pprof-format'
import { AnyValue, ExportProfilesServiceRequest, ProfilesData, ProfilesDictionary } from 'pprof-format/otel'
import type { AnyValueInput, ExportProfilesServiceRequestInput } from 'pprof-format/otel'

const [profile, buffer, context] = [new Profile({ docUrl: 1 }), new Uint8Array(9), { lengths: [], cursor: 0 }]
export const offsets: number[] = [
  profile._measure(context),
  profile._encodeToBuffer(buffer, 0, context),
  profile._encodeSamplesToBuffer(buffer, 0, context),
  new StringTable()._measure(6),
  new StringTable()._encodeToBuffer(buffer, 0, 5),
]
export const column: number | bigint = Line.decode(buffer, 0, 0).column
Profile.decodeValue({}, 12, buffer, 0, 1, 0)

const input: ExportProfilesServiceRequestInput = {
  dictionary: new ProfilesDictionary({ stringTable: new StringTable(), attributeTable: [{ value: { intValue: 1n } }] }),
  resourceProfiles: [{ scopeProfiles: [{ profiles: [{ samples: [{ values: [1n], stackIndex: 0 }] }] }] }],
}
export const request: ProfilesData = ExportProfilesServiceRequest.create(input)
export const later: Promise<Uint8Array> = request.encodeAsync()
export const partial: AnyValueInput = AnyValue.decodeInput(buffer, 0, 0, {})
export const text: string | undefined = AnyValue.decode(buffer).stringValue
