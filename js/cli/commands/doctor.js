'use strict'

const fs = require('fs')
const path = require('path')
const { UserError } = require('../arguments.js')
const { diagnose } = require('../doctor/diagnose.js')
const { REPORT } = require('../flags.js')
const { report } = require('../output.js')
const { printable } = require('../text.js')

/** @import { Consumer, Cure, Diagnosis, Installed, Tracer } from '../doctor/types.js' */

/** @param {string} file */
const near = file => path.relative('.', file) || '.'

/** @param {Installed} installed */
const named = ({ name, version }) => (version ? `${name}@${version}` : name)

/**
 * @param {Consumer} consumer
 * @returns {string[]}
 */
function consumerLines(consumer) {
  const { ok, resolvesTo, through, backend, reason } = consumer
  const target = resolvesTo ? `resolves to ${named(resolvesTo)}` : 'resolves to nothing'
  return [
    `${ok ? 'ok  ' : 'FAIL'}  ${named(consumer)} (${near(consumer.path)})`,
    `      pprof-format ${target}${through === 'hook' ? ', and the hook redirects it' : ''}`,
    `      ${backend ? `${backend === 'js' ? 'JavaScript' : 'native'} back end: ` : ''}${reason}`,
  ]
}

/**
 * @param {Tracer} tracer
 * @returns {string[]}
 */
function tracerLines(tracer) {
  const {
    hooked,
    ownCopy,
    profiler,
    serializer: { state, reason },
  } = tracer
  const verb =
    state === 'active' ? (hooked ? 'speeds up' : 'would speed up') : hooked ? 'does not speed up' : 'would not speed up'
  return [
    `${hooked && state === 'active' ? 'ok  ' : 'note'}  ${named(tracer)} (${near(tracer.path)})`,
    ...(ownCopy
      ? [`      has its own copy of pprof-format, which ${hooked ? 'the hook replaces' : 'only the hook can replace'}`]
      : []),
    `      the hook ${verb} the serializer${profiler ? ` of ${named(profiler)}` : ''}: ${reason}`,
  ]
}

/**
 * @param {object} value
 * @returns {string[]}
 */
function yaml(value) {
  return Object.entries(value).flatMap(([key, inner]) => {
    return typeof inner === 'string' ? `${key}: ${inner}` : [`${key}:`, ...yaml(inner).map(line => `  ${line}`)]
  })
}

/**
 * @param {Cure} cure
 * @returns {string[]}
 */
function cureLines({ title, edits, folder, commands, flag }) {
  /**
   * @param {string} step
   * @param {string[]} lines
   */
  const step = (step, lines) => (lines.length === 0 ? [] : [`  ${step}`, ...lines.map(line => `    ${line}`)])
  return [
    '',
    `${title}.`,
    ...edits.flatMap(({ file, add }) => {
      const lines = file.endsWith('.yaml')
        ? yaml(add)
        : JSON.stringify(add, null, 2)
            .split('\n')
            .slice(1, -1)
            .map(line => line.slice(2))
      return step(`In ${near(file)}:`, lines)
    }),
    ...step(near(folder) === '.' ? 'Run:' : `In ${near(folder)}, run:`, commands),
    ...step(
      'Start Node.js with this flag first, or put it in NODE_OPTIONS (if it is there already, give doctor --hook):',
      flag ? [flag] : [],
    ),
  ]
}

/**
 * @param {Diagnosis} diagnosis
 * @returns {string}
 */
function toText({ ok, folder, manager, plugAndPlay, hooks, consumers, tracers, unreached, cures }) {
  const failing = consumers.filter(({ ok }) => !ok).length
  const verdict = ok
    ? 'Every consumer of pprof-format gets the native back end.'
    : `Not in use by ${failing} of ${consumers.length} consumers of pprof-format.`
  return (
    [
      `${folder} (${manager}${plugAndPlay ? " with Plug'n'Play" : ''})`,
      '',
      ...hooks.map(
        ({ folder, source, problem }) =>
          `${problem ? 'note' : 'ok  '}  the hook is set by ${source} for ${near(folder)}${problem ? `, but ${problem}` : ''}`,
      ),
      ...consumers.flatMap(consumerLines),
      ...tracers.flatMap(tracerLines),
      ...unreached.map(
        profiler => `note  ${named(profiler)} encodes with protobufjs, and gains nothing from this package`,
      ),
      '',
      consumers.length === 0 ? 'No installed package depends on pprof-format.' : verdict,
      ...(cures.some(({ flag }) => flag) && cures.some(({ edits }) => edits.length > 0)
        ? ['Either cure will do. Only the hook ends the stall of an export.']
        : []),
      ...cures.flatMap(cureLines),
    ]
      .map(printable)
      .join('\n')
      .replace(/\n{3,}/, '\n\n') + '\n'
  )
}

/** @type {import('../arguments.js').Command} */
module.exports = {
  summary: "Say whether a project's profilers get this package, and how to make them",
  operands: '[FOLDER]',
  files: [0, 1],
  flags: {
    hook: { help: 'the service starts with the hook, though NODE_OPTIONS and scripts.start do not show it' },
    ...REPORT,
  },
  examples: ['doctor --hook', 'doctor --json services/checkout'],
  async run([folder = '.'], flags) {
    if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new UserError(`${folder} is not a folder`)
    const diagnosis = diagnose(fs.realpathSync(folder), flags.hook === true)
    await report(flags, diagnosis, () => toText(diagnosis))
    return diagnosis.ok ? 0 : 1
  },
}
