// The file to which one thread's recording is appended. `src/record/journal.rs` has its form.
'use strict'

const { binding, native } = require('../native/binding.js')
const { toJson } = require('../native/json.js')
const { now } = require('../profiler/clock.js')

/** @import { HeapValue, JournalOwner, Window } from '../generated/rust-types.js' */
/** @import { Handle } from '../native/handle.js' */

class Journal {
  /**
   * @param {string} folder
   * @param {JournalOwner} owner
   * @param {number} from Pieces that end before this time are not written.
   */
  constructor(folder, owner, from) {
    this.id = native(() => binding.journalNew(toJson({ folder, owner, now: Math.round(now()), from })))
  }

  /** False once it has ended, or has been merged and removed. */
  get isWanted() {
    return native(() => binding.journalIsWanted(this.id))
  }

  /** @param {number} time When the event loop turned. */
  markTurn(time) {
    binding.journalMarkTurn(this.id, time)
  }

  /** The URLs of the scripts that were first sampled since the last call. */
  takeNewUrls() {
    return native(() => binding.journalTakeNewUrls(this.id))
  }

  /**
   * Appends a piece, and closes it.
   * @param {Handle} piece
   * @param {Window} window
   */
  addPiece(piece, window) {
    try {
      native(() => binding.journalAddPiece(this.id, piece.id, toJson(window)))
    } finally {
      piece.close()
    }
  }

  /**
   * Replaces what the journal says of the heap, and closes `allocations`.
   * @param {Handle} allocations
   * @param {HeapValue} value
   */
  setHeap(allocations, value) {
    try {
      native(() => binding.journalSetHeap(this.id, allocations.id, toJson(value)))
    } finally {
      allocations.close()
    }
  }

  /** @param {unknown} [error] Why it ends early. */
  end(error) {
    binding.journalEnd(this.id, error === undefined ? undefined : /** @type {Error} */ (error).message)
  }

  /** Frees it. One that is not closed goes with its thread. */
  close() {
    binding.release(this.id)
  }
}

module.exports = { Journal }
