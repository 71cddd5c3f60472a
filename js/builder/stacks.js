// Numbers each distinct pair of a parent stack and a frame. A `Map` would need a key object for each.
'use strict'

const { failure } = require('../errors.js')
const { MAX_LIST_LENGTH } = require('../generated/constants.js')

/** Of both arrays. It must be a power of two, so that a mask wraps a slot around. */
const FIRST_CAPACITY = 16

/**
 * Hashes a pair to the slot at which the search for it starts.
 * @param {Uint32Array} slots
 * @param {number} parent
 * @param {number} frame
 * @returns {number}
 */
function firstSlot(slots, parent, frame) {
  const mixed = Math.imul(Math.imul(parent, 0x9e3779b1) ^ frame, 0x85ebca6b)
  return (mixed ^ (mixed >>> 15)) & (slots.length - 1)
}

class Stacks {
  size = 0
  /** The parent and the frame of each stack. Stacks count from 1, and parent 0 is none. */
  pairs = new Uint32Array(FIRST_CAPACITY)
  /** An open-addressed table of stack numbers, at most half full. */
  slots = new Uint32Array(FIRST_CAPACITY)

  /**
   * The number of the stack that is `frame` called from `parent`. It is added if it is new.
   * @param {number} parent
   * @param {number} frame
   * @returns {number}
   */
  intern(parent, frame) {
    const { pairs, slots } = this
    let slot = firstSlot(slots, parent, frame)
    for (let known = slots[slot]; known !== 0; known = slots[slot]) {
      if (pairs[2 * known - 2] === parent && pairs[2 * known - 1] === frame) return known
      slot = (slot + 1) & (slots.length - 1)
    }
    if (2 * this.size === pairs.length) {
      this.grow()
      return this.intern(parent, frame)
    }
    pairs[2 * this.size] = parent
    pairs[2 * this.size + 1] = frame
    slots[slot] = ++this.size
    return this.size
  }

  /** Doubles both arrays, and finds each stack its new slot. */
  grow() {
    if (this.size >= MAX_LIST_LENGTH) {
      throw failure('ERR_PPROF_TOO_LARGE', `a builder holds at most ${MAX_LIST_LENGTH} stacks; encode it and reset()`)
    }
    const pairs = new Uint32Array(2 * this.pairs.length)
    const slots = new Uint32Array(pairs.length)
    pairs.set(this.pairs)
    for (let index = 0; index < this.size; index++) {
      let slot = firstSlot(slots, pairs[2 * index], pairs[2 * index + 1])
      while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1)
      slots[slot] = index + 1
    }
    this.pairs = pairs
    this.slots = slots
  }
}

module.exports = { Stacks }
