// Valid zstd and LZ4 frames, made by hand since Node.js has no encoder for them in every version.
'use strict'

const littleEndian = (value, size) =>
  Buffer.from(Array.from({ length: size }, (_, at) => Math.floor(value / 256 ** at) % 256))

/** Blocks are bytes to store, or `{ byte, count }` for a run of at most 128 KiB. */
function zstdFrame(blocks) {
  const parts = blocks.flatMap((block, index) => {
    const isRun = 'count' in block
    const header = 8 * (isRun ? block.count : block.length) + (isRun ? 2 : 0) + (index === blocks.length - 1 ? 1 : 0)
    return [littleEndian(header, 3), isRun ? Buffer.of(block.byte) : block]
  })
  return Buffer.concat([Buffer.from('28b52ffd0038', 'hex'), ...parts])
}

/** Blocks are bytes to store, or `{ byte, count }` for a run of 25 bytes to 64 KiB. */
function lz4Frame(blocks) {
  const parts = blocks.flatMap(block => {
    if (!('count' in block)) return [littleEndian(2 ** 31 + block.length, 4), block]
    const extra = block.count - 25
    const match = [0x1f, block.byte, 1, 0, ...Array(Math.floor(extra / 255)).fill(255), extra % 255]
    const sequences = Buffer.from([...match, 0x50, ...Array(5).fill(block.byte)])
    return [littleEndian(sequences.length, 4), sequences]
  })
  return Buffer.concat([Buffer.from('04224d18604082', 'hex'), ...parts, Buffer.alloc(4)])
}

module.exports = { lz4Frame, zstdFrame }
