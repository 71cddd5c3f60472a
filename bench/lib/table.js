// Prints rows of results as a Markdown table.
'use strict'

const figure = value => (value >= 100 ? value.toFixed(0) : value.toPrecision(value >= 1 ? 3 : 2))

function table(rows) {
  const names = [...new Set(rows.flatMap(row => Object.keys(row.results)))]
  const lines = rows.map(({ input, operation, metric, unit, results, ratio, target }) => [
    input,
    `${operation}, ${metric}`,
    ...names.map(name => {
      const result = results[name]
      return result ? `${figure(result.median)} ${unit} (${figure(result.min)}–${figure(result.max)})` : ''
    }),
    ratio === undefined ? '' : `${figure(ratio)}×`,
    target === undefined ? '' : `${figure(target).replace(/\.0+$/, '')}×${ratio < target ? ', missed' : ''}`,
  ])
  const header = ['Input', 'Operation', ...names, 'Times better', 'Target']
  return [header, header.map(() => '---'), ...lines].map(cells => `| ${cells.join(' | ')} |`).join('\n')
}

module.exports = { figure, table }
