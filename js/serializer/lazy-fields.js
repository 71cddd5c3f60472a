// Fields of an ordinary object that get their values when somebody first looks.
'use strict'

const INSPECT = Symbol.for('nodejs.util.inspect.custom')

class LazyFields {
  /** Of the fields that are still accessors. @type {Map<string, () => unknown>} */
  #getters = new Map()
  /** @type {Map<string, unknown>} */
  #values = new Map()
  #object
  #count

  /**
   * @param {object} object
   * @param {string[]} names
   * @param {(name: string) => void} need Must call `fill`, or throw.
   */
  constructor(object, names, need) {
    this.#object = object
    this.#count = names.length
    const values = this.#values
    for (const name of names) {
      const get = () => {
        if (!values.has(name)) need(name)
        return values.get(name)
      }
      /**
       * @this {object}
       * @param {unknown} value
       */
      const set = function (value) {
        get()
        // A frozen or sealed object keeps its accessors.
        if (Object.getOwnPropertyDescriptor(object, name)?.get !== get) Reflect.set(object, name, value, this)
        else if (!Object.isFrozen(object)) values.set(name, value)
        else throw new TypeError(`Cannot assign to read only property '${name}' of a frozen profile`)
      }
      Object.defineProperty(object, name, { get, set })
      this.#getters.set(name, get)
    }
    // Otherwise `console.log` would show the accessors.
    const show = () => {
      for (const get of [...this.#getters.values()]) get()
      return object
    }
    Object.defineProperty(object, INSPECT, { value: show, configurable: true })
  }

  /** Whether no field has been filled, deleted or defined anew. */
  get areUntouched() {
    return [...this.#getters.keys()].filter(name => this.#isOurs(name)).length === this.#count
  }

  /**
   * Makes plain fields of `names`.
   * @param {any} source
   * @param {string[]} names
   */
  fill(source, names) {
    for (const name of names) {
      this.#values.set(name, source[name])
      if (this.#isOurs(name)) Reflect.defineProperty(this.#object, name, { value: source[name], writable: true })
      this.#getters.delete(name)
    }
    if (this.#getters.size === 0) Reflect.deleteProperty(this.#object, INSPECT)
  }

  /** @param {string} name */
  #isOurs(name) {
    return Object.getOwnPropertyDescriptor(this.#object, name)?.get === this.#getters.get(name)
  }
}

module.exports = { LazyFields }
