'use strict'

const { Profile } = require('../../index.js')
const { binding } = require('../native/binding.js')
const { conversion } = require('../native/conversion.js')
const { read, readAsync } = require('../native/source.js')
const { account, accountAsync } = require('./account.js')
const { CpuModel } = require('./cpu-model.js')
const { ENERGY_OPTIONS, SOURCE_OPTIONS, toArguments } = require('./request.js')

/**
 * @param {'v8ConvertCpu' | 'v8ConvertHeap'} entry
 * @param {string[]} names
 */
const convert = (entry, names) =>
  conversion(
    Profile,
    names,
    (source, options) => read(binding?.[entry], ...toArguments(source, options)),
    (source, options) => readAsync(binding?.[`${entry}Async`], ...toArguments(source, options)),
  )

const cpu = convert('v8ConvertCpu', [...SOURCE_OPTIONS, ...ENERGY_OPTIONS, 'timeNanos', 'lines'])
const heap = convert('v8ConvertHeap', [...SOURCE_OPTIONS, 'timeNanos'])

exports.CpuModel = CpuModel
exports.account = account
exports.accountAsync = accountAsync
exports.fromCpuProfile = cpu.toMessage
exports.fromCpuProfileAsync = cpu.toMessageAsync
exports.fromCpuProfileToBytes = cpu.toBytes
exports.fromCpuProfileToBytesAsync = cpu.toBytesAsync
exports.fromHeapProfile = heap.toMessage
exports.fromHeapProfileAsync = heap.toMessageAsync
exports.fromHeapProfileToBytes = heap.toBytes
exports.fromHeapProfileToBytesAsync = heap.toBytesAsync
