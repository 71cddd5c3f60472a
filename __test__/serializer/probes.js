// Trees and arguments that reach every branch of the serializers, and are large enough to meet any cap.
'use strict'

/** Far deeper than V8's longest stack, and still within reach of the original's recursion. */
const DEPTH = 1100
const LONG = 'é'.repeat(70_000)
const MANY = 70_000

function frame(name, scriptName = '', lineNumber = 0, columnNumber = 0, scriptId = 1, children = []) {
  return { name, scriptName, scriptId, lineNumber, columnNumber, children }
}

/** Frames that are equal, or differ in one respect. The mapper goes by their lines. */
function frames() {
  return [
    frame('f', 'a.js', 1, 2, 1, [
      frame('f', 'a.js', 1, 2),
      frame('f', 'a.js', 1, 3),
      frame('g', 'a.js', 1, 2),
      frame('(idle)'),
    ]),
    frame('f', 'file://a.js', 1, 2, 1, [
      frame('f', 'b.js', 1, 2),
      frame('f', 'a.js', 1, 2, 2),
      frame('f', 'a.js', 7, 2),
    ]),
    frame('', 'file:///skip/c.js', 2, 5, 3, [
      frame('', 'a.js', 2, 0),
      frame('', 'a.js', 2, 6),
      frame('', 'b.js', 2, 6),
      frame(''),
    ]),
    frame('h', 'x/file://d.js', 3, 4, 4, [
      frame('i', 'd.js', 3, 9, 4),
      frame('h', 'd.js', 4, 1, 4),
      frame('h', 'd.js', 5, 1, 4),
    ]),
    frame('j', 'e.js', -1, 1, 5, [
      frame('(program)'),
      frame('(garbage collector)'),
      frame('', 'e.js', 0, 3),
      frame('j', 'e.js', 6, 1),
    ]),
    frame('', 'a.js', 7, 1, 1, [frame('', 'a.js', 7, 1, 2), frame('', 'a.js', -1, 1, 1)]),
    { name: '(external)', scriptName: '', children: [] },
  ]
}

/**
 * Frames made from the strings in a serializer's source. A change that singles out some name, path or key would
 * spell it there, so each string is used as all three.
 */
function framesFrom(text) {
  const literals = new Set(Array.from(text.matchAll(/(['"`])([^'"`\n]{1,60})\1/g), match => match[2]))
  let deep = frame(LONG, LONG)
  for (let depth = 0; depth < DEPTH; depth++) deep = frame('deep', '', 0, 0, 1, [deep])
  return [
    deep,
    ...Array.from(literals, literal =>
      frame(literal, literal, 7, 1, 6, [frame(literal, `${literal}/${literal}`, 7, 2, 6)]),
    ),
  ]
}

const mapper = {
  mappingInfo(place) {
    const { line = 0, column, file, name } = place
    if (line === 2 || line === 4) return { ...place, missingMapFile: true }
    if (line === 3 || line === 5) return { file: line === 3 ? 'd.ts' : 'd.js', line: 4, column: 1, name: 'h' }
    if (line === 6) return { line: 0, missingMapFile: false }
    return line === 7
      ? place
      : { file: `${file}.ts`, line: line + 10, column, name: `${name} ${Object.keys(place).sort()}` }
  },
}

/** Echoes what it is given, so that a change in that shows in the bytes. */
function labelsOf(args) {
  const { node, context: tick } = args
  if (tick?.asyncId === 0) return {}
  const given = [args, node, tick ?? {}].map(object => Object.keys(object).sort()).join()
  return { given, [`${node.name}`]: node.name, shared: `${node.lineNumber}`, ...tick, ...tick?.context }
}

const TICKS = [
  [
    3,
    [
      {
        context: { text: 'a', number: -5, big: 2n ** 63n + 1n, flag: true, nothing: null, shared: 1 },
        timestamp: 9n,
        cpuTime: 7,
        asyncId: 4,
      },
      { timestamp: 10n, cpuTime: 11, asyncId: 0 },
    ],
  ],
  [
    1,
    [
      { context: { text: '', shared: 2 }, timestamp: 11n },
      { context: { text: 'a', zero: 0 }, timestamp: 12n, cpuTime: 3 },
    ],
  ],
  [
    0,
    [
      { context: { flag: false }, timestamp: 13n, cpuTime: 5, asyncId: 0 },
      { timestamp: 13n, cpuTime: 1, asyncId: 0 },
    ],
  ],
  [2, []],
  [1],
  [0, []],
  [2, [{ timestamp: 14n, asyncId: 0 }]],
]

function wallTree(nodes, microseconds, cpu) {
  let count = 0
  const withTicks = (node, kind = node.name === 'deep' ? 5 : node.scriptId === 6 ? 4 : count++ % TICKS.length) => {
    const [hitCount, contexts] = TICKS[kind]
    return { ...node, hitCount, ...(contexts && { contexts }), children: node.children.map(child => withTicks(child)) }
  }
  const topDownRoot = withTicks(frame('(root)', '', 0, 0, 0, nodes))
  if (nodes.length > 0) {
    topDownRoot.children.splice(1, 0, withTicks(frame('(program)', '', 0, 0, 0, [frame('k')]), 0))
    topDownRoot.children.push(
      ...TICKS.map((_, kind) => withTicks(frame('(idle)', '', 0, 0, 0, kind === 5 ? [frame('m')] : []), kind)),
    )
  }
  return { topDownRoot, startTime: 1000, endTime: 1000 + microseconds, ...cpu }
}

function heapTree(nodes, countsFreed) {
  let count = 0
  const allocation = size =>
    countsFreed
      ? { inuseObjects: size % 2, allocObjects: 3, inuseSpaceBytes: (size % 2) * size, allocSpaceBytes: 3 * size }
      : { sizeBytes: size, count: size % 5 }
  const withAllocations = node => {
    const length = node.name === 'deep' ? 0 : node.scriptId === 6 ? 1 : ++count % 3
    return {
      ...node,
      allocations: Array.from({ length }, (_, index) => allocation(16 + count + index)),
      children: node.children.map(withAllocations),
    }
  }
  return withAllocations(frame('(root)', '', 0, 0, 0, nodes))
}

/** More nodes, functions, samples and strings than a 16-bit count holds, and a sample with hundreds of labels. */
function largeProbes() {
  const wide = Array.from({ length: MANY }, (_, index) =>
    frame(`f${index}`, `${index % 300}.js`, 1 + index, 1, index % 300),
  )
  const context = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`key${index}`, index]))
  const busy = {
    ...frame('busy'),
    hitCount: MANY,
    contexts: Array.from({ length: MANY }, (_, index) => ({ context: { index }, timestamp: 1n })),
  }
  const labelled = { ...frame('labelled'), hitCount: 2 ** 33, contexts: [{ context, timestamp: 1n }] }
  const children = [busy, labelled, ...wide.map(node => ({ ...node, hitCount: 1 }))]
  const allocating = wide.map((node, index) => ({ ...node, allocations: [{ sizeBytes: index, count: 2 ** 20 }] }))
  return [
    [
      'wall',
      [
        { topDownRoot: { ...frame('(root)'), hitCount: 0, children }, startTime: 0, endTime: 2 ** 40 },
        1000,
        undefined,
        true,
      ],
    ],
    ['heap', [{ ...frame('(root)'), allocations: [], children: allocating }, 5e17, 512]],
  ]
}

/** Pairs of a serializer's kind and its arguments. `text` is the serializer's source. */
function probes(text) {
  const collector = () => frame('(garbage collector)', '', 0, 0, 0, [frame('l')])
  const cpu = { hasCpuTime: true, nonJSThreadsCpuTime: 17 }
  const timeless = { topDownRoot: { ...frame('(root)'), hitCount: 0 } }
  /** The first interval is recomputed, and the next two reach its bounds. */
  const wall = [
    [
      wallTree([collector(), ...frames(), collector()], 81_003, cpu),
      1000,
      mapper,
      true,
      labelsOf,
      ['shared', 'unused'],
      'emit',
    ],
    [wallTree(frames(), 10 ** 9, cpu), 1000.5, mapper, true, undefined, ['text'], 'pack'],
    [wallTree(framesFrom(text), 5, { hasCpuTime: false, nonJSThreadsCpuTime: 17 }), 1000, undefined, true, labelsOf],
    [wallTree(frames(), 71_003), 1000, mapper],
    [wallTree(frames(), 71_003, { totalHitCount: 50 }), 1000, undefined, true],
    [
      wallTree([], 71_003, { ...timeless, hasCpuTime: true, nonJSThreadsCpuTime: 0 }),
      1000,
      undefined,
      true,
      labelsOf,
      [],
      'drop',
    ],
  ]
  const heap = [
    [heapTree(frames()), 5e17, 512, undefined, mapper, labelsOf, false, 'pack'],
    [heapTree(framesFrom(text)), 5e17, 512, undefined, mapper],
    [heapTree(frames()), 5e17, 512, 'skip', mapper, undefined, false, 'emit'],
  ]
  // A serializer without that mode reads these fields instead.
  const freed = /allocSpaceBytes/.test(text)
  heap.push([heapTree(frames(), freed), 5e17, 512, 'b.js', undefined, labelsOf, freed, 'drop'])
  return [...wall.map(args => ['wall', args]), ...heap.map(args => ['heap', args])]
}

module.exports = { largeProbes, probes }
