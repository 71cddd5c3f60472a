import * as entry from './index.js'

export * from './index.js'
export default entry
