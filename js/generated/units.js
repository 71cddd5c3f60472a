// Generated from the declarations in Rust by `npm run generate`. Do not edit.
'use strict'

/**
 * @typedef {object} Unit
 * @property {'time' | 'size' | 'energy'} kind
 * @property {number} size In the smallest unit of its kind.
 * @property {string} symbol What values are shown with. It is empty if they are never shown in this unit.
 * @property {string[]} spellings In the singular. Case matters only in those that have a capital.
 */

/** Those of one kind are in rising order. @type {Unit[]} */
const UNITS = [
  { kind: 'time', size: 1, symbol: 'ns', spellings: ['ns', 'nanosecond'] },
  { kind: 'time', size: 1000, symbol: 'µs', spellings: ['us', 'microsecond'] },
  { kind: 'time', size: 1000000, symbol: 'ms', spellings: ['ms', 'millisecond'] },
  { kind: 'time', size: 1000000000, symbol: 's', spellings: ['s', 'sec', 'second'] },
  { kind: 'time', size: 60000000000, symbol: '', spellings: ['min', 'minute'] },
  { kind: 'time', size: 3600000000000, symbol: 'h', spellings: ['h', 'hr', 'hour'] },
  { kind: 'time', size: 86400000000000, symbol: '', spellings: ['d', 'day'] },
  { kind: 'time', size: 604800000000000, symbol: '', spellings: ['wk', 'week'] },
  { kind: 'time', size: 31536000000000000, symbol: '', spellings: ['yr', 'year'] },
  { kind: 'size', size: 1, symbol: 'B', spellings: ['b', 'by', 'byte'] },
  { kind: 'size', size: 1024, symbol: 'KiB', spellings: ['kb', 'kib', 'kiby', 'kbyte', 'kilobyte'] },
  { kind: 'size', size: 1048576, symbol: 'MiB', spellings: ['mb', 'mib', 'miby', 'mbyte', 'megabyte'] },
  { kind: 'size', size: 1073741824, symbol: 'GiB', spellings: ['gb', 'gib', 'giby', 'gbyte', 'gigabyte'] },
  { kind: 'size', size: 1099511627776, symbol: 'TiB', spellings: ['tb', 'tib', 'tiby', 'tbyte', 'terabyte'] },
  { kind: 'size', size: 1125899906842624, symbol: '', spellings: ['pb', 'pbyte', 'petabyte'] },
  { kind: 'energy', size: 1, symbol: 'nJ', spellings: ['nJ', 'nanojoule'] },
  { kind: 'energy', size: 1000, symbol: 'µJ', spellings: ['uJ', 'microjoule'] },
  { kind: 'energy', size: 1000000, symbol: 'mJ', spellings: ['mJ', 'millijoule'] },
  { kind: 'energy', size: 1000000000, symbol: 'J', spellings: ['J', 'joule'] },
  { kind: 'energy', size: 1000000000000, symbol: 'kJ', spellings: ['kJ', 'kilojoule'] },
]

/** The units of counts that have fractions, and how many decimal places each stands for. */
const FRACTIONS = new Map([
  ['nanocount', 9],
  ['microcount', 6],
  ['millicount', 3],
])

module.exports = { FRACTIONS, UNITS }
