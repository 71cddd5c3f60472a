// The entry `pprof-format-native/v8`.
'use strict'

const { Profile } = require('../../index.js')
const { binding } = require('../native/binding.js')
const { conversion } = require('../native/conversion.js')
const { read, readAsync } = require('../native/source.js')
const { account, accountAsync } = require('./account.js')
const { CpuModel } = require('./cpu-model.js')
const { ENERGY_OPTIONS, SOURCE_OPTIONS, cpuConversionCall, heapConversionCall } = require('./request.js')

const cpu = conversion({
  Result: Profile,
  names: [...SOURCE_OPTIONS, ...ENERGY_OPTIONS, 'timeNanos', 'lines'],
  convert: (source, options) => read(binding?.v8ConvertCpu, ...cpuConversionCall(source, options)),
  convertAsync: (source, options) => readAsync(binding?.v8ConvertCpuAsync, ...cpuConversionCall(source, options)),
})

const heap = conversion({
  Result: Profile,
  names: [...SOURCE_OPTIONS, 'timeNanos'],
  convert: (source, options) => read(binding?.v8ConvertHeap, ...heapConversionCall(source, options)),
  convertAsync: (source, options) => readAsync(binding?.v8ConvertHeapAsync, ...heapConversionCall(source, options)),
})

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
