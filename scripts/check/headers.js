// Compares a released binary with its manifest, and with what the docs promise of it.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { llvmTool } = require('../release/cross-toolchain.js')
const { GLIBC_FLOOR, MACOS_FLOOR } = require('../release/targets.js')
const { cache, root, run } = require('../release/tools.js')

const MAX_BYTES = 5_000_000
const ENTRY = 'napi_register_module_v1'

const all = (text, pattern) => [...text.matchAll(pattern)].map(match => match[1])
const later = (a, b) => a.localeCompare(b, 'en', { numeric: true }) > 0

function assertOnly(names, allowed, problem) {
  const others = names.filter(name => !allowed.test(name))
  assert.ok(others.length === 0, `${problem} ${others.slice(0, 5).join(', ')}`)
}

/** For each system: the file's format, and its own checks, which return the names that the binary exports. */
const SYSTEMS = {
  linux: {
    format: 'elf64',
    inspect({ read, symbols, manifest }) {
      const needed = all(read('--needed-libs'), /^ {2}(\S+\.so\S*)$/gm)
      assert.deepEqual(
        manifest.libc,
        [needed.includes('libc.so.6') ? 'glibc' : 'musl'],
        'the manifest names another libc',
      )
      assertOnly(needed, /^(libc|libm|libdl|libpthread|ld-linux[\w-]*)\.so/, 'it needs')
      const tooNew = all(read('--version-info'), /GLIBC_([\d.]+)/g).filter(version => later(version, GLIBC_FLOOR))
      assert.ok(tooNew.length === 0, `it needs glibc ${tooNew[0]}`)
      assert.ok(!/\.symtab|\.debug_info/.test(read('--sections')), 'it is not stripped')
      // Unloading it when a worker ends would crash the process at exit. musl never unloads a library.
      if (manifest.libc[0] === 'glibc') assert.ok(read('--dynamic-table').includes('NODELETE'), 'it can be unloaded')
      // Linux has one namespace for all libraries, so any other export could clash with another addon's.
      const exported = symbols('--dynamic')
      assertOnly(exported, /^napi_|^node_api_/, 'it exports')
      return exported
    },
  },
  darwin: {
    format: 'Mach-O',
    inspect({ read, symbols, manifest, bytes }) {
      const [minimum] = all(read('--macho-version-min'), /Version: ([\d.]+)/g)
      assert.ok(!later(minimum, MACOS_FLOOR), `it needs macOS ${minimum}`)
      assertOnly(
        all(read('--needed-libs'), /^ {2}(\S+)$/gm),
        /^\/usr\/lib\/|^@rpath\/pprof-format-native\.node$/,
        'it needs',
      )
      if (manifest.cpu[0] === 'arm64') assert.ok(bytes.includes('fade0cc0', 0, 'hex'), 'it is not signed')
      assert.ok(symbols().length < 10, 'it is not stripped')
      return symbols('--extern-only').map(name => name.replace(/^_/, ''))
    },
  },
  win32: {
    format: 'COFF',
    inspect({ read }) {
      const system = /^(api-ms-win-[\w-]+|advapi32|bcrypt|bcryptprimitives|kernel32|ntdll|userenv|ws2_32)\.dll$/i
      assertOnly(all(read('--coff-imports'), /Name: (\S+)/g), system, 'it needs')
      assert.ok(/SymbolCount: 0$/m.test(read('--file-headers')), 'it is not stripped')
      return all(read('--coff-exports'), /Name: (\S+)/g)
    },
  },
}

function checkHeaders({ folder, binary }) {
  const manifest = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'))
  assert.equal(manifest.main, path.basename(binary), 'the manifest names another file')
  const bytes = fs.readFileSync(binary)
  const tool = (name, flags) => run(llvmTool(name), [...flags, binary], { stdio: 'pipe' })
  const read = flag => tool('llvm-readobj', [flag])
  const symbols = (...flags) => all(tool('llvm-nm', ['--defined-only', ...flags]), /(\S+)$/gm)

  const { format, inspect } = SYSTEMS[manifest.os[0]]
  const header = read('--file-headers')
  assert.ok(header.includes(`Format: ${format}`), 'the manifest names another system')
  assert.deepEqual(
    manifest.cpu,
    [{ x86_64: 'x64', aarch64: 'arm64' }[all(header, /^Arch: (\w+)/gm)[0]]],
    'the manifest names another CPU',
  )

  assert.ok(inspect({ read, symbols, manifest, bytes }).includes(ENTRY), `it does not export ${ENTRY}`)

  const text = bytes.toString('latin1')
  const leaked =
    [root, cache].find(folder => text.includes(`${folder}/`)) ??
    /(\/(home|root|Users)\/|[A-Z]:\\(Users|a)\\)[\w.-]+/.exec(text)?.[0]
  assert.ok(!leaked, `it holds the path ${leaked}`)
  assert.ok(bytes.length <= MAX_BYTES, `it has ${bytes.length} bytes, over the limit of ${MAX_BYTES}`)
  return `${bytes.length} bytes`
}

module.exports = { checkHeaders }
