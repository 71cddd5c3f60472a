//! Rust values that JavaScript holds by number. A wrapped object would leave a finalizer behind until the
//! event loop turns; a handle leaves nothing once it is released.

use std::any::Any;
use std::cell::RefCell;
use std::sync::Arc;

use napi::bindgen_prelude::{FromNapiValue, ToNapiValue, TypeName};
use napi::{Env, ValueType, sys};
use napi_derive::napi;

use crate::memory::HashMap;
use crate::{Code, Error};

/// A value that JavaScript holds. Returning one gives JavaScript a new number, and taking one as an argument looks
/// that number up. A task may keep the `Arc`, so releasing a handle while the task runs is harmless.
pub struct Handle<T> {
    pub value: Arc<T>,
    pub size: usize,
}

struct Slot {
    value: Arc<dyn Any + Send + Sync>,
    size: usize,
}

#[derive(Default)]
struct Table {
    slots: HashMap<i64, Slot>,
    /// The latest number. Numbers are never reused, so a stale one cannot reach another value.
    last: i64,
}

thread_local! {
    // Per thread, so that a worker's values are freed when it ends.
    static TABLE: RefCell<Table> = RefCell::default();
}

impl<T> Handle<T> {
    /// `size` is about how many bytes the value holds. V8 is told, so that it collects forgotten owners.
    pub fn new(value: T, size: usize) -> Self {
        Self { value: Arc::new(value), size }
    }
}

impl<T> std::ops::Deref for Handle<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> TypeName for Handle<T> {
    fn type_name() -> &'static str {
        "Handle"
    }

    fn value_type() -> ValueType {
        ValueType::Number
    }
}

impl<T: Any + Send + Sync> ToNapiValue for Handle<T> {
    unsafe fn to_napi_value(env: sys::napi_env, Self { value, size }: Self) -> napi::Result<sys::napi_value> {
        report(Env::from_raw(env), size as i64);
        let id = TABLE.with_borrow_mut(|table| {
            table.last += 1;
            table.slots.insert(table.last, Slot { value, size });
            table.last
        });
        // SAFETY: the caller's guarantee about `env` is passed on.
        unsafe { i64::to_napi_value(env, id) }
    }
}

impl<T: Any + Send + Sync> FromNapiValue for Handle<T> {
    #[inline(never)]
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> napi::Result<Self> {
        // SAFETY: the caller's guarantee about `env` and `value` is passed on.
        let id = unsafe { i64::from_napi_value(env, value)? };
        let found = TABLE.with_borrow(|table| {
            let slot = table.slots.get(&id)?;
            Some(Self { value: slot.value.clone().downcast().ok()?, size: slot.size })
        });
        Ok(found.ok_or_else(|| Error::new(Code::Closed, "the object is closed"))?)
    }
}

/// Frees the value at once, unless a task still uses it. An unknown number is ignored.
#[napi(catch_unwind)]
pub fn release(env: Env, id: i64) {
    if let Some(slot) = TABLE.with_borrow_mut(|table| table.slots.remove(&id)) {
        report(env, -(slot.size as i64));
    }
}

/// Tells V8 the new size of a value that has grown or shrunk.
#[napi(catch_unwind)]
pub fn resize(env: Env, id: i64, size: i64) {
    let swap = |slot: &mut Slot| std::mem::replace(&mut slot.size, size as usize);
    if let Some(before) = TABLE.with_borrow_mut(|table| table.slots.get_mut(&id).map(swap)) {
        report(env, size - before as i64);
    }
}

/// Tells V8 how many more bytes are held outside its heap.
fn report(env: Env, change: i64) {
    if change != 0 {
        // Only a hint, which not every runtime takes.
        let _ = env.adjust_external_memory(change);
    }
}
