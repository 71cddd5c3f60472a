// Lists everything that a program can depend on, one item a line.
// After adding to it on purpose: node __test__/promises/surface.js > __test__/promises/surface.txt
'use strict'

const { execFileSync } = require('node:child_process')
const path = require('node:path')
const ts = require('typescript')
const manifest = require('../../package.json')

const root = path.join(__dirname, '..', '..')
const ENTRIES = Object.entries(manifest.exports).filter(([name]) => name !== './package.json')

/** Each declared export, and the members of its classes, options and results. */
function declared() {
  const files = ENTRIES.map(([, targets]) => path.join(root, targets.types ?? targets.default.types))
  const program = ts.createProgram(files, {
    strict: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.Node16,
    types: [],
  })
  const checker = program.getTypeChecker()
  const isOurs = symbol => symbol.declarations?.some(node => !program.isSourceFileDefaultLibrary(node.getSourceFile()))
  const members = type =>
    type.isUnion()
      ? type.types.filter(part => part.isStringLiteral()).map(part => `'${part.value}'`)
      : checker
          .getPropertiesOfType(type)
          .filter(isOurs)
          .map(member => member.name.replace(/^__@(\w+)@\d+$/, '[Symbol.$1]'))
  return ENTRIES.flatMap(([entry], index) => {
    return checker
      .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(files[index])))
      .flatMap(exported => {
        const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported
        const statics =
          symbol.flags & ts.SymbolFlags.Class ? members(checker.getTypeOfSymbol(symbol)).map(name => `.${name}`) : []
        const instance =
          symbol.flags & ts.SymbolFlags.Type
            ? members(checker.getDeclaredTypeOfSymbol(symbol)).map(name => `#${name}`)
            : []
        const kind = symbol.flags & ts.SymbolFlags.Value ? 'value' : 'type'
        return ['', ...statics, ...instance].map(member => `${kind} ${entry} ${exported.name}${member}`)
      })
  })
}

/** Each command and flag that `--help` shows. */
function commands() {
  const [[name, file]] = Object.entries(manifest.bin)
  const help = (...args) =>
    execFileSync(process.execPath, [path.join(root, file), ...args, '--help'], { encoding: 'utf8' })
  const listed = help().match(/(?<=^ {2})[a-z]+(?= {2,}[A-Z])/gm)
  return listed.flatMap(command => {
    const flags = help(command)
      .match(/^ +(-\w, )?--[\w-]+/gm)
      .flatMap(line => line.trim().split(', '))
    return ['', ...flags].map(flag => `command ${name} ${command} ${flag}`.trim())
  })
}

const surface = () => [...new Set([...declared(), ...commands()])].sort()

if (require.main === module) console.log(surface().join('\n'))

module.exports = { ENTRIES, surface }
