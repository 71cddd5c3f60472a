// Random arguments for the serializers.
'use strict'

const NAMES = [
  '',
  '',
  undefined,
  'a',
  'b',
  'λ\ud800',
  '(idle)',
  '(program)',
  '(garbage collector)',
  '(external)',
  'Node.js',
  '3:1',
]
const FILES = ['', 'a.js', 'file://a.js', 'file:///app/skip/b.js', 'node:fs', 'x/file://c.js']
const KEYS = ['thread', 'span id', 'endpoint', '', 'wall', '7']
const VALUES = ['', 'a', 'GET /', 0, -0, 1, -3, 2 ** 53, 0n, -1n, 2n ** 63n + 5n, true, null, undefined, {}]
const COLUMNS = [undefined, 'drop', 'pack', 'emit']

function tree(random, own, depth = 0) {
  const position = random.chance(0.1)
    ? {}
    : { scriptId: random.below(3), lineNumber: random.below(7) - 1, columnNumber: random.below(3) }
  const children = random.list(depth < 4 ? 5 - depth : 0, () => tree(random, own, depth + 1))
  return { name: random.pick(NAMES), scriptName: random.pick(FILES), ...position, children, ...own() }
}

const labelSet = random => Object.fromEntries(random.list(4, () => [random.pick(KEYS), random.pick(VALUES)]))

const mapper = {
  mappingInfo(place) {
    if (place.line === 1) return place
    if (place.line === 2) return { ...place, missingMapFile: true }
    if (place.line === 3) return { file: `${place.column}.ts`, line: 2, column: 1, name: place.name }
    return place.line === 4 ? { file: 'a.js', line: 2, column: place.column, name: 'a' } : {}
  },
}

function wallArguments(random) {
  const tick = () => ({
    ...(random.chance(0.8) && { context: labelSet(random) }),
    timestamp: BigInt(random.below(1000)),
    ...(random.chance(0.8) && { cpuTime: random.below(3) * 1000 }),
  })
  const topDownRoot = tree(random, () => ({
    hitCount: random.below(4),
    ...(random.chance(0.8) && { contexts: random.list(4, tick) }),
  }))
  const cpu = random.chance(0.7) && { hasCpuTime: random.chance(0.8), nonJSThreadsCpuTime: random.below(3) }
  const labelsOf = ({ node, context }) =>
    context ? { ...context.context, ...(context.timestamp % 2n && { at: context.timestamp }) } : { in: node.name }
  return [
    {
      topDownRoot,
      startTime: 5,
      endTime: 5 + random.below(300_000),
      ...cpu,
      ...(random.chance(0.1) && { totalHitCount: random.below(99) }),
    },
    random.pick([1000, 10_101, 1e6 / 99]),
    random.pick([undefined, mapper]),
    random.pick([undefined, false, true, true]),
    random.pick([undefined, labelsOf]),
    random.pick([undefined, random.list(3, () => random.pick(KEYS))]),
    random.pick(COLUMNS),
  ]
}

function heapArguments(random, countsFreed = random.pick([undefined, false, true])) {
  const fields = countsFreed
    ? ['inuseObjects', 'inuseSpaceBytes', 'allocObjects', 'allocSpaceBytes']
    : ['sizeBytes', 'count']
  const allocation = () => Object.fromEntries(fields.map(field => [field, random.below(2 ** 20)]))
  const labels = labelSet(random)
  return [
    tree(random, () => ({ allocations: random.list(3, allocation) })),
    1.8e18,
    512 * 1024,
    random.pick([undefined, '', 'skip', 'file:']),
    random.pick([undefined, mapper]),
    random.pick([undefined, ({ node }) => ({ ...labels, in: node.name })]),
    countsFreed,
    random.pick(COLUMNS),
  ]
}

/**
 * A wall tree whose ticks hold what dd-trace attaches to them, and a function that changes all that a running
 * service could change in it.
 */
function tracedTree(random, hasHolders) {
  const changes = []
  const id = () => {
    const value = BigInt(random.below(2 ** 31)) << 33n
    return random.pick([undefined, value, { toBigInt: () => value }])
  }
  const tags = () =>
    random.pick([
      {},
      { other: 'x' },
      { 'http.method': 'GET' },
      { 'http.method': 'GET', 'http.route': `/${random.below(3)}` },
      { 'http.method': 'PUT', 'resource.name': random.pick(['PUT /cart', '', 7]) },
    ])
  const span = () => {
    const webTags = random.chance(0.7) ? tags() : undefined
    const made = {
      spanId: id(),
      rootSpanId: id(),
      webTags,
      endpoint: random.pick([undefined, undefined, '', 'GET /old']),
    }
    changes.push(() => {
      if (webTags) webTags['resource.name'] = 'GET /routed/later'
      Object.assign(made, { webTags: tags(), endpoint: 'GET /settled/later' })
    })
    return random.pick([made, made, made, {}, undefined])
  }
  const context = () => {
    const [holder, own] = [{ ref: span() }, { tenant: `t${random.below(3)}`, 'span id': 1 }]
    changes.push(
      () => Object.assign(holder, { ref: { spanId: 1n } }),
      () => Object.assign(own, { tenant: 'later' }),
    )
    return hasHolders ? holder : random.pick([holder.ref, holder.ref, [holder.ref ?? {}, own]])
  }
  const tick = () => ({
    ...(random.chance(0.9) && { context: context() }),
    timestamp: 1_800_000_000_000_000n + BigInt(random.below(1e6)),
    cpuTime: random.below(3) * 1000,
    asyncId: random.pick([undefined, -1, 0, 7]),
  })
  const topDownRoot = tree(random, () => ({ hitCount: random.below(4), contexts: random.list(4, tick) }))
  const cpu = { hasCpuTime: random.chance(0.8), nonJSThreadsCpuTime: random.below(3) }
  return {
    profile: { topDownRoot, startTime: 5, endTime: 300_000, ...cpu },
    change: () => changes.forEach(change => change()),
  }
}

const node = (name, own) => ({
  name,
  scriptName: 'a.js',
  scriptId: 1,
  lineNumber: 1,
  columnNumber: 1,
  hitCount: 1,
  children: [],
  ...own,
})
const wallTree = (...children) => ({
  topDownRoot: node('(root)', { hitCount: 0, children }),
  startTime: 0,
  endTime: 1e6,
})
const ticks = length =>
  Array.from({ length }, (_, index) => ({ context: { index, thread: 'main' }, timestamp: BigInt(index) }))

module.exports = { heapArguments, node, ticks, tracedTree, wallArguments, wallTree }
