// Makes text from a profile safe to show, where a name could otherwise steer the terminal or disguise itself.
'use strict'

/**
 * Escapes control characters, line separators, and the marks that reorder text. The flame graph embeds this
 * function's source, so it uses nothing from outside itself.
 * @param {string} text
 * @returns {string}
 */
function printable(text) {
  return text.replace(/[\p{Cc}\u061c\u200e\u200f\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, character => {
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`
  })
}

module.exports = { printable }
