// Copies the inspector's object as integers and distinct call frames, which costs less than writing it as JSON.
// `src/formats/v8/read/tape.rs` describes the layout.
//
// Only the shapes that V8 makes are taken. For any other the caller writes JSON, whose reader can say what is
// wrong and where. So the members that Rust ignores are checked too.
'use strict'

const { getPrototypeOf } = Object
const { isArray } = Array

// The most bytes that each part can take as JSON. An input that might pass `maxBytes` is left to be measured.
const INTEGER_BYTES = 12
const NODE_BYTES = 256
const CHARACTER_BYTES = 6

/** V8 records 128 frames by default. A deeper tree, or a cycle, is left to code that does not recurse. */
const MAX_DEPTH = 512

/** The size of the table in which repeats of a frame are found. */
const RECENT_FRAMES = 1 << 14

/** Thrown to give up on the tape. */
const UNUSUAL = Symbol('unusual')

/**
 * A part of the caller's object. It may be anything until the method that takes it has checked it.
 * @typedef {any} Unchecked
 */

// The checks are inline, because this mostly runs cold. `(x | 0) !== x` refuses all but 32-bit integers.
class TapeWriter {
  /**
   * @param {object} plain The `Object.prototype` of the profile's realm.
   * @param {number} maxBytes
   */
  constructor(plain, maxBytes) {
    this.plain = plain
    this.bytesLeft = (Math.min(maxBytes, 2 ** 30) - NODE_BYTES) | 0
    /** @type {Array<import('inspector').Runtime.CallFrame>} */
    this.frames = []
    /** Positions in `frames`, by a hash of line and column: hashing the strings would cost more than a repeat. */
    this.recent = new Int32Array(RECENT_FRAMES)
    this.words = new Int32Array(1 << 12)
    this.at = 0
  }

  /** @param {number} count */
  grow(count) {
    const larger = new Int32Array(2 * this.at + count)
    larger.set(this.words)
    this.words = larger
  }

  /**
   * @param {Unchecked} frame
   * @returns {number} Its position in `frames`.
   */
  frame(frame) {
    const { functionName, scriptId, url, lineNumber, columnNumber } = frame
    const slot = (lineNumber * 61 + columnNumber * 7 + functionName.length + url.length * 251) & (RECENT_FRAMES - 1)
    // `Object.keys` would make garbage, and a collection now would copy the whole new profile.
    let members = 0
    for (const _ in frame) members++ // eslint-disable-line no-unused-vars
    if (members !== 5 || getPrototypeOf(frame) !== this.plain) throw UNUSUAL
    if ((this.bytesLeft -= NODE_BYTES + CHARACTER_BYTES * (functionName.length + scriptId.length + url.length)) < 0)
      throw UNUSUAL
    const position = this.recent[slot]
    const known = this.frames[position]
    if (
      known !== undefined &&
      known.lineNumber === lineNumber &&
      known.columnNumber === columnNumber &&
      known.scriptId === scriptId &&
      known.functionName === functionName &&
      known.url === url
    )
      return position
    if (
      typeof functionName !== 'string' ||
      typeof scriptId !== 'string' ||
      typeof url !== 'string' ||
      (lineNumber | 0) !== lineNumber ||
      (columnNumber | 0) !== columnNumber
    )
      throw UNUSUAL
    return (this.recent[slot] = this.frames.push({ functionName, scriptId, url, lineNumber, columnNumber }) - 1)
  }

  /**
   * Writes a list's length and items.
   * @param {Unchecked} list
   */
  integers(list) {
    const count = list.length
    if (!isArray(list) || 'toJSON' in list || (this.bytesLeft -= INTEGER_BYTES * count) < 0) throw UNUSUAL
    if (this.at + count >= this.words.length) this.grow(count + 1)
    const words = this.words
    let at = this.at
    words[at++] = count
    for (let index = 0; index < count; index++) {
      const value = list[index]
      if ((value | 0) !== value) throw UNUSUAL
      words[at++] = value
    }
    this.at = at
  }

  /**
   * Checks a list of objects that hold only integers.
   * @param {Unchecked} list
   */
  checkRecords(list) {
    if (!isArray(list) || 'toJSON' in list) throw UNUSUAL
    for (let index = 0; index < list.length; index++) {
      const record = list[index]
      if (getPrototypeOf(record) !== this.plain) throw UNUSUAL
      let bytes = 3
      for (const key in record) {
        const value = record[key]
        if ((value | 0) !== value) throw UNUSUAL
        bytes += CHARACTER_BYTES * key.length + 3 + INTEGER_BYTES
      }
      if ((this.bytesLeft -= bytes) < 0) throw UNUSUAL
    }
  }

  /** @param {Unchecked} node */
  cpuNode(node) {
    let id, frame, children, ticks
    let hits = 0
    for (const key in node) {
      if (key === 'id') id = node.id
      else if (key === 'callFrame') frame = this.frame(node.callFrame)
      else if (key === 'hitCount') hits = node.hitCount
      else if (key === 'children') children = node.children
      else if (key === 'positionTicks') ticks = node.positionTicks
      else if (key === 'deoptReason' && typeof node.deoptReason === 'string')
        this.bytesLeft -= CHARACTER_BYTES * node.deoptReason.length
      else if (node[key] !== undefined) throw UNUSUAL
    }
    if (frame === undefined || (id | 0) !== id || (hits | 0) !== hits || getPrototypeOf(node) !== this.plain)
      throw UNUSUAL
    if (children !== undefined) this.integers(children)
    if (ticks !== undefined) this.checkRecords(ticks)
    const count = ticks === undefined ? 0 : ticks.length
    if (this.at + 2 * count + 5 > this.words.length) this.grow(2 * count + 5)
    const words = this.words
    let at = this.at
    if (children === undefined) words[at++] = 0
    words[at++] = 2 * count
    for (let index = 0; index < count; index++) {
      words[at++] = ticks[index].line
      words[at++] = ticks[index].ticks
    }
    words[at++] = id
    words[at++] = frame
    words[at++] = hits
    this.at = at
  }

  /**
   * @param {Unchecked} node
   * @param {number} depth
   */
  heapNode(node, depth) {
    let frame, size, children
    for (const key in node) {
      if (key === 'callFrame') frame = this.frame(node.callFrame)
      else if (key === 'selfSize') size = node.selfSize
      else if (key === 'id' && (node.id | 0) === node.id) continue
      // Frames are numbered in the order of the JSON.
      else if (key === 'children' && frame !== undefined) children = node.children
      else throw UNUSUAL
    }
    if (frame === undefined || (size & 0x7fffffff) !== size || getPrototypeOf(node) !== this.plain) throw UNUSUAL
    if (!isArray(children) || 'toJSON' in children || depth > MAX_DEPTH) throw UNUSUAL
    if (this.at + 3 > this.words.length) this.grow(3)
    const { words, at } = this
    words[at] = depth
    words[at + 1] = frame
    words[at + 2] = size
    this.at = at + 3
    for (let index = 0; index < children.length; index++) this.heapNode(children[index], depth + 1)
  }

  /**
   * @param {Unchecked} profile
   * @returns {object} The members that go as JSON.
   */
  profile(profile) {
    if (getPrototypeOf(profile) !== this.plain) throw UNUSUAL
    switch (Object.keys(profile).sort().join()) {
      case 'endTime,nodes,samples,startTime,timeDeltas': {
        const { nodes, startTime, endTime } = profile
        if (!isArray(nodes) || 'toJSON' in nodes || !Number.isSafeInteger(startTime) || !Number.isSafeInteger(endTime))
          throw UNUSUAL
        this.integers(profile.samples)
        this.integers(profile.timeDeltas)
        for (let index = 0; index < nodes.length; index++) this.cpuNode(nodes[index])
        return { startTime, endTime }
      }
      case 'head,samples':
        this.checkRecords(profile.samples)
      // falls through
      case 'head':
        this.heapNode(profile.head, 0)
        return {}
      default:
        throw UNUSUAL
    }
  }
}

/**
 * @param {Unchecked} source
 * @param {number} maxBytes
 * @returns {import('./types.js').Source | undefined} Nothing if it must go as JSON.
 */
function toTape(source, maxBytes) {
  try {
    const plain = getPrototypeOf(source)
    if (getPrototypeOf(plain) !== null || Object.keys(plain).length > 0 || 'toJSON' in source) return undefined
    const writer = new TapeWriter(plain, maxBytes)
    const members = writer.profile(Object.keys(source).join() === 'profile' ? source.profile : source)
    if (writer.bytesLeft < 0) return undefined
    return {
      kind: 'inspected',
      bytes: Buffer.from(JSON.stringify({ ...members, frames: writer.frames })),
      words: writer.words.subarray(0, writer.at),
    }
  } catch {
    // An odd member can throw anything. If it is an error, writing JSON meets it again.
    return undefined
  }
}

module.exports = { toTape }
