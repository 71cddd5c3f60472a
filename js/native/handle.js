// Ownership of a value that lives in Rust.
'use strict'

const { failure } = require('../errors.js')
const { binding } = require('./binding.js')

/**
 * The key of the method that `using` calls. Node.js 16 lacks it, and later versions made it this way.
 * @type {typeof Symbol.dispose}
 */
const dispose = Symbol.dispose ?? Symbol.for('nodejs.dispose')

/**
 * Frees the values of handles that were never closed.
 * @type {FinalizationRegistry<number> | undefined}
 */
let forgotten

/**
 * The objects whose profile lives in Rust, which are readers and builders. Each has a function that gives its source.
 * @type {WeakMap<object, () => import('./types.js').Source>}
 */
const residents = new WeakMap()

/** Owns a value in Rust. It frees the value on `close()`, or else some time after it is collected. */
class Handle {
  /** @type {number | undefined} */
  #id
  #owner

  /**
   * @param {number} id What the binary returned.
   * @param {string} owner The class that errors name.
   */
  constructor(id, owner) {
    this.#id = id
    this.#owner = owner
    forgotten ??= new FinalizationRegistry(id => binding.release(id))
    forgotten.register(this, id, this)
  }

  /**
   * The number to pass to the binary. Read it before `native()`, since it throws once closed.
   * @returns {number}
   */
  get id() {
    if (this.#id === undefined) throw failure('ERR_PPROF_CLOSED', `this ${this.#owner} is closed`)
    return this.#id
  }

  /** Closing twice is harmless, and tasks that have started still finish. */
  close() {
    if (this.#id === undefined) return
    forgotten?.unregister(this)
    binding.release(this.#id)
    this.#id = undefined
  }
}

module.exports = { Handle, dispose, residents }
