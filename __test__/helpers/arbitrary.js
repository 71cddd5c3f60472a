// Random inputs for every message of both packages, leaning on the edges of varints and lengths.
'use strict'

const SCHEMAS = {
  pprof: require('../../js/generated/pprof-schema.js')({}),
  otel: require('../../js/generated/otel-schema.js')({}),
}

const EDGES = [7, 14, 16, 21, 28, 31, 32, 35, 42, 49, 53, 56, 63, 64].flatMap(bits =>
  [-2n, -1n, 0n, 1n].map(step => 2n ** BigInt(bits) + step),
)

const LETTERS = ['a', 'Z', '/', '\0', 'é', '€', '😀', '\ud800', '\udc00', '\ufeff', '\ufffd']

function integer(random, { bits = 64, signed = true } = {}) {
  if (random.chance(0.4)) return random.below(random.pick([2, 200, 70000]))
  const edge = random.chance(0.2) ? -random.pick(EDGES) : random.pick(EDGES)
  const value = signed ? BigInt.asIntN(bits, edge) : BigInt.asUintN(bits, edge)
  // Near 2^64, a double rounds up and out of range.
  return bits < 64 || (random.chance(0.5) && Number(value) < 2 ** 64) ? Number(value) : value
}

function length(random) {
  return random.chance(0.1) ? random.pick([11, 12, 13, 126, 127, 128, 129]) : random.below(4)
}

function text(random) {
  if (random.chance(0.02)) return 'x'.repeat(random.pick([16383, 16384]))
  return Array.from({ length: length(random) }, () => random.pick(LETTERS)).join('')
}

const SCALARS = {
  int64: random => integer(random),
  uint64: random => integer(random, { signed: false }),
  fixed64: random => integer(random, { signed: false }),
  int32: random => integer(random, { bits: 32 }),
  uint32: random => integer(random, { bits: 32, signed: false }),
  bool: random => random.chance(0.5),
  double: random => random.pick([0, -0, 1.5, -Infinity, NaN, 1e300, 5e-324, 7]),
  string: text,
  bytes: random => Uint8Array.from({ length: length(random) }, () => random.below(256)),
}

/** Returns a function from a package's exports to a constructor's input, since each needs its own tables. */
function arbitrary(random, packageName, name, depth = 0) {
  const { fields, isOneof } = SCHEMAS[packageName][name]
  const chosen =
    depth > 7 ? [] : isOneof ? random.list(1, () => random.pick(fields)) : fields.filter(() => random.chance(0.8))
  const makers = chosen.map(field => [field.name, fieldMaker(random, packageName, field, depth)])
  return exported => Object.fromEntries(makers.map(([key, make]) => [key, make(exported)]))
}

function fieldMaker(random, packageName, { kind, message, isList, shape }, depth) {
  const one = () => {
    if (message) return arbitrary(random, packageName, message.name, depth + 1)
    const value = SCALARS[kind](random)
    return () => value
  }
  if (!isList) return one()
  const items = Array.from({ length: message ? random.below(4) : length(random) }, one)
  if (shape !== 'table' || message) return exported => items.map(make => make(exported))
  return exported => {
    const table = new exported.StringTable()
    for (const make of items) table.dedup(make())
    return table
  }
}

const messageNames = packageName => Object.keys(SCHEMAS[packageName]).filter(name => name !== 'StringTable')

/** Damages a copy of `bytes` in a few places. */
function mutate(random, bytes) {
  const result = [...bytes.subarray(0, 4000)]
  for (let count = random.below(3); count >= 0; count--) {
    const at = random.below(result.length + 1)
    const byte = random.pick([0, 0x7f, 0x80, 0xff, random.below(128), random.below(256)])
    random.pick([
      () => result.splice(at, 1, byte),
      () => result.splice(at, 0, byte),
      () => result.splice(at, 1),
      () => result.push(...result.slice(0, at)),
    ])()
  }
  return Uint8Array.from(result)
}

module.exports = { SCHEMAS, arbitrary, messageNames, mutate }
