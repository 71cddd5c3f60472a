// Small V8 profiles, written as trees.
'use strict'

const START = 1_000_000

/** A call frame. Lines and columns count from 0, as V8's do. */
function frame(functionName, url, lineNumber = 0, columnNumber = 0, scriptId = '9') {
  return { functionName, scriptId, url, lineNumber, columnNumber }
}

const ROOT = frame('(root)', '', -1, -1, '0')

/** By first letter: `L` is the runtime's, `m` and `n` are two packages', and any other is the project's. */
function named(name) {
  const url = { L: 'node:fs', m: 'file:///app/node_modules/m/index.js', n: 'file:///app/node_modules/@s/n/lib/n.js' }
  return frame(name, url[name[0]] ?? 'file:///app/main.js')
}

/**
 * A profile from stacks, each listed from the caller down. A frame may be a name for `named`.
 * Each stack is one sample, `length` µs long.
 */
function fromStacks(stacks, length = 10) {
  const nodes = [{ id: 1, callFrame: ROOT, children: [] }]
  const known = new Map()
  const child = (parent, item) => {
    const callFrame = typeof item === 'string' ? named(item) : item
    const key = `${parent.id} ${JSON.stringify(callFrame)}`
    if (!known.has(key)) {
      known.set(key, { id: nodes.length + 1, callFrame, children: [] })
      parent.children.push(nodes.push(known.get(key)))
    }
    return known.get(key)
  }
  const samples = stacks.map(stack => stack.reduce(child, nodes[0]).id)
  const timeDeltas = samples.map((_, index) => (index === 0 ? 0 : length))
  return { nodes, startTime: START, endTime: START + length * samples.length, samples, timeDeltas }
}

/** One call chain, such as `'a m b'`, with 10 µs in each frame. */
function chain(names) {
  const frames = names.split(' ')
  return fromStacks(frames.map((_, index) => frames.slice(0, index + 1)))
}

/** A chain `depth` long with one sample at its end, or one at every level. */
function deepChain(depth, nameAt, { everyLevel = false } = {}) {
  const profile = fromStacks([Array.from({ length: depth }, (_, level) => nameAt(level))])
  if (!everyLevel) return profile
  const samples = profile.nodes.slice(1).map(node => node.id)
  return { ...profile, samples, timeDeltas: samples.map(() => 10), endTime: START + 10 * depth + 10 }
}

/** Stacks of recurring functions, with sparse ids, shuffled nodes, and deltas that may be negative. */
function randomProfile(random, { minDelta = -20 } = {}) {
  const names = ['a', 'b', 'c', 'd', 'e', 'm1', 'm2', 'n1', 'n2', 'L1', 'L2']
  let stack = []
  const stacks = Array.from({ length: 1 + random.below(25) }, () => {
    return (stack = [...stack.slice(0, random.below(stack.length + 1)), ...random.list(3, () => random.pick(names))])
  })
  const {
    nodes: [root, ...rest],
    samples,
  } = fromStacks(stacks)
  const sparse = id => (id * 7) % 1009
  const shuffled = rest
    .map(node => [random.next(), node])
    .sort((a, b) => a[0] - b[0])
    .map(([, node]) => node)
  const timeDeltas = samples.map(() => minDelta + random.below(200))
  return {
    nodes: [root, ...shuffled].map(node => ({ ...node, id: sparse(node.id), children: node.children.map(sparse) })),
    startTime: START,
    endTime: START + timeDeltas.reduce((sum, delta) => sum + Math.abs(delta), 1 + random.below(100)),
    samples: samples.map(sparse),
    timeDeltas,
  }
}

const records = (accounts, name) => accounts.records.filter(record => record.name === name)

function record(accounts, name) {
  const found = records(accounts, name)
  if (found.length !== 1) throw new Error(`${found.length} records are called ${name}`)
  return found[0]
}

/** The link between two functions, by name. */
function link(accounts, caller, callee) {
  const [from, to] = [caller, callee].map(name => records(accounts, name).map(({ id }) => id))
  return accounts.links.find(link => from.includes(link.caller) && to.includes(link.callee))
}

/** A pprof profile's samples as `[stack from the caller down, ...values]`. */
function stacksOf({ sample, location, function: functions, stringTable }) {
  const name = id => stringTable.strings[functions[location[id - 1].line[0].functionId - 1].name]
  return sample.map(({ locationId, value }) => [locationId.map(name).reverse().join(';'), ...value.map(Number)])
}

module.exports = { ROOT, START, chain, deepChain, frame, fromStacks, link, randomProfile, record, records, stacksOf }
