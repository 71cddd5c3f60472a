'use strict'

const { account, accountAsync } = require('./account.js')
const { cpu, heap } = require('./convert.js')
const { CpuModel } = require('./cpu-model.js')

const {
  toProfile: fromCpuProfile,
  toProfileAsync: fromCpuProfileAsync,
  toBytes: fromCpuProfileToBytes,
  toBytesAsync: fromCpuProfileToBytesAsync,
} = cpu

const {
  toProfile: fromHeapProfile,
  toProfileAsync: fromHeapProfileAsync,
  toBytes: fromHeapProfileToBytes,
  toBytesAsync: fromHeapProfileToBytesAsync,
} = heap

module.exports = {
  CpuModel,
  account,
  accountAsync,
  fromCpuProfile,
  fromCpuProfileAsync,
  fromCpuProfileToBytes,
  fromCpuProfileToBytesAsync,
  fromHeapProfile,
  fromHeapProfileAsync,
  fromHeapProfileToBytes,
  fromHeapProfileToBytesAsync,
}
