'use strict'

/** A seeded source of random choices. */
class Random {
  constructor(seed) {
    this.state = seed >>> 0
  }

  /** From 0 up to 1: a Weyl sequence through a 32-bit mixer. */
  next() {
    let bits = (this.state = (this.state + 0x9e3779b9) >>> 0)
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b)
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35)
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32
  }

  below(limit) {
    return Math.floor(this.next() * limit)
  }

  chance(probability) {
    return this.next() < probability
  }

  pick(items) {
    return items[this.below(items.length)]
  }

  /** Up to `max` items. */
  list(max, make) {
    return Array.from({ length: this.below(max + 1) }, (_, index) => make(index))
  }
}

/** Runs `check` on `count` seeds, and names the one that fails. */
function forSeeds(count, check) {
  for (let seed = 1; seed <= count; seed++) {
    try {
      check(new Random(seed), seed)
    } catch (error) {
      throw new Error(`failed with seed ${seed}: ${error.message}`, { cause: error })
    }
  }
}

module.exports = { Random, forSeeds }
