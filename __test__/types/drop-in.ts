// Written for pprof-format. The test compiles it against that package, and against us under its name.
import {
  Function,
  Label,
  Line,
  Location,
  Mapping,
  Profile,
  Sample,
  StringTable,
  ValueType,
  emptyTableToken,
} from 'pprof-format'
import type {
  FunctionInput,
  LabelInput,
  LineInput,
  LocationInput,
  MappingInput,
  ProfileInput,
  SampleInput,
  ValueTypeInput,
} from 'pprof-format'

const table = new StringTable(emptyTableToken)
const type: ValueTypeInput = { type: table.dedup('wall'), unit: 2n }
const label: LabelInput = { key: 1, num: 5n }
const sample: SampleInput = { locationId: [1, 2n], value: [], label: [label, new Label(label)] }
sample.value?.push(7)
const line: LineInput = { functionId: 1, line: 3n }
const location: LocationInput = { id: 1, line: [line, Line.create(line)], isFolded: true }
const mapping: MappingInput = { id: 1, hasFunctions: true }
const fn: FunctionInput = { id: 1, startLine: 2 }
const input: ProfileInput = {
  sampleType: [new ValueType(type)],
  sample: [Sample.create(sample)],
  location: [new Location(location)],
  mapping: [new Mapping(mapping)],
  function: [new Function(fn)],
  stringTable: table,
  periodType: type,
}

const profile = new Profile(input)
profile.stringTable = new StringTable()
profile.periodType = undefined
profile.sample[0].label.push(new Label({}))
export const copy: ProfileInput = profile
export const value: number | bigint = profile.sample[0].value[0]
export const names: string[] = profile.stringTable.strings
export const sizes: number[] = [profile.length, table.encodedLength]
export const bytes: Uint8Array[] = [
  profile.encode(),
  table.encode(),
  StringTable._encodeString('a'),
  StringTable._encodeStringFromUtf8(Buffer.alloc(1)),
]
export const later: Promise<Uint8Array> = profile.encodeAsync(Buffer.alloc(99))
export const decoded: Profile[] = bytes.map(item => Profile.decode(item))
export const blob = new Blob([profile.encode().slice()])
Sample.decodeValue(sample, 1, bytes[0])
table._decodeString(bytes[0])

export class Timed extends Profile {
  started = Date.now()
}

// @ts-expect-error A name is an index, not a string.
export const wrong = new Function({ name: 'main' })
