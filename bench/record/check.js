// A CPU-bound command with deep and varied stacks: the TypeScript compiler checks this project's command line.
'use strict'

const ts = require('typescript')

const options = { allowJs: true, checkJs: true, noEmit: true, strict: true, target: 'es2022', module: 'node16' }
const { options: parsed } = ts.convertCompilerOptionsFromJson(options, __dirname)
ts.getPreEmitDiagnostics(ts.createProgram([require.resolve('../../js/cli/commands/top.js')], parsed))
