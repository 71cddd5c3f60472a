// Notices input that the self-check did not cover. The original serializer might treat it in any way.
'use strict'

const { describe } = require('../errors.js')

/** @import { TreeNode } from './types.js' */

/** Its message completes "stepped aside because". */
class Doubt extends Error {}

/** @param {object} object @param {ReadonlySet<string>} known @param {string} what */
function expectFields (object, known, what) {
  for (const key in object) if (!known.has(key)) throw new Doubt(`${what} has the unknown field ${describe(key)}`)
}

/** @param {unknown} value @param {string} what @returns {number} */
function expectNumber (value, what) {
  if (typeof value !== 'number') throw new Doubt(`${what} is ${describe(value)}, not a number`)
  return value
}

/** @param {unknown} value @param {'string' | 'boolean' | 'function' | 'object'} type @param {string} what */
function expectOptional (value, type, what) {
  if (value !== undefined && typeof value !== type) throw new Doubt(`${what} is ${describe(value)}`)
}

/** @param {unknown[]} args @param {number} known */
function expectArguments (args, known) {
  if (args.length > known) throw new Doubt(`the serializer was given ${args.length} arguments, and we know ${known}`)
}

/** A view of native memory has a class of its own, and is freed before a later walk could read it. @param {TreeNode} root */
function expectPlainTree (root) {
  const isPlain = (/** @type {object} */ node) => Object.getPrototypeOf(node) === Object.prototype
  // The root may be a copy, made to hold one more child.
  if (!isPlain(root) || !root.children.every(isPlain)) throw new Doubt('the tree is a view of native memory')
}

module.exports = { Doubt, expectArguments, expectFields, expectNumber, expectOptional, expectPlainTree }
