// An Express service of the usual kind: routers, JSON in and out, templates, lodash, hashing and compression.
'use strict'

const crypto = require('node:crypto')
const { promisify } = require('node:util')
const zlib = require('node:zlib')
const ejs = require('ejs')
const express = require('express')
const _ = require('lodash')

const gzip = promisify(zlib.gzip)

const products = _.times(400, id => ({
  id,
  name: `product ${id} of range ${id % 17}`,
  category: `category-${id % 12}`,
  price: 5 + ((id * 7919) % 500),
  tags: _.times(1 + (id % 4), index => `tag${(id + index) % 30}`),
  stock: { north: id % 9, south: id % 5 },
}))
const orders = new Map()

const LIST = `<h1><%= title %></h1><% for (const [category, items] of Object.entries(groups)) { %>
  <h2><%= _.startCase(category) %></h2><ul><% items.forEach(item => { %>
  <li><a href="/pages/products/<%= item.id %>"><%= _.truncate(item.name, { length: 20 }) %></a> \
<%= item.price.toFixed(2) %></li><% }) %></ul><% } %>`
const DETAIL =
  '<h1><%= _.capitalize(product.name) %></h1>' +
  '<% _.forEach(related, other => { %><p><%= _.kebabCase(other.name) %></p><% }) %>'
const list = ejs.compile(LIST)

const api = express.Router()
api.get('/products', ({ query }, response) => {
  const matching = _.filter(products, product => product.price >= Number(query.filter.from))
  response.json(
    _.orderBy(matching, ['category', 'price'], ['asc', 'desc'])
      .slice(0, 60)
      .map(product => _.omit(product, 'stock')),
  )
})
api.get('/products/:id', ({ params }, response) =>
  response.json(_.merge({ seen: new Date() }, _.cloneDeep(products[params.id]))),
)
api.get('/report', async (request, response) => {
  const report = _(products)
    .groupBy('category')
    .mapValues(items => ({
      mean: _.meanBy(items, 'price'),
      tags: _(items).flatMap('tags').countBy().toPairs().sortBy(1).takeRight(5).fromPairs().value(),
    }))
    .value()
  response
    .type('json')
    .set('Content-Encoding', 'gzip')
    .send(await gzip(JSON.stringify(report)))
})
api.post('/orders', express.json(), ({ body }, response) => {
  const lines = _.uniqBy(body.lines, 'id').map(line => ({ ...line, product: _.cloneDeep(products[line.id]) }))
  const order = { id: crypto.randomUUID(), lines, total: _.sumBy(lines, line => line.count * line.product.price) }
  orders.set(order.id, order)
  if (orders.size > 2000) orders.delete(orders.keys().next().value)
  response
    .status(201)
    .cookie('order', order.id)
    .json({ ...order, signature: crypto.createHmac('sha256', 'key').update(JSON.stringify(order)).digest('hex') })
})

const pages = express.Router()
pages.get('/products', (request, response) =>
  response.send(list({ _, title: 'Products', groups: _.groupBy(_.sampleSize(products, 80), 'category') })),
)
pages.get('/products/:id', ({ params }, response) => {
  const product = products[params.id]
  response.send(
    ejs.render(DETAIL, {
      _,
      product,
      related: products.filter(other => _.intersection(other.tags, product.tags).length > 1),
    }),
  )
})

module.exports = express().use('/api', api).use('/pages', pages).use('/static', express.static(__dirname))
