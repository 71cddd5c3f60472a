// A diagnosis as text for a terminal.
'use strict'

const path = require('path')
const { printable } = require('../../printable.js')

/** @import { Consumer, Cure, Diagnosis, Installed, Tracer } from './types.js' */

const FLAG_STEP =
  'Start Node.js with this flag first, or put it in NODE_OPTIONS (if it is there already, give doctor --hook):'

/** @param {string} file */
const relative = file => path.relative('.', file) || '.'

/** @param {Installed} installed */
const nameAndVersion = ({ name, version }) => (version ? `${name}@${version}` : name)

/** @param {Installed} installed */
const nameAndPlace = installed => `${nameAndVersion(installed)} (${relative(installed.path)})`

/** @param {string[]} lines */
const indent = lines => lines.map(line => `  ${line}`)

/**
 * One item of the checklist.
 * @param {'ok' | 'note' | 'FAIL'} status
 * @param {string} subject
 * @param {string[]} details
 * @returns {string[]}
 */
function finding(status, subject, ...details) {
  return [`${status.padEnd(4)}  ${subject}`, ...details.map(detail => `      ${detail}`)]
}

/** @param {Diagnosis['hooks'][number]} hook */
function hookFinding({ folder, source, problem }) {
  const subject = `the hook is set by ${source} for ${relative(folder)}`
  return problem ? finding('note', `${subject}, but ${problem}`) : finding('ok', subject)
}

/** @param {Consumer} consumer */
function consumerFinding(consumer) {
  const { ok, resolvesTo, through, backend, reason } = consumer
  const target = resolvesTo ? nameAndVersion(resolvesTo) : 'nothing'
  const redirection = through === 'hook' ? ', and the hook redirects it' : ''
  const backendName = backend === 'js' ? 'JavaScript' : 'native'
  return finding(
    ok ? 'ok' : 'FAIL',
    nameAndPlace(consumer),
    `pprof-format resolves to ${target}${redirection}`,
    backend ? `${backendName} back end: ${reason}` : reason,
  )
}

/** @param {Tracer} tracer */
function tracerFinding(tracer) {
  const { hooked, ownCopy, profiler, serializer } = tracer
  const isSupported = serializer.state === 'active'
  const details = []
  if (ownCopy) {
    details.push(
      `has its own copy of pprof-format, which ${hooked ? 'the hook replaces' : 'only the hook can replace'}`,
    )
  }
  const [helps, doesNotHelp] = hooked ? ['speeds up', 'does not speed up'] : ['would speed up', 'would not speed up']
  const owner = profiler ? ` of ${nameAndVersion(profiler)}` : ''
  details.push(`the hook ${isSupported ? helps : doesNotHelp} the serializer${owner}: ${serializer.reason}`)
  return finding(hooked && isSupported ? 'ok' : 'note', nameAndPlace(tracer), ...details)
}

/** @param {Installed} profiler */
function unreachedFinding(profiler) {
  return finding('note', `${nameAndVersion(profiler)} encodes with protobufjs, and gains nothing from this package`)
}

/** @param {Diagnosis['profiler']} profiler */
function engineFinding({ engine, reason }) {
  if (engine === 'none') return finding('note', "this package's own profiler cannot run", reason)
  const name = engine === 'direct' ? 'direct' : 'portable (inspector)'
  return finding('ok', `this package's own profiler would use the ${name} engine`, reason)
}

/** @param {string} root */
function guessFinding(root) {
  return finding(
    'note',
    `every package under ${relative(root)} is taken for a workspace`,
    'reading the patterns of the workspaces needs the binary, which doctor could not load',
  )
}

/**
 * @param {object} settings
 * @returns {string[]}
 */
function yamlLines(settings) {
  return Object.entries(settings).flatMap(([key, value]) => {
    return typeof value === 'string' ? `${key}: ${value}` : [`${key}:`, ...indent(yamlLines(value))]
  })
}

/**
 * The settings without their outer braces, ready to paste into a manifest.
 * @param {object} settings
 */
function jsonLines(settings) {
  const lines = JSON.stringify(settings, null, 2).split('\n')
  return lines.slice(1, -1).map(line => line.slice(2))
}

/**
 * @param {Cure} cure
 * @returns {string[]}
 */
function cureLines({ title, edits, folder, commands, flag }) {
  const steps = []
  for (const { file, add } of edits) {
    steps.push(`In ${relative(file)}:`, ...indent(file.endsWith('.yaml') ? yamlLines(add) : jsonLines(add)))
  }
  if (commands.length > 0) {
    steps.push(relative(folder) === '.' ? 'Run:' : `In ${relative(folder)}, run:`, ...indent(commands))
  }
  if (flag) steps.push(FLAG_STEP, ...indent([flag]))
  return [`${title}.`, ...indent(steps)]
}

/**
 * @param {Diagnosis} diagnosis
 * @returns {string[]}
 */
function verdictLines({ consumers, cures }) {
  const failing = consumers.filter(({ ok }) => !ok).length
  const lines = []
  if (consumers.length === 0) lines.push('No installed package depends on pprof-format.')
  else if (failing === 0) lines.push('Every consumer of pprof-format gets the native back end.')
  else lines.push(`Not in use by ${failing} of ${consumers.length} consumers of pprof-format.`)

  const offersHook = cures.some(({ flag }) => flag)
  const offersOverride = cures.some(({ edits }) => edits.length > 0)
  if (offersHook && offersOverride) lines.push('Either cure will do. Only the hook ends the stall of an export.')
  return lines
}

/**
 * @param {Diagnosis} diagnosis
 * @returns {string}
 */
function toText(diagnosis) {
  const { folder, root, manager, plugAndPlay, areWorkspacesGuessed } = diagnosis
  const heading = `${folder} (${manager}${plugAndPlay ? " with Plug'n'Play" : ''})`
  const findings = [
    ...(areWorkspacesGuessed ? guessFinding(root) : []),
    ...diagnosis.hooks.flatMap(hookFinding),
    ...diagnosis.consumers.flatMap(consumerFinding),
    ...diagnosis.tracers.flatMap(tracerFinding),
    ...diagnosis.unreached.flatMap(unreachedFinding),
    ...engineFinding(diagnosis.profiler),
  ]
  const paragraphs = [[heading], findings, verdictLines(diagnosis), ...diagnosis.cures.map(cureLines)]
  return paragraphs
    .filter(lines => lines.length > 0)
    .map(lines => `${lines.map(printable).join('\n')}\n`)
    .join('\n')
}

module.exports = { toText }
