'use strict'

const js = require('@eslint/js')
const globals = require('globals')

// Prettier decides the layout.
module.exports = [
  { ignores: ['target/', 'fuzz/target/', 'dist/', '.cache/', '**/vendor/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: ['error', 'smart'], 'no-var': 'error', 'prefer-const': 'error' },
  },
  {
    // The page's tests pass functions to the browser.
    files: ['js/flamegraph/viewer/**/*.mjs', '__test__/flamegraph/*.js'],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ['**/*.js', '**/*.cjs'],
    languageOptions: { sourceType: 'commonjs' },
    rules: { 'no-redeclare': ['error', { builtinGlobals: false }] },
  },
]
