// Times one shape of input at one scale.
'use strict'

const { SHAPES } = require('../../__test__/helpers/shapes.js')

const work = SHAPES[process.argv[2]][0](Number(process.argv[3]))
const start = performance.now()
Promise.resolve(work()).then(digest => console.log(JSON.stringify({ digest, ms: performance.now() - start })))
