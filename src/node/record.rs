//! The binding of `record`: a thread's journal, the direct recorder, and the merge.

use std::cell::RefCell;
use std::ffi::{c_int, c_void};
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::ptr::null_mut;
use std::sync::Arc;

use napi::{Env, sys};
use napi_derive::napi;

use super::capture::HostStrings;
use super::reader::{self, Reader};
use super::source::entry;
use super::{Handle, parse_json};
use crate::capture::direct::Isolate;
use crate::capture::{Allocations, Piece};
use crate::formats::Source;
use crate::record::{self, Callbacks, DirectRecorder, JournalWriter, MergeRequest, SharedWriter};
use crate::{Code, Error, Result};

type Journal = Handle<SharedWriter>;

#[napi(catch_unwind)]
pub fn journal_new(plan: String) -> napi::Result<Journal> {
    Ok(Handle::new(SharedWriter::new(JournalWriter::create(parse_json(&plan)?)?), 0))
}

#[napi(catch_unwind)]
pub fn journal_is_wanted(journal: Journal) -> bool {
    journal.lock().is_wanted()
}

#[napi(catch_unwind)]
pub fn journal_mark_turn(journal: Journal, time: f64) {
    journal.lock().mark_turn(time as i64);
}

#[napi(catch_unwind)]
pub fn journal_take_new_urls(journal: Journal) -> Vec<String> {
    journal.lock().take_new_urls()
}

#[napi(catch_unwind)]
pub fn journal_add_piece(journal: Journal, piece: Handle<Piece>, window: String) -> napi::Result<()> {
    Ok(journal.lock().add_piece(&piece, parse_json(&window)?)?)
}

#[napi(catch_unwind)]
pub fn journal_set_heap(journal: Journal, heap: Handle<Allocations>, value: String) -> napi::Result<()> {
    let bytes = heap.list.iter().map(|allocated| (allocated.node, allocated.bytes));
    Ok(journal.lock().set_heap(parse_json(&value)?, &heap.tree, bytes)?)
}

#[napi(catch_unwind)]
pub fn journal_end(journal: Journal, failure: Option<String>) {
    journal.lock().end(failure);
}

thread_local! {
    // It is never dropped with the thread, since the isolate is gone by then.
    static RECORDER: ManuallyDrop<RefCell<Option<(DirectRecorder, Env)>>> =
        const { ManuallyDrop::new(RefCell::new(None)) };
}

/// Runs `work` on this thread's recorder, where V8 or Node.js has called us and JavaScript has not.
///
/// It does nothing if there is no recorder, or if the recorder is at work and has caused this call itself.
fn with_recorder(work: impl FnOnce(&mut Option<(DirectRecorder, Env)>, &HostStrings)) {
    RECORDER.with(|cell| {
        let Ok(mut slot) = cell.try_borrow_mut() else { return };
        let Some((_, env)) = *slot else { return };
        let mut scope = null_mut();
        // SAFETY: the environment is alive, since its clean-up hook empties the slot.
        if unsafe { sys::napi_open_handle_scope(env.raw(), &mut scope) } != sys::Status::napi_ok {
            return;
        }
        let outcome = catch_unwind(AssertUnwindSafe(|| work(&mut slot, &HostStrings(env))));
        if let (Err(_), Some((recorder, _))) = (outcome, &*slot) {
            recorder.fail("the recorder panicked");
        }
        // SAFETY: it is the scope that was opened above, and nothing that was made in it is left.
        unsafe { sys::napi_close_handle_scope(env.raw(), scope) };
    });
}

extern "C" fn step(_: *mut c_void, _: *mut c_void) {
    with_recorder(|slot, strings| {
        if let Some((recorder, _)) = slot.take_if(|(recorder, _)| !recorder.step(strings)) {
            recorder.finish(strings);
        }
    });
}

extern "C" fn before_collection(_: *mut c_void, _: c_int, _: c_int) {
    with_recorder(|slot, strings| {
        if let Some((recorder, _)) = slot {
            recorder.before_collection(strings);
        }
    });
}

/// Records this thread into the journal until `recorder_finish`, or until the thread ends.
#[napi(catch_unwind)]
pub fn recorder_start(env: Env, journal: Journal, plan: String) -> napi::Result<()> {
    // SAFETY: JavaScript has called us, and the hook below drops the recorder before the isolate is disposed of.
    let isolate = unsafe { Isolate::current() }.filter(|_| RECORDER.with(|slot| slot.borrow().is_none()));
    let isolate =
        isolate.ok_or_else(|| Error::new(Code::Internal, "the direct recorder cannot start here"))?;
    env.add_env_cleanup_hook((), |()| recorder_finish())?;
    let callbacks = Callbacks { step, before_collection };
    let recorder =
        DirectRecorder::start(isolate, journal.value, &parse_json(&plan)?, callbacks, &HostStrings(env))?;
    RECORDER.with(|slot| slot.replace(Some((recorder, env))));
    Ok(())
}

#[napi(catch_unwind)]
pub fn recorder_finish() {
    with_recorder(|slot, strings| {
        if let Some((recorder, _)) = slot.take() {
            recorder.finish(strings);
        }
    });
}

#[napi(catch_unwind)]
pub fn journals_are_settled(folder: String) -> napi::Result<bool> {
    Ok(record::is_settled(Path::new(&folder))?)
}

fn merge_folder(_: &[&Source], request: &MergeRequest) -> Result<Reader> {
    record::merge(request).map(|opened| reader::hand_over(Arc::new(opened)))
}

entry!(merge_folder -> Reader, merge_journals, merge_journals_async);
