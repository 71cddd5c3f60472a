// Fields of an ordinary object that get their values when somebody first looks.
'use strict'

const INSPECT = Symbol.for('nodejs.util.inspect.custom')

class LazyFields {
  /** The getter of each field that has no value yet. @type {Map<string, () => unknown>} */
  #getters = new Map()
  /** @type {Map<string, unknown>} */
  #values = new Map()
  #object
  #fieldCount

  /**
   * @param {object} object
   * @param {string[]} names
   * @param {(name: string) => void} need Called when a field with no value is used. It must call `fill`, or throw.
   */
  constructor(object, names, need) {
    this.#object = object
    this.#fieldCount = names.length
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
        // That has made the field a plain one, unless the object is frozen or sealed.
        const isPlain = Object.getOwnPropertyDescriptor(object, name)?.get !== get
        if (isPlain) Reflect.set(object, name, value, this)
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
    const stillLazy = [...this.#getters.keys()].filter(name => this.#isOurs(name))
    return stillLazy.length === this.#fieldCount
  }

  /**
   * Makes plain fields of `names`.
   * @param {object} source Has their values.
   * @param {string[]} names
   */
  fill(source, names) {
    for (const name of names) {
      const value = Reflect.get(source, name)
      this.#values.set(name, value)
      if (this.#isOurs(name)) Reflect.defineProperty(this.#object, name, { value, writable: true })
      this.#getters.delete(name)
    }
    if (this.#getters.size === 0) Reflect.deleteProperty(this.#object, INSPECT)
  }

  /**
   * Whether a field is still the accessor that we defined.
   * @param {string} name
   */
  #isOurs(name) {
    return Object.getOwnPropertyDescriptor(this.#object, name)?.get === this.#getters.get(name)
  }
}

module.exports = { LazyFields }
