// Re-exports the CommonJS classes, so that a process has one copy of each.
import entry from './index.js'

export const {
  Function,
  Label,
  Line,
  Location,
  Mapping,
  Profile,
  ProfileBuilder,
  Sample,
  StringTable,
  ValueType,
  backend,
  emptyTableToken,
  loadError,
} = entry

export default entry
