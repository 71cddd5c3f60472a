// Generated from the declarations in Rust by `npm run generate`. Do not edit.
'use strict'

const { ROOM, SHORT, StringTable, createAll, defineMessage, listLength, notAMessage, packStringTable, unpackStringTable } = require('../codec/message.js')
const { nested, onlyOne, refusePprof } = require('../otel/checks.js')

/** @import * as T from '../otel/types.js' */
/** @import { Packer } from '../codec/packer.js' */
/** @import { Unpacker } from '../codec/unpacker.js' */

const BLANK = {}
/** @type {never[]} */
const NONE = []

/** An attribute's value. At most one field is set. */
class AnyValue {
  /** @param {T.AnyValueInput} [data] */
  constructor (data = BLANK) {
    onlyOne('AnyValue', data, ['stringValue', 'boolValue', 'intValue', 'doubleValue', 'arrayValue', 'kvlistValue', 'bytesValue', 'stringValueStrindex'])
    this.stringValue = data.stringValue
    this.boolValue = data.boolValue
    this.intValue = data.intValue
    this.doubleValue = data.doubleValue
    /** @type {ArrayValue | undefined} */
    this.arrayValue = data.arrayValue ? nested(ArrayValue.create, data.arrayValue) : undefined
    /** @type {KeyValueList | undefined} */
    this.kvlistValue = data.kvlistValue ? nested(KeyValueList.create, data.kvlistValue) : undefined
    this.bytesValue = data.bytesValue
    this.stringValueStrindex = data.stringValueStrindex
  }

  /** @param {object} [data] @returns {AnyValue} */
  static create (data) {
    return data instanceof AnyValue ? data : new AnyValue(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.AnyValueInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packAnyValue (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('AnyValue', message)
      tape.descend()
      at = tape.reserve(at, 1)
      let isSet = false
      const stringValue = isSet ? undefined : message.stringValue
      if (stringValue == null) {
        words[at++] = 0
      } else {
        isSet = true
        at = tape.reserve(tape.string(tape.bool(at, true), stringValue, 'stringValue'), 1)
      }
      const boolValue = isSet ? undefined : message.boolValue
      if (boolValue == null) {
        words[at++] = 0
      } else {
        isSet = true
        at = tape.reserve(tape.bool(tape.bool(at, true), boolValue), 1)
      }
      const intValue = isSet ? undefined : message.intValue
      if (intValue == null) {
        words[at++] = 0
      } else {
        isSet = true
        at = tape.reserve(tape.integer(tape.bool(at, true), intValue, 'intValue'), 1)
      }
      const doubleValue = isSet ? undefined : message.doubleValue
      if (doubleValue == null) {
        words[at++] = 0
      } else {
        isSet = true
        at = tape.reserve(tape.double(tape.bool(at, true), doubleValue, 'doubleValue'), 1)
      }
      const arrayValue = isSet ? undefined : message.arrayValue
      if (arrayValue == null) {
        words[at++] = 0
      } else {
        isSet = true
        at = tape.reserve(packArrayValue(tape, at, [arrayValue], 'arrayValue', false), 1)
      }
      const kvlistValue = isSet ? undefined : message.kvlistValue
      if (kvlistValue == null) {
        words[at++] = 0
      } else {
        isSet = true
        at = tape.reserve(packKeyValueList(tape, at, [kvlistValue], 'kvlistValue', false), 1)
      }
      const bytesValue = isSet ? undefined : message.bytesValue
      if (bytesValue == null) {
        words[at++] = 0
      } else {
        isSet = true
        at = tape.reserve(tape.bytes(tape.bool(at, true), bytesValue, 'bytesValue'), 1)
      }
      const stringValueStrindex = isSet ? undefined : message.stringValueStrindex
      if (stringValueStrindex == null) {
        words[at++] = 0
      } else {
        isSet = true
        at = tape.reserve(tape.integer(tape.bool(at, true), stringValueStrindex, 'stringValueStrindex'), 1)
      }
      tape.depth--
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {AnyValue} */
function unpackAnyValue (tape) {
  const message = new AnyValue(BLANK)
  if (tape.bool()) message.stringValue = tape.string()
  if (tape.bool()) message.boolValue = tape.bool()
  if (tape.bool()) message.intValue = tape.int64()
  if (tape.bool()) message.doubleValue = tape.double()
  if (tape.bool()) message.arrayValue = unpackArrayValue(tape)
  if (tape.bool()) message.kvlistValue = unpackKeyValueList(tape)
  if (tape.bool()) message.bytesValue = tape.bytes()
  if (tape.bool()) message.stringValueStrindex = tape.int32()
  return message
}

/** A list as an attribute's value. */
class ArrayValue {
  /** @param {T.ArrayValueInput} [data] */
  constructor (data = BLANK) {
    /** @type {AnyValue[]} */
    this.values = data.values ? createAll(data.values, AnyValue.create, 'values') : []
  }

  /** @param {object} [data] @returns {ArrayValue} */
  static create (data) {
    return data instanceof ArrayValue ? data : new ArrayValue(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.ArrayValueInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packArrayValue (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('ArrayValue', message)
      at = packAnyValue(tape, at, message.values || NONE, 'values', true)
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {ArrayValue} */
function unpackArrayValue (tape) {
  const message = new ArrayValue(BLANK)
  if (!tape.skipEmpty()) {
    const list = message.values = new Array(tape.int32())
    for (let index = 0; index < list.length; index++) list[index] = unpackAnyValue(tape)
  }
  return message
}

/** A map as an attribute's value. */
class KeyValueList {
  /** @param {T.KeyValueListInput} [data] */
  constructor (data = BLANK) {
    /** @type {KeyValue[]} */
    this.values = data.values ? createAll(data.values, KeyValue.create, 'values') : []
  }

  /** @param {object} [data] @returns {KeyValueList} */
  static create (data) {
    return data instanceof KeyValueList ? data : new KeyValueList(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.KeyValueListInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packKeyValueList (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('KeyValueList', message)
      at = packKeyValue(tape, at, message.values || NONE, 'values', true)
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {KeyValueList} */
function unpackKeyValueList (tape) {
  const message = new KeyValueList(BLANK)
  if (!tape.skipEmpty()) {
    const list = message.values = new Array(tape.int32())
    for (let index = 0; index < list.length; index++) list[index] = unpackKeyValue(tape)
  }
  return message
}

/** An attribute of a resource or a scope. */
class KeyValue {
  /** @param {T.KeyValueInput} [data] */
  constructor (data = BLANK) {
    this.key = data.key || ''
    /** @type {AnyValue | undefined} */
    this.value = data.value ? AnyValue.create(data.value) : undefined
    this.keyStrindex = data.keyStrindex || 0
  }

  /** @param {object} [data] @returns {KeyValue} */
  static create (data) {
    return data instanceof KeyValue ? data : new KeyValue(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.KeyValueInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packKeyValue (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('KeyValue', message)
      at = tape.string(at, message.key, 'key')
      const valueValue = message.value
      at = packAnyValue(tape, at, valueValue ? [valueValue] : NONE, 'value', false)
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const keyStrindexValue = message.keyStrindex
      if (typeof keyStrindexValue === 'number') words[at++] = keyStrindexValue
      else tape.other(at++, keyStrindexValue, 'keyStrindex')
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {KeyValue} */
function unpackKeyValue (tape) {
  const message = new KeyValue(BLANK)
  message.key = tape.string()
  if (tape.bool()) message.value = unpackAnyValue(tape)
  message.keyStrindex = tape.int32()
  return message
}

/** The library that recorded the profiles. */
class InstrumentationScope {
  /** @param {T.InstrumentationScopeInput} [data] */
  constructor (data = BLANK) {
    this.name = data.name || ''
    this.version = data.version || ''
    /** @type {KeyValue[]} */
    this.attributes = data.attributes ? createAll(data.attributes, KeyValue.create, 'attributes') : []
    this.droppedAttributesCount = data.droppedAttributesCount || 0
  }

  /** @param {object} [data] @returns {InstrumentationScope} */
  static create (data) {
    return data instanceof InstrumentationScope ? data : new InstrumentationScope(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.InstrumentationScopeInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packInstrumentationScope (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('InstrumentationScope', message)
      at = tape.string(at, message.name, 'name')
      at = tape.string(at, message.version, 'version')
      at = packKeyValue(tape, at, message.attributes || NONE, 'attributes', true)
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const droppedAttributesCountValue = message.droppedAttributesCount
      if (typeof droppedAttributesCountValue === 'number') words[at++] = droppedAttributesCountValue
      else tape.other(at++, droppedAttributesCountValue, 'droppedAttributesCount')
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {InstrumentationScope} */
function unpackInstrumentationScope (tape) {
  const message = new InstrumentationScope(BLANK)
  message.name = tape.string()
  message.version = tape.string()
  if (!tape.skipEmpty()) {
    const list = message.attributes = new Array(tape.int32())
    for (let index = 0; index < list.length; index++) list[index] = unpackKeyValue(tape)
  }
  message.droppedAttributesCount = tape.uint32()
  return message
}

/** Names the attributes of a resource that describe one entity. */
class EntityRef {
  /** @param {T.EntityRefInput} [data] */
  constructor (data = BLANK) {
    this.schemaUrl = data.schemaUrl || ''
    this.type = data.type || ''
    this.idKeys = data.idKeys || []
    this.descriptionKeys = data.descriptionKeys || []
  }

  /** @param {object} [data] @returns {EntityRef} */
  static create (data) {
    return data instanceof EntityRef ? data : new EntityRef(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.EntityRefInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packEntityRef (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('EntityRef', message)
      at = tape.string(at, message.schemaUrl, 'schemaUrl')
      at = tape.string(at, message.type, 'type')
      at = tape.strings(at, message.idKeys || NONE, 'idKeys')
      at = tape.strings(at, message.descriptionKeys || NONE, 'descriptionKeys')
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {EntityRef} */
function unpackEntityRef (tape) {
  const message = new EntityRef(BLANK)
  message.schemaUrl = tape.string()
  message.type = tape.string()
  if (!tape.skipEmpty()) message.idKeys = tape.strings()
  if (!tape.skipEmpty()) message.descriptionKeys = tape.strings()
  return message
}

/** What was profiled, such as a service. */
class Resource {
  /** @param {T.ResourceInput} [data] */
  constructor (data = BLANK) {
    /** @type {KeyValue[]} */
    this.attributes = data.attributes ? createAll(data.attributes, KeyValue.create, 'attributes') : []
    this.droppedAttributesCount = data.droppedAttributesCount || 0
    /** @type {EntityRef[]} */
    this.entityRefs = data.entityRefs ? createAll(data.entityRefs, EntityRef.create, 'entityRefs') : []
  }

  /** @param {object} [data] @returns {Resource} */
  static create (data) {
    return data instanceof Resource ? data : new Resource(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.ResourceInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packResource (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('Resource', message)
      at = packKeyValue(tape, at, message.attributes || NONE, 'attributes', true)
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const droppedAttributesCountValue = message.droppedAttributesCount
      if (typeof droppedAttributesCountValue === 'number') words[at++] = droppedAttributesCountValue
      else tape.other(at++, droppedAttributesCountValue, 'droppedAttributesCount')
      at = packEntityRef(tape, at, message.entityRefs || NONE, 'entityRefs', true)
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {Resource} */
function unpackResource (tape) {
  const message = new Resource(BLANK)
  if (!tape.skipEmpty()) {
    const list = message.attributes = new Array(tape.int32())
    for (let index = 0; index < list.length; index++) list[index] = unpackKeyValue(tape)
  }
  message.droppedAttributesCount = tape.uint32()
  if (!tape.skipEmpty()) {
    const list = message.entityRefs = new Array(tape.int32())
    for (let index = 0; index < list.length; index++) list[index] = unpackEntityRef(tape)
  }
  return message
}

/** The tables that all profiles of a request share. Entry 0 of each is its zero value and means "none". */
class ProfilesDictionary {
  /** @param {T.ProfilesDictionaryInput} [data] */
  constructor (data = BLANK) {
    refusePprof(data)
    /** @type {Mapping[]} */
    this.mappingTable = data.mappingTable ? createAll(data.mappingTable, Mapping.create, 'mappingTable') : [new Mapping()]
    /** @type {Location[]} */
    this.locationTable = data.locationTable ? createAll(data.locationTable, Location.create, 'locationTable') : [new Location()]
    /** @type {InstanceType<typeof Function>[]} */
    this.functionTable = data.functionTable ? createAll(data.functionTable, Function.create, 'functionTable') : [new Function()]
    /** @type {Link[]} */
    this.linkTable = data.linkTable ? createAll(data.linkTable, Link.create, 'linkTable') : [new Link()]
    this.stringTable = data.stringTable || new StringTable()
    /** @type {KeyValueAndUnit[]} */
    this.attributeTable = data.attributeTable ? createAll(data.attributeTable, KeyValueAndUnit.create, 'attributeTable') : [new KeyValueAndUnit()]
    /** @type {Stack[]} */
    this.stackTable = data.stackTable ? createAll(data.stackTable, Stack.create, 'stackTable') : [new Stack()]
  }

  /** @param {object} [data] @returns {ProfilesDictionary} */
  static create (data) {
    return data instanceof ProfilesDictionary ? data : new ProfilesDictionary(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.ProfilesDictionaryInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packProfilesDictionary (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('ProfilesDictionary', message)
      refusePprof(message)
      at = packMapping(tape, at, message.mappingTable || [BLANK], 'mappingTable', true)
      at = packLocation(tape, at, message.locationTable || [BLANK], 'locationTable', true)
      at = packFunction(tape, at, message.functionTable || [BLANK], 'functionTable', true)
      at = packLink(tape, at, message.linkTable || [BLANK], 'linkTable', true)
      at = packStringTable(tape, at, message.stringTable, 'stringTable')
      at = packKeyValueAndUnit(tape, at, message.attributeTable || [BLANK], 'attributeTable', true)
      at = packStack(tape, at, message.stackTable || [BLANK], 'stackTable', true)
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {ProfilesDictionary} */
function unpackProfilesDictionary (tape) {
  const message = new ProfilesDictionary(BLANK)
  if (!tape.skipEmpty()) {
    const list = message.mappingTable = new Array(tape.int32())
    for (let index = 0; index < list.length; index++) list[index] = unpackMapping(tape)
  }
  if (!tape.skipEmpty()) {
    const list = message.locationTable = new Array(tape.int32())
    for (let index = 0; index < list.length; index++) list[index] = unpackLocation(tape)
  }
  if (!tape.skipEmpty()) {
    const list = message.functionTable = new Array(tape.int32())
    for (let index = 0; index < list.length; index++) list[index] = unpackFunction(tape)
  }
  if (!tape.skipEmpty()) {
    const list = message.linkTable = new Array(tape.int32())
    for (let index = 0; index < list.length; index++) list[index] = unpackLink(tape)
  }
  if (!tape.skipEmpty()) message.stringTable = unpackStringTable(tape)
  if (!tape.skipEmpty()) {
    const list = message.attributeTable = new Array(tape.int32())
    for (let index = 0; index < list.length; index++) list[index] = unpackKeyValueAndUnit(tape)
  }
  if (!tape.skipEmpty()) {
    const list = message.stackTable = new Array(tape.int32())
    for (let index = 0; index < list.length; index++) list[index] = unpackStack(tape)
  }
  return message
}

/** Profiles and their dictionary. */
class ProfilesData {
  /** @param {T.ProfilesDataInput} [data] */
  constructor (data = BLANK) {
    refusePprof(data)
    /** @type {ResourceProfiles[]} */
    this.resourceProfiles = data.resourceProfiles ? createAll(data.resourceProfiles, ResourceProfiles.create, 'resourceProfiles') : []
    /** @type {ProfilesDictionary | undefined} */
    this.dictionary = data.dictionary ? ProfilesDictionary.create(data.dictionary) : undefined
  }

  /** @param {object} [data] @returns {ProfilesData} */
  static create (data) {
    return data instanceof ProfilesData ? data : new ProfilesData(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.ProfilesDataInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packProfilesData (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('ProfilesData', message)
      refusePprof(message)
      at = packResourceProfiles(tape, at, message.resourceProfiles || NONE, 'resourceProfiles', true)
      const dictionaryValue = message.dictionary
      at = packProfilesDictionary(tape, at, dictionaryValue ? [dictionaryValue] : NONE, 'dictionary', false)
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {ProfilesData} */
function unpackProfilesData (tape) {
  const message = new ProfilesData(BLANK)
  if (!tape.skipEmpty()) {
    const list = message.resourceProfiles = new Array(tape.int32())
    for (let index = 0; index < list.length; index++) list[index] = unpackResourceProfiles(tape)
  }
  if (tape.bool()) message.dictionary = unpackProfilesDictionary(tape)
  return message
}

/** The profiles of one resource. */
class ResourceProfiles {
  /** @param {T.ResourceProfilesInput} [data] */
  constructor (data = BLANK) {
    refusePprof(data)
    /** @type {Resource | undefined} */
    this.resource = data.resource ? Resource.create(data.resource) : undefined
    /** @type {ScopeProfiles[]} */
    this.scopeProfiles = data.scopeProfiles ? createAll(data.scopeProfiles, ScopeProfiles.create, 'scopeProfiles') : []
    this.schemaUrl = data.schemaUrl || ''
  }

  /** @param {object} [data] @returns {ResourceProfiles} */
  static create (data) {
    return data instanceof ResourceProfiles ? data : new ResourceProfiles(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.ResourceProfilesInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packResourceProfiles (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('ResourceProfiles', message)
      refusePprof(message)
      const resourceValue = message.resource
      at = packResource(tape, at, resourceValue ? [resourceValue] : NONE, 'resource', false)
      at = packScopeProfiles(tape, at, message.scopeProfiles || NONE, 'scopeProfiles', true)
      at = tape.string(at, message.schemaUrl, 'schemaUrl')
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {ResourceProfiles} */
function unpackResourceProfiles (tape) {
  const message = new ResourceProfiles(BLANK)
  if (tape.bool()) message.resource = unpackResource(tape)
  if (!tape.skipEmpty()) {
    const list = message.scopeProfiles = new Array(tape.int32())
    for (let index = 0; index < list.length; index++) list[index] = unpackScopeProfiles(tape)
  }
  message.schemaUrl = tape.string()
  return message
}

/** The profiles that one library recorded. */
class ScopeProfiles {
  /** @param {T.ScopeProfilesInput} [data] */
  constructor (data = BLANK) {
    refusePprof(data)
    /** @type {InstrumentationScope | undefined} */
    this.scope = data.scope ? InstrumentationScope.create(data.scope) : undefined
    /** @type {Profile[]} */
    this.profiles = data.profiles ? createAll(data.profiles, Profile.create, 'profiles') : []
    this.schemaUrl = data.schemaUrl || ''
  }

  /** @param {object} [data] @returns {ScopeProfiles} */
  static create (data) {
    return data instanceof ScopeProfiles ? data : new ScopeProfiles(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.ScopeProfilesInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packScopeProfiles (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('ScopeProfiles', message)
      refusePprof(message)
      const scopeValue = message.scope
      at = packInstrumentationScope(tape, at, scopeValue ? [scopeValue] : NONE, 'scope', false)
      at = packProfile(tape, at, message.profiles || NONE, 'profiles', true)
      at = tape.string(at, message.schemaUrl, 'schemaUrl')
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {ScopeProfiles} */
function unpackScopeProfiles (tape) {
  const message = new ScopeProfiles(BLANK)
  if (tape.bool()) message.scope = unpackInstrumentationScope(tape)
  if (!tape.skipEmpty()) {
    const list = message.profiles = new Array(tape.int32())
    for (let index = 0; index < list.length; index++) list[index] = unpackProfile(tape)
  }
  message.schemaUrl = tape.string()
  return message
}

/** The samples of one sample type. */
class Profile {
  /** @param {T.ProfileInput} [data] */
  constructor (data = BLANK) {
    refusePprof(data)
    /** @type {ValueType | undefined} */
    this.sampleType = data.sampleType ? ValueType.create(data.sampleType) : undefined
    /** @type {Sample[]} */
    this.samples = data.samples ? createAll(data.samples, Sample.create, 'samples') : []
    this.timeUnixNano = data.timeUnixNano || 0
    this.durationNano = data.durationNano || 0
    /** @type {ValueType | undefined} */
    this.periodType = data.periodType ? ValueType.create(data.periodType) : undefined
    this.period = data.period || 0
    this.profileId = data.profileId || new Uint8Array(0)
    this.droppedAttributesCount = data.droppedAttributesCount || 0
    this.originalPayloadFormat = data.originalPayloadFormat || ''
    this.originalPayload = data.originalPayload || new Uint8Array(0)
    this.attributeIndices = data.attributeIndices || []
  }

  /** @param {object} [data] @returns {Profile} */
  static create (data) {
    return data instanceof Profile ? data : new Profile(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.ProfileInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packProfile (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('Profile', message)
      refusePprof(message)
      const sampleTypeValue = message.sampleType
      at = packValueType(tape, at, sampleTypeValue ? [sampleTypeValue] : NONE, 'sampleType', false)
      at = packSample(tape, at, message.samples || NONE, 'samples', true)
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const timeUnixNanoValue = message.timeUnixNano
      if (typeof timeUnixNanoValue === 'number') words[at++] = timeUnixNanoValue
      else tape.other(at++, timeUnixNanoValue, 'timeUnixNano')
      const durationNanoValue = message.durationNano
      if (typeof durationNanoValue === 'number') words[at++] = durationNanoValue
      else tape.other(at++, durationNanoValue, 'durationNano')
      const periodTypeValue = message.periodType
      at = packValueType(tape, at, periodTypeValue ? [periodTypeValue] : NONE, 'periodType', false)
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const periodValue = message.period
      if (typeof periodValue === 'number') words[at++] = periodValue
      else tape.other(at++, periodValue, 'period')
      at = tape.bytes(at, message.profileId, 'profileId')
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const droppedAttributesCountValue = message.droppedAttributesCount
      if (typeof droppedAttributesCountValue === 'number') words[at++] = droppedAttributesCountValue
      else tape.other(at++, droppedAttributesCountValue, 'droppedAttributesCount')
      at = tape.string(at, message.originalPayloadFormat, 'originalPayloadFormat')
      at = tape.bytes(at, message.originalPayload, 'originalPayload')
      at = tape.ids(at, message.attributeIndices || NONE, 'attributeIndices')
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {Profile} */
function unpackProfile (tape) {
  const message = new Profile(BLANK)
  if (tape.bool()) message.sampleType = unpackValueType(tape)
  if (!tape.skipEmpty()) {
    const list = message.samples = new Array(tape.int32())
    for (let index = 0; index < list.length; index++) list[index] = unpackSample(tape)
  }
  message.timeUnixNano = tape.fixed64()
  message.durationNano = tape.uint64()
  if (tape.bool()) message.periodType = unpackValueType(tape)
  message.period = tape.int64()
  message.profileId = tape.bytes()
  message.droppedAttributesCount = tape.uint32()
  message.originalPayloadFormat = tape.string()
  message.originalPayload = tape.bytes()
  if (!tape.skipEmpty()) message.attributeIndices = tape.int32s()
  return message
}

/** The span that a sample was taken in. */
class Link {
  /** @param {T.LinkInput} [data] */
  constructor (data = BLANK) {
    this.traceId = data.traceId || new Uint8Array(0)
    this.spanId = data.spanId || new Uint8Array(0)
  }

  /** @param {object} [data] @returns {Link} */
  static create (data) {
    return data instanceof Link ? data : new Link(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.LinkInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packLink (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('Link', message)
      at = tape.bytes(at, message.traceId, 'traceId')
      at = tape.bytes(at, message.spanId, 'spanId')
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {Link} */
function unpackLink (tape) {
  const message = new Link(BLANK)
  message.traceId = tape.bytes()
  message.spanId = tape.bytes()
  return message
}

/** What a value measures, such as `cpu` in `nanoseconds`. */
class ValueType {
  /** @param {T.ValueTypeInput} [data] */
  constructor (data = BLANK) {
    this.typeStrindex = data.typeStrindex || 0
    this.unitStrindex = data.unitStrindex || 0
  }

  /** @param {object} [data] @returns {ValueType} */
  static create (data) {
    return data instanceof ValueType ? data : new ValueType(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.ValueTypeInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packValueType (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('ValueType', message)
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const typeStrindexValue = message.typeStrindex
      if (typeof typeStrindexValue === 'number') words[at++] = typeStrindexValue
      else tape.other(at++, typeStrindexValue, 'typeStrindex')
      const unitStrindexValue = message.unitStrindex
      if (typeof unitStrindexValue === 'number') words[at++] = unitStrindexValue
      else tape.other(at++, unitStrindexValue, 'unitStrindex')
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {ValueType} */
function unpackValueType (tape) {
  const message = new ValueType(BLANK)
  message.typeStrindex = tape.int32()
  message.unitStrindex = tape.int32()
  return message
}

/** What was observed on one stack, with one set of attributes and one link. */
class Sample {
  /** @param {T.SampleInput} [data] */
  constructor (data = BLANK) {
    this.stackIndex = data.stackIndex || 0
    this.attributeIndices = data.attributeIndices || []
    this.linkIndex = data.linkIndex || 0
    this.values = data.values || []
    this.timestampsUnixNano = data.timestampsUnixNano || []
  }

  /** @param {object} [data] @returns {Sample} */
  static create (data) {
    return data instanceof Sample ? data : new Sample(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.SampleInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packSample (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('Sample', message)
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const stackIndexValue = message.stackIndex
      if (typeof stackIndexValue === 'number') words[at++] = stackIndexValue
      else tape.other(at++, stackIndexValue, 'stackIndex')
      at = tape.ids(at, message.attributeIndices || NONE, 'attributeIndices')
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const linkIndexValue = message.linkIndex
      if (typeof linkIndexValue === 'number') words[at++] = linkIndexValue
      else tape.other(at++, linkIndexValue, 'linkIndex')
      at = tape.values(at, message.values || NONE, 'values')
      at = tape.values(at, message.timestampsUnixNano || NONE, 'timestampsUnixNano')
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {Sample} */
function unpackSample (tape) {
  const message = new Sample(BLANK)
  message.stackIndex = tape.int32()
  if (!tape.skipEmpty()) message.attributeIndices = tape.int32s()
  message.linkIndex = tape.int32()
  if (!tape.skipEmpty()) message.values = tape.int64s()
  if (!tape.skipEmpty()) message.timestampsUnixNano = tape.fixed64s()
  return message
}

/** A binary, and where it was loaded. */
class Mapping {
  /** @param {T.MappingInput} [data] */
  constructor (data = BLANK) {
    this.memoryStart = data.memoryStart || 0
    this.memoryLimit = data.memoryLimit || 0
    this.fileOffset = data.fileOffset || 0
    this.filenameStrindex = data.filenameStrindex || 0
    this.attributeIndices = data.attributeIndices || []
  }

  /** @param {object} [data] @returns {Mapping} */
  static create (data) {
    return data instanceof Mapping ? data : new Mapping(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.MappingInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packMapping (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('Mapping', message)
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const memoryStartValue = message.memoryStart
      if (typeof memoryStartValue === 'number') words[at++] = memoryStartValue
      else tape.other(at++, memoryStartValue, 'memoryStart')
      const memoryLimitValue = message.memoryLimit
      if (typeof memoryLimitValue === 'number') words[at++] = memoryLimitValue
      else tape.other(at++, memoryLimitValue, 'memoryLimit')
      const fileOffsetValue = message.fileOffset
      if (typeof fileOffsetValue === 'number') words[at++] = fileOffsetValue
      else tape.other(at++, fileOffsetValue, 'fileOffset')
      const filenameStrindexValue = message.filenameStrindex
      if (typeof filenameStrindexValue === 'number') words[at++] = filenameStrindexValue
      else tape.other(at++, filenameStrindexValue, 'filenameStrindex')
      at = tape.ids(at, message.attributeIndices || NONE, 'attributeIndices')
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {Mapping} */
function unpackMapping (tape) {
  const message = new Mapping(BLANK)
  message.memoryStart = tape.uint64()
  message.memoryLimit = tape.uint64()
  message.fileOffset = tape.uint64()
  message.filenameStrindex = tape.int32()
  if (!tape.skipEmpty()) message.attributeIndices = tape.int32s()
  return message
}

/** A call stack. */
class Stack {
  /** @param {T.StackInput} [data] */
  constructor (data = BLANK) {
    this.locationIndices = data.locationIndices || []
  }

  /** @param {object} [data] @returns {Stack} */
  static create (data) {
    return data instanceof Stack ? data : new Stack(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.StackInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packStack (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('Stack', message)
      at = tape.ids(at, message.locationIndices || NONE, 'locationIndices')
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {Stack} */
function unpackStack (tape) {
  const message = new Stack(BLANK)
  if (!tape.skipEmpty()) message.locationIndices = tape.int32s()
  return message
}

/** One entry of a stack. */
class Location {
  /** @param {T.LocationInput} [data] */
  constructor (data = BLANK) {
    this.mappingIndex = data.mappingIndex || 0
    this.address = data.address || 0
    /** @type {Line[]} */
    this.lines = data.lines ? createAll(data.lines, Line.create, 'lines') : []
    this.attributeIndices = data.attributeIndices || []
  }

  /** @param {object} [data] @returns {Location} */
  static create (data) {
    return data instanceof Location ? data : new Location(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.LocationInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packLocation (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('Location', message)
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const mappingIndexValue = message.mappingIndex
      if (typeof mappingIndexValue === 'number') words[at++] = mappingIndexValue
      else tape.other(at++, mappingIndexValue, 'mappingIndex')
      const addressValue = message.address
      if (typeof addressValue === 'number') words[at++] = addressValue
      else tape.other(at++, addressValue, 'address')
      at = packLine(tape, at, message.lines || NONE, 'lines', true)
      at = tape.ids(at, message.attributeIndices || NONE, 'attributeIndices')
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {Location} */
function unpackLocation (tape) {
  const message = new Location(BLANK)
  message.mappingIndex = tape.int32()
  message.address = tape.uint64()
  if (!tape.skipEmpty()) {
    const list = message.lines = new Array(tape.int32())
    for (let index = 0; index < list.length; index++) list[index] = unpackLine(tape)
  }
  if (!tape.skipEmpty()) message.attributeIndices = tape.int32s()
  return message
}

/** A position in a function's source. */
class Line {
  /** @param {T.LineInput} [data] */
  constructor (data = BLANK) {
    this.functionIndex = data.functionIndex || 0
    this.line = data.line || 0
    this.column = data.column || 0
  }

  /** @param {object} [data] @returns {Line} */
  static create (data) {
    return data instanceof Line ? data : new Line(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.LineInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packLine (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('Line', message)
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const functionIndexValue = message.functionIndex
      if (typeof functionIndexValue === 'number') words[at++] = functionIndexValue
      else tape.other(at++, functionIndexValue, 'functionIndex')
      const lineValue = message.line
      if (typeof lineValue === 'number') words[at++] = lineValue
      else tape.other(at++, lineValue, 'line')
      const columnValue = message.column
      if (typeof columnValue === 'number') words[at++] = columnValue
      else tape.other(at++, columnValue, 'column')
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {Line} */
function unpackLine (tape) {
  const message = new Line(BLANK)
  message.functionIndex = tape.int32()
  message.line = tape.int64()
  message.column = tape.int64()
  return message
}

/** A function in the source. */
class Function {
  /** @param {T.FunctionInput} [data] */
  constructor (data = BLANK) {
    this.nameStrindex = data.nameStrindex || 0
    this.systemNameStrindex = data.systemNameStrindex || 0
    this.filenameStrindex = data.filenameStrindex || 0
    this.startLine = data.startLine || 0
  }

  /** @param {object} [data] @returns {InstanceType<typeof Function>} */
  static create (data) {
    return data instanceof Function ? data : new Function(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.FunctionInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packFunction (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('Function', message)
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const nameStrindexValue = message.nameStrindex
      if (typeof nameStrindexValue === 'number') words[at++] = nameStrindexValue
      else tape.other(at++, nameStrindexValue, 'nameStrindex')
      const systemNameStrindexValue = message.systemNameStrindex
      if (typeof systemNameStrindexValue === 'number') words[at++] = systemNameStrindexValue
      else tape.other(at++, systemNameStrindexValue, 'systemNameStrindex')
      const filenameStrindexValue = message.filenameStrindex
      if (typeof filenameStrindexValue === 'number') words[at++] = filenameStrindexValue
      else tape.other(at++, filenameStrindexValue, 'filenameStrindex')
      const startLineValue = message.startLine
      if (typeof startLineValue === 'number') words[at++] = startLineValue
      else tape.other(at++, startLineValue, 'startLine')
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {InstanceType<typeof Function>} */
function unpackFunction (tape) {
  const message = new Function(BLANK)
  message.nameStrindex = tape.int32()
  message.systemNameStrindex = tape.int32()
  message.filenameStrindex = tape.int32()
  message.startLine = tape.int64()
  return message
}

/** An attribute in the dictionary. */
class KeyValueAndUnit {
  /** @param {T.KeyValueAndUnitInput} [data] */
  constructor (data = BLANK) {
    this.keyStrindex = data.keyStrindex || 0
    /** @type {AnyValue | undefined} */
    this.value = data.value ? AnyValue.create(data.value) : undefined
    this.unitStrindex = data.unitStrindex || 0
  }

  /** @param {object} [data] @returns {KeyValueAndUnit} */
  static create (data) {
    return data instanceof KeyValueAndUnit ? data : new KeyValueAndUnit(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.KeyValueAndUnitInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packKeyValueAndUnit (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('KeyValueAndUnit', message)
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const keyStrindexValue = message.keyStrindex
      if (typeof keyStrindexValue === 'number') words[at++] = keyStrindexValue
      else tape.other(at++, keyStrindexValue, 'keyStrindex')
      const valueValue = message.value
      at = packAnyValue(tape, at, valueValue ? [valueValue] : NONE, 'value', false)
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const unitStrindexValue = message.unitStrindex
      if (typeof unitStrindexValue === 'number') words[at++] = unitStrindexValue
      else tape.other(at++, unitStrindexValue, 'unitStrindex')
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {KeyValueAndUnit} */
function unpackKeyValueAndUnit (tape) {
  const message = new KeyValueAndUnit(BLANK)
  message.keyStrindex = tape.int32()
  if (tape.bool()) message.value = unpackAnyValue(tape)
  message.unitStrindex = tape.int32()
  return message
}

/** A collector's answer to an export. */
class ExportProfilesServiceResponse {
  /** @param {T.ExportProfilesServiceResponseInput} [data] */
  constructor (data = BLANK) {
    /** @type {ExportProfilesPartialSuccess | undefined} */
    this.partialSuccess = data.partialSuccess ? ExportProfilesPartialSuccess.create(data.partialSuccess) : undefined
  }

  /** @param {object} [data] @returns {ExportProfilesServiceResponse} */
  static create (data) {
    return data instanceof ExportProfilesServiceResponse ? data : new ExportProfilesServiceResponse(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.ExportProfilesServiceResponseInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packExportProfilesServiceResponse (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('ExportProfilesServiceResponse', message)
      const partialSuccessValue = message.partialSuccess
      at = packExportProfilesPartialSuccess(tape, at, partialSuccessValue ? [partialSuccessValue] : NONE, 'partialSuccess', false)
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {ExportProfilesServiceResponse} */
function unpackExportProfilesServiceResponse (tape) {
  const message = new ExportProfilesServiceResponse(BLANK)
  if (tape.bool()) message.partialSuccess = unpackExportProfilesPartialSuccess(tape)
  return message
}

/** What a collector refused, and why. */
class ExportProfilesPartialSuccess {
  /** @param {T.ExportProfilesPartialSuccessInput} [data] */
  constructor (data = BLANK) {
    this.rejectedProfiles = data.rejectedProfiles || 0
    this.errorMessage = data.errorMessage || ''
  }

  /** @param {object} [data] @returns {ExportProfilesPartialSuccess} */
  static create (data) {
    return data instanceof ExportProfilesPartialSuccess ? data : new ExportProfilesPartialSuccess(data)
  }
}

/**
 * @param {Packer} tape
 * @param {number} at
 * @param {ArrayLike<T.ExportProfilesPartialSuccessInput>} list
 * @param {string} path
 * @param {boolean} isList Whether the path shows an index.
 * @returns {number}
 */
function packExportProfilesPartialSuccess (tape, at, list, path, isList) {
  const words = tape.words
  let count = list.length
  if ((count & SHORT) !== count) count = listLength(list, path)
  at = tape.reserve(at, 1)
  words[at++] = count
  let index = 0
  try {
    for (; index < count; index++) {
      const message = list[index]
      if (typeof message !== 'object' || message === null) throw notAMessage('ExportProfilesPartialSuccess', message)
      if (at > ROOM || index === 0) at = tape.reserve(at, 1)
      const rejectedProfilesValue = message.rejectedProfiles
      if (typeof rejectedProfilesValue === 'number') words[at++] = rejectedProfilesValue
      else tape.other(at++, rejectedProfilesValue, 'rejectedProfiles')
      at = tape.string(at, message.errorMessage, 'errorMessage')
    }
  } catch (error) {
    throw require('../errors.js').within(error, path, isList ? index : undefined)
  }
  return at
}

/** @param {Unpacker} tape @returns {ExportProfilesPartialSuccess} */
function unpackExportProfilesPartialSuccess (tape) {
  const message = new ExportProfilesPartialSuccess(BLANK)
  message.rejectedProfiles = tape.int64()
  message.errorMessage = tape.string()
  return message
}

/** @returns {Record<string, import('../fallback/schema.js').Schema>} */
const schema = () => require('./otel-schema.js')(module.exports, StringTable)

defineMessage(AnyValue, { package: 'otel', name: 'AnyValue', pack: packAnyValue, unpack: unpackAnyValue, schema })
defineMessage(ArrayValue, { package: 'otel', name: 'ArrayValue', pack: packArrayValue, unpack: unpackArrayValue, schema })
defineMessage(KeyValueList, { package: 'otel', name: 'KeyValueList', pack: packKeyValueList, unpack: unpackKeyValueList, schema })
defineMessage(KeyValue, { package: 'otel', name: 'KeyValue', pack: packKeyValue, unpack: unpackKeyValue, schema })
defineMessage(InstrumentationScope, { package: 'otel', name: 'InstrumentationScope', pack: packInstrumentationScope, unpack: unpackInstrumentationScope, schema })
defineMessage(EntityRef, { package: 'otel', name: 'EntityRef', pack: packEntityRef, unpack: unpackEntityRef, schema })
defineMessage(Resource, { package: 'otel', name: 'Resource', pack: packResource, unpack: unpackResource, schema })
defineMessage(ProfilesDictionary, { package: 'otel', name: 'ProfilesDictionary', pack: packProfilesDictionary, unpack: unpackProfilesDictionary, schema })
defineMessage(ProfilesData, { package: 'otel', name: 'ProfilesData', pack: packProfilesData, unpack: unpackProfilesData, schema, whole: true })
defineMessage(ResourceProfiles, { package: 'otel', name: 'ResourceProfiles', pack: packResourceProfiles, unpack: unpackResourceProfiles, schema })
defineMessage(ScopeProfiles, { package: 'otel', name: 'ScopeProfiles', pack: packScopeProfiles, unpack: unpackScopeProfiles, schema })
defineMessage(Profile, { package: 'otel', name: 'Profile', pack: packProfile, unpack: unpackProfile, schema })
defineMessage(Link, { package: 'otel', name: 'Link', pack: packLink, unpack: unpackLink, schema })
defineMessage(ValueType, { package: 'otel', name: 'ValueType', pack: packValueType, unpack: unpackValueType, schema })
defineMessage(Sample, { package: 'otel', name: 'Sample', pack: packSample, unpack: unpackSample, schema })
defineMessage(Mapping, { package: 'otel', name: 'Mapping', pack: packMapping, unpack: unpackMapping, schema })
defineMessage(Stack, { package: 'otel', name: 'Stack', pack: packStack, unpack: unpackStack, schema })
defineMessage(Location, { package: 'otel', name: 'Location', pack: packLocation, unpack: unpackLocation, schema })
defineMessage(Line, { package: 'otel', name: 'Line', pack: packLine, unpack: unpackLine, schema })
defineMessage(Function, { package: 'otel', name: 'Function', pack: packFunction, unpack: unpackFunction, schema })
defineMessage(KeyValueAndUnit, { package: 'otel', name: 'KeyValueAndUnit', pack: packKeyValueAndUnit, unpack: unpackKeyValueAndUnit, schema })
defineMessage(ExportProfilesServiceResponse, { package: 'otel', name: 'ExportProfilesServiceResponse', pack: packExportProfilesServiceResponse, unpack: unpackExportProfilesServiceResponse, schema })
defineMessage(ExportProfilesPartialSuccess, { package: 'otel', name: 'ExportProfilesPartialSuccess', pack: packExportProfilesPartialSuccess, unpack: unpackExportProfilesPartialSuccess, schema })

class ExportProfilesServiceRequest extends ProfilesData {
  /** @param {object} [data] @returns {ExportProfilesServiceRequest} */
  static create (data) {
    return data instanceof ExportProfilesServiceRequest ? data : new ExportProfilesServiceRequest(data)
  }
}

module.exports = {
  AnyValue,
  ArrayValue,
  KeyValueList,
  KeyValue,
  InstrumentationScope,
  EntityRef,
  Resource,
  ProfilesDictionary,
  ProfilesData,
  ResourceProfiles,
  ScopeProfiles,
  Profile,
  Link,
  ValueType,
  Sample,
  Mapping,
  Stack,
  Location,
  Line,
  Function,
  KeyValueAndUnit,
  ExportProfilesServiceResponse,
  ExportProfilesPartialSuccess,
  ExportProfilesServiceRequest,
}
