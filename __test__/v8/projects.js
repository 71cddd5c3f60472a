// Small built projects, and profiles that name their scripts.
'use strict'

const { frame, fromStacks } = require('./fixtures.js')

/** The files of a project in `folder`. Its script has `function o`, which its map calls `name`, on line 8. */
function builtProject(folder, name, link = 'app.js.map') {
  const map = { version: 3, sources: [`../src/${name}.ts`], names: [name], mappings: 'SAOSA,CAAA' }
  return {
    [`${folder}/dist/app.js`]: `function o(){}\n//# sourceMappingURL=${link}`,
    [`${folder}/dist/app.js.map`]: JSON.stringify(map),
  }
}

/** A profile that is right in every detail for that script, as a forger who knows the script would make it. */
const profileOf = script => fromStacks([[frame('o', script, 0, 10)]])

module.exports = { builtProject, profileOf }
