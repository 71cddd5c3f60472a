'use strict'

/**
 * A value in the unit that suits its size, such as `1.25s`. The flame graph embeds this function's source, so
 * it uses nothing from outside itself.
 * @param {number | bigint} value
 * @param {string} unit
 * @returns {string}
 */
function formatValue(value, unit) {
  /** For each unit: its symbol, its size, and its singular name. @type {Array<Array<[string, number, string]>>} */
  const scales = [
    [
      ['ns', 1, 'nanosecond'],
      ['µs', 1e3, 'microsecond'],
      ['ms', 1e6, 'millisecond'],
      ['s', 1e9, 'second'],
      ['h', 3.6e12, 'hour'],
    ],
    [
      ['B', 1, 'byte'],
      ['KiB', 2 ** 10, 'kilobyte'],
      ['MiB', 2 ** 20, 'megabyte'],
      ['GiB', 2 ** 30, 'gigabyte'],
      ['TiB', 2 ** 40, 'terabyte'],
    ],
    [
      ['nJ', 1, 'nanojoule'],
      ['µJ', 1e3, 'microjoule'],
      ['mJ', 1e6, 'millijoule'],
      ['J', 1e9, 'joule'],
      ['kJ', 1e12, 'kilojoule'],
    ],
  ]
  const name = unit
    .toLowerCase()
    .replace(/[µμ]/, 'u')
    .replace(/^by$/, 'b')
    .replace(/iby$/, 'ib')
    .replace(/^([kmgt])b$/, '$1ib')
  const fraction = ['millicount', 'microcount', 'nanocount'].indexOf(name) + 1
  if (fraction > 0)
    return (Number(value) / 1000 ** fraction).toLocaleString('en-US', { maximumFractionDigits: 3 * fraction })
  for (const scale of scales) {
    const given = scale.find(([symbol, , long]) =>
      [symbol.toLowerCase().replace('µ', 'u'), long, `${long}s`].includes(name),
    )
    if (given === undefined || Number(value) === 0) continue
    const amount = Number(value) * given[1]
    const [symbol, size] = scale.filter(([, size]) => size <= Math.abs(amount)).pop() ?? scale[0]
    return `${Number((amount / size).toFixed(Math.abs(amount / size) < 100 ? 2 : 1))}${symbol}`
  }
  return String(value).replace(/\B(?=(\d{3})+$)/g, ',')
}

module.exports = { formatValue }
