// Splits zstd data into frames. The zlib of Node.js 22 stops after the first frame, and takes a frame that
// is cut short for a whole one.
'use strict'

const { failure } = require('../errors.js')

const FRAME = 0xfd2fb528
const SKIPPABLE = 0x184d2a5
const RUN_BLOCK = 1

/**
 * Where the data starts. zstd and LZ4 share a kind of frame that holds none, and `pzstd` writes one first.
 * @param {Uint8Array} bytes
 */
function skipMetadata(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  let at = 0
  while (at + 8 <= bytes.length && view.getUint32(at, true) >>> 4 === SKIPPABLE) at += 8 + view.getUint32(at + 4, true)
  return at
}

/**
 * @param {Uint8Array} bytes
 * @returns {Generator<Uint8Array>}
 */
function* zstdFrames(bytes) {
  let at = 0
  /**
   * Reads a little-endian number.
   * @param {number} size
   */
  const take = size => {
    if (at + size > bytes.length) throw failure('ERR_PPROF_TRUNCATED', 'zstd data cut short', { offset: bytes.length })
    return bytes.subarray(at, (at += size)).reduceRight((value, byte) => 256 * value + byte, 0)
  }
  while (bytes.subarray(at).some(byte => byte !== 0)) {
    const start = at
    const magic = take(4)
    if (magic >>> 4 === SKIPPABLE) {
      const size = take(4)
      at += size
      take(0)
      continue
    }
    if (magic !== FRAME)
      throw failure('ERR_PPROF_COMPRESSION', 'damaged zstd data (other data follows the stream)', { offset: start })
    const flags = take(1)
    const isOneSegment = (flags >> 5) & 1
    at += 1 - isOneSegment + [0, 1, 2, 4][flags & 3] + [isOneSegment, 2, 4, 8][flags >> 6]
    for (let block = 0; (block & 1) === 0;) {
      block = take(3)
      at += ((block >> 1) & 3) === RUN_BLOCK ? 1 : block >> 3
    }
    take(flags & 4)
    yield bytes.subarray(start, at)
  }
}

module.exports = { skipMetadata, zstdFrames }
