// @ts-check
// Compares a released binary with its manifest, and with what the docs promise of it.
'use strict'

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { llvmTool } = require('../release/cross-toolchain.js')
const { GLIBC_FLOOR, MACOS_FLOOR, manifestOf } = require('../release/targets.js')
const { cache, root, run } = require('../release/tools.js')

/** @import { Manifest, Target } from '../release/targets.js' */

/**
 * A binary under inspection.
 * @typedef {object} Binary
 * @property {Manifest} manifest
 * @property {Buffer} bytes
 * @property {(flag: string) => string} read What `llvm-readobj` prints with this flag.
 * @property {(...flags: string[]) => string[]} symbols The symbols that `llvm-nm` says it defines.
 */

const MAX_BYTES = 5_000_000
const ENTRY = 'napi_register_module_v1'
/** How every code signature in a Mach-O file starts. */
const SIGNATURE_MAGIC = 'fade0cc0'
/** A folder in someone's home, or on a GitHub runner. */
const PRIVATE_PATH = /(\/(home|root|Users)\/|[A-Z]:\\(Users|a)\\)[\w.-]+/
/**
 * Node's name for each of LLVM's.
 * @type {Record<string, string>}
 */
const CPUS = { x86_64: 'x64', aarch64: 'arm64' }

/**
 * The first group of every match.
 * @param {string} text
 * @param {RegExp} pattern
 */
const captures = (text, pattern) => [...text.matchAll(pattern)].map(match => match[1])
/**
 * Whether one version is later than another.
 * @param {string} a
 * @param {string} b
 */
const isLater = (a, b) => a.localeCompare(b, 'en', { numeric: true }) > 0

/**
 * @param {string[]} names
 * @param {RegExp} allowed
 * @param {string} problem What to say before the names that are not allowed.
 */
function assertOnly(names, allowed, problem) {
  const others = names.filter(name => !allowed.test(name))
  assert.ok(others.length === 0, `${problem} ${others.slice(0, 5).join(', ')}`)
}

/**
 * For each system: the file's format, and its own checks, which return the names that the binary exports.
 * @type {Record<string, { format: string, inspect(binary: Binary): string[] }>}
 */
const SYSTEMS = {
  linux: {
    format: 'elf64',
    inspect({ read, symbols, manifest }) {
      const needed = captures(read('--needed-libs'), /^ {2}(\S+\.so\S*)$/gm)
      const libc = needed.includes('libc.so.6') ? 'glibc' : 'musl'
      assert.deepEqual(manifest.libc, [libc], 'the manifest names another libc')
      assertOnly(needed, /^(libc|libm|libdl|libpthread|ld-linux[\w-]*)\.so/, 'it needs')
      const tooNew = captures(read('--version-info'), /GLIBC_([\d.]+)/g).filter(version =>
        isLater(version, GLIBC_FLOOR),
      )
      assert.ok(tooNew.length === 0, `it needs glibc ${tooNew[0]}`)
      assert.ok(!/\.symtab|\.debug_info/.test(read('--sections')), 'it is not stripped')
      // Unloading it when a worker ends would crash the process at exit. musl never unloads a library.
      if (libc === 'glibc') assert.ok(read('--dynamic-table').includes('NODELETE'), 'it can be unloaded')
      // Linux has one namespace for all libraries, so any other export could clash with another addon's.
      const exported = symbols('--dynamic')
      assertOnly(exported, /^napi_|^node_api_/, 'it exports')
      return exported
    },
  },
  darwin: {
    format: 'Mach-O',
    inspect({ read, symbols, manifest, bytes }) {
      const [minimum] = captures(read('--macho-version-min'), /Version: ([\d.]+)/g)
      assert.ok(!isLater(minimum, MACOS_FLOOR), `it needs macOS ${minimum}`)
      assertOnly(
        captures(read('--needed-libs'), /^ {2}(\S+)$/gm),
        /^\/usr\/lib\/|^@rpath\/pprof-format-native\.node$/,
        'it needs',
      )
      if (manifest.cpu[0] === 'arm64') assert.ok(bytes.includes(SIGNATURE_MAGIC, 0, 'hex'), 'it is not signed')
      assert.ok(symbols().length < 10, 'it is not stripped')
      return symbols('--extern-only').map(name => name.replace(/^_/, ''))
    },
  },
  win32: {
    format: 'COFF',
    inspect({ read }) {
      const system = /^(api-ms-win-[\w-]+|advapi32|bcrypt|bcryptprimitives|kernel32|ntdll|userenv|ws2_32)\.dll$/i
      assertOnly(captures(read('--coff-imports'), /Name: (\S+)/g), system, 'it needs')
      assert.ok(/SymbolCount: 0$/m.test(read('--file-headers')), 'it is not stripped')
      return captures(read('--coff-exports'), /Name: (\S+)/g)
    },
  },
}

/**
 * @param {Target} target
 * @returns {string} The binary's size.
 */
function checkHeaders(target) {
  const { binary } = target
  const manifest = manifestOf(target)
  assert.equal(manifest.main, path.basename(binary), 'the manifest names another file')
  const bytes = fs.readFileSync(binary)
  /** @type {(name: string, flags: string[]) => string} */
  const tool = (name, flags) => run(llvmTool(name), [...flags, binary], { stdio: 'pipe' })
  /** @type {Binary['read']} */
  const read = flag => tool('llvm-readobj', [flag])
  /** @type {Binary['symbols']} */
  const symbols = (...flags) => captures(tool('llvm-nm', ['--defined-only', ...flags]), /(\S+)$/gm)

  const { format, inspect } = SYSTEMS[manifest.os[0]]
  const header = read('--file-headers')
  assert.ok(header.includes(`Format: ${format}`), 'the manifest names another system')
  const [architecture] = captures(header, /^Arch: (\w+)/gm)
  assert.deepEqual(manifest.cpu, [CPUS[architecture]], 'the manifest names another CPU')

  assert.ok(inspect({ read, symbols, manifest, bytes }).includes(ENTRY), `it does not export ${ENTRY}`)

  const text = bytes.toString('latin1')
  const leaked = [root, cache].find(folder => text.includes(`${folder}/`)) ?? PRIVATE_PATH.exec(text)?.[0]
  assert.ok(!leaked, `it holds the path ${leaked}`)
  assert.ok(bytes.length <= MAX_BYTES, `it has ${bytes.length} bytes, over the limit of ${MAX_BYTES}`)
  return `${bytes.length} bytes`
}

module.exports = { checkHeaders }
