// Times one shape of input at one scale.
'use strict'

const { SHAPES } = require('../../__test__/helpers/shapes.js')

const [shape, scale] = process.argv.slice(2)
const [prepare] = SHAPES[shape]
const work = prepare(Number(scale))
const start = performance.now()
Promise.resolve(work()).then(digest => console.log(JSON.stringify({ digest, ms: performance.now() - start })))
