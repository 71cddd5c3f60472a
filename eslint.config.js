'use strict'

const js = require('@eslint/js')
const stylistic = require('@stylistic/eslint-plugin')
const globals = require('globals')

module.exports = [
  { ignores: ['target/', 'fuzz/target/', 'dist/', '.cache/', '**/vendor/'] },
  js.configs.recommended,
  stylistic.configs.customize({ braceStyle: '1tbs', jsx: false, quoteProps: 'as-needed' }),
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: ['error', 'smart'],
      'no-var': 'error',
      'prefer-const': 'error',
      '@stylistic/arrow-parens': ['error', 'as-needed'],
      '@stylistic/generator-star-spacing': ['error', 'both'],
      '@stylistic/max-statements-per-line': 'off',
      '@stylistic/operator-linebreak': ['error', 'after', { overrides: { '?': 'before', ':': 'before' } }],
      '@stylistic/space-before-function-paren': ['error', 'always'],
      '@stylistic/yield-star-spacing': ['error', 'both'],
    },
  },
  { files: ['js/flamegraph/viewer/*.mjs'], languageOptions: { globals: { ...globals.browser, formatValue: 'readonly', printable: 'readonly' } } },
  { files: ['**/*.js'], languageOptions: { sourceType: 'commonjs' }, rules: { 'no-redeclare': ['error', { builtinGlobals: false }] } },
]
