// Splits zstd data into frames. The zlib of Node.js 22 stops after the first frame, and takes a frame that
// is cut short for a whole one.
'use strict'

const { failure } = require('../errors.js')

const FRAME_MAGIC = 0xfd2fb528
/** The magic of a skippable frame, without its last four bits, which may be anything. */
const SKIPPABLE_MAGIC = 0x184d2a5
/** A skippable frame starts with its magic and its size. */
const SKIPPABLE_HEADER_BYTES = 8
/** The type of a block that is one byte, repeated. */
const RUN_BLOCK = 1

/**
 * Where the data starts, after any skippable frames. zstd and LZ4 both have them, and `pzstd` writes one first.
 * @param {Uint8Array} bytes
 */
function skipMetadata(bytes) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  let at = 0
  while (at + SKIPPABLE_HEADER_BYTES <= bytes.length && view.getUint32(at, true) >>> 4 === SKIPPABLE_MAGIC) {
    at += SKIPPABLE_HEADER_BYTES + view.getUint32(at + 4, true)
  }
  return at
}

/**
 * How many bytes of a frame's header follow its descriptor.
 * @param {number} descriptor
 */
function headerRest(descriptor) {
  const isOneSegment = (descriptor & 0x20) !== 0
  const windowBytes = isOneSegment ? 0 : 1
  const dictionaryIdBytes = [0, 1, 2, 4][descriptor & 3]
  const contentSizeBytes = [isOneSegment ? 1 : 0, 2, 4, 8][descriptor >> 6]
  return windowBytes + dictionaryIdBytes + contentSizeBytes
}

/**
 * Each frame that holds data. Zeros after the last one are ignored.
 * @param {Uint8Array} bytes
 * @returns {Generator<Uint8Array>}
 */
function* zstdFrames(bytes) {
  let at = 0
  /** @param {number} size */
  const skip = size => {
    if (at + size > bytes.length) throw failure('ERR_PPROF_TRUNCATED', 'zstd data cut short', { offset: bytes.length })
    at += size
  }
  /**
   * Reads a little-endian number.
   * @param {number} size
   */
  const take = size => {
    skip(size)
    return bytes.subarray(at - size, at).reduceRight((value, byte) => 256 * value + byte, 0)
  }

  while (bytes.subarray(at).some(byte => byte !== 0)) {
    const start = at
    const magic = take(4)
    if (magic >>> 4 === SKIPPABLE_MAGIC) {
      skip(take(4))
      continue
    }
    if (magic !== FRAME_MAGIC) {
      throw failure('ERR_PPROF_COMPRESSION', 'damaged zstd data (other data follows the stream)', { offset: start })
    }
    const descriptor = take(1)
    skip(headerRest(descriptor))
    let isLastBlock = false
    while (!isLastBlock) {
      const blockHeader = take(3)
      const type = (blockHeader >> 1) & 3
      isLastBlock = (blockHeader & 1) === 1
      skip(type === RUN_BLOCK ? 1 : blockHeader >> 3)
    }
    const hasChecksum = (descriptor & 4) !== 0
    if (hasChecksum) skip(4)
    yield bytes.subarray(start, at)
  }
}

module.exports = { skipMetadata, zstdFrames }
