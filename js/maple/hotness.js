// The questions that Maple's compiler asks of a profile. They are lookups among strings that JavaScript
// already holds, so they do not cross into the binary.
'use strict'

const { checkInteger, checkOptions, checkString } = require('../arguments.js')
const { failure } = require('../errors.js')
const { keyOf } = require('../text-keys.js')

/** @import { HotnessOptions, MapleBlock, MapleSection } from './types.js' */

/** The option `rate` is in millionths. */
const MILLION = 1_000_000
const DEFAULT_RATE = MILLION / 2

/**
 * What a section of this name lists: the items of its blocks, or else its lines.
 * @template {MapleSection['name']} Name
 * @typedef {Extract<MapleSection, { name: Name }> extends { blocks: Array<MapleBlock<infer Item>> }
 *   ? Item
 *   : string} ItemOf
 */

/**
 * The items of all the sections that have this name.
 * @template {MapleSection['name']} Name
 * @param {readonly MapleSection[]} sections
 * @param {Name} name
 * @returns {Array<ItemOf<Name>>}
 */
function itemsOf(sections, name) {
  const named = sections.filter(section => section.name === name)
  return /** @type {Array<ItemOf<Name>>} */ (named.flatMap(itemsOfSection))
}

/**
 * @param {MapleSection} section
 * @returns {unknown[]}
 */
function itemsOfSection(section) {
  if ('lines' in section) return section.lines
  return 'blocks' in section ? section.blocks.flatMap(block => /** @type {unknown[]} */ (block.items)) : []
}

/** A set of lists of strings. Joining each into one key would copy a long name for every item that has it. */
class NameSet {
  /** A number for each distinct string. @type {Map<unknown, number>} */
  #ids = new Map()
  /** Each list, as its strings' numbers. @type {Set<string>} */
  #keys = new Set()

  /** @param {string[]} parts */
  add(parts) {
    for (const part of parts) {
      const key = keyOf(this, part)
      if (!this.#ids.has(key)) this.#ids.set(key, this.#ids.size)
    }
    this.#keys.add(this.#key(parts))
  }

  /** @param {string[]} parts */
  has(parts) {
    return this.#keys.has(this.#key(parts))
  }

  /** @param {string[]} parts */
  #key(parts) {
    return parts.map(part => this.#ids.get(keyOf(this, part))).join()
  }
}

/**
 * The fewest calls that make a function hot.
 * @param {Array<{ callTimes: number }>} functions
 * @param {HotnessOptions | undefined} options
 * @returns {number}
 */
function findThreshold(functions, options) {
  const { threshold, rate } = checkOptions(options, ['threshold', 'rate'])
  if (threshold !== undefined) {
    if (rate !== undefined) throw failure('ERR_PPROF_INVALID_ARGUMENT', 'give threshold or rate, not both')
    return checkInteger(threshold, 'threshold', 0)
  }
  const millionths = checkInteger(rate ?? DEFAULT_RATE, 'rate', 0, MILLION)
  const rank = Math.floor((functions.length * millionths) / MILLION)
  const ascending = Uint32Array.from(functions, item => item.callTimes).sort()
  return ascending[Math.max(0, functions.length - 1 - rank)] ?? 0
}

class Hotness {
  #classes
  #fields
  #methods
  #reflectionStrings
  #literals
  #signatures = new NameSet()
  #functions = new NameSet()

  /**
   * @param {readonly MapleSection[]} sections
   * @param {HotnessOptions} [options]
   */
  constructor(sections, options) {
    const functions = itemsOf(sections, 'function')
    this.threshold = findThreshold(functions, options)
    for (const item of functions) {
      if (item.callTimes >= this.threshold) this.#functions.add([item.class, item.method, item.signature])
    }
    for (const item of itemsOf(sections, 'methodSig')) this.#signatures.add([item.method, item.signature])
    this.#classes = new Set(itemsOf(sections, 'classMeta'))
    this.#fields = new Set(itemsOf(sections, 'fieldMeta'))
    this.#methods = new Set(itemsOf(sections, 'methodMeta'))
    this.#reflectionStrings = new Set(itemsOf(sections, 'reflectionStr').map(item => item.string))
    this.#literals = new Set(itemsOf(sections, 'literal'))
    Object.freeze(this)
  }

  /** @param {string} className */
  isClassHot(className) {
    return isListed(this.#classes, className)
  }

  /** @param {string} className */
  areFieldsHot(className) {
    return isListed(this.#fields, className)
  }

  /** @param {string} className */
  areMethodsHot(className) {
    return isListed(this.#methods, className)
  }

  /** @param {string} text */
  isReflectionStringHot(text) {
    return this.#reflectionStrings.has(checkString(text, 'text'))
  }

  /** @param {string} symbol */
  isLiteralHot(symbol) {
    return this.#literals.has(checkString(symbol, 'symbol'))
  }

  /**
   * @param {string} method
   * @param {string} signature
   */
  isSignatureHot(method, signature) {
    return this.#signatures.has([checkString(method, 'method'), checkString(signature, 'signature')])
  }

  /**
   * @param {string} className
   * @param {string} method
   * @param {string} signature
   */
  isFunctionHot(className, method, signature) {
    return this.#functions.has([
      checkString(className, 'className'),
      checkString(method, 'method'),
      checkString(signature, 'signature'),
    ])
  }
}

/**
 * Whether a class is in a list. An empty list stands for all classes.
 * @param {Set<string>} classes
 * @param {string} className
 */
function isListed(classes, className) {
  return classes.has(checkString(className, 'className')) || classes.size === 0
}

module.exports = { Hotness }
