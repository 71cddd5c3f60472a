//! Results in memory that V8 owns. Rust-owned buffers are freed only when the event loop turns, and
//! Electron forbids them.

use std::cell::Cell;
use std::ptr;
use std::time::{Duration, Instant};

use napi::bindgen_prelude::{Object, ToNapiValue, TypeName};
use napi::{Env, ValueType, check_status, sys};
use napi_derive::napi;

use crate::{Result, container, memory, pages};

/// Becomes an `ArrayBuffer` that holds a copy of the items.
pub struct Output<T = u8>(pub Vec<T>);

impl Output {
    /// The bytes as they are, or gzipped when there is a level.
    pub fn compressed(bytes: Vec<u8>, gzip_level: Option<u32>) -> Result<Self> {
        gzip_level.map(|level| container::gzip(&bytes, level)).unwrap_or(Ok(bytes)).map(Self)
    }
}

/// Bulk numbers by name. It becomes an object with an `ArrayBuffer` of doubles under each.
#[derive(Default)]
pub struct Columns(pub Vec<(String, Output<f64>)>);

impl Columns {
    pub fn add(&mut self, name: &str, numbers: &mut dyn ExactSizeIterator<Item = f64>) -> Result {
        memory::collect(numbers).map(|numbers| self.0.push((name.into(), Output(numbers))))
    }
}

impl ToNapiValue for Columns {
    unsafe fn to_napi_value(env: sys::napi_env, Self(columns): Self) -> napi::Result<sys::napi_value> {
        let mut object = Object::new(&Env::from_raw(env))?;
        columns.into_iter().try_for_each(|(name, numbers)| object.set(name, numbers))?;
        // SAFETY: the caller's guarantee about `env` is passed on.
        unsafe { Object::to_napi_value(env, object) }
    }
}

/// A number type: it has no padding, so all of its bytes may be read.
pub trait Plain: Copy {}
impl Plain for u8 {}
impl Plain for i32 {}
impl Plain for u32 {}
impl Plain for u64 {}
impl Plain for f64 {}

/// `napi_create_arraybuffer` ends the process when memory runs out, while the JavaScript constructor
/// throws. The constructor is slower, so it is used from this size up.
const LARGE: usize = 64 << 10;

impl<T> TypeName for Output<T> {
    fn type_name() -> &'static str {
        "ArrayBuffer"
    }

    fn value_type() -> ValueType {
        ValueType::Object
    }
}

impl<T: Plain> ToNapiValue for Output<T> {
    #[inline(never)]
    unsafe fn to_napi_value(env: sys::napi_env, Self(items): Self) -> napi::Result<sys::napi_value> {
        let size = size_of_val(items.as_slice());
        let started = (size >= LARGE).then(Instant::now);
        let (mut buffer, mut data, mut length) = (ptr::null_mut(), ptr::null_mut(), size);
        // SAFETY: the caller passes a live `env` on its own thread, and each out-pointer is a local.
        unsafe {
            if size < LARGE {
                check_status!(sys::napi_create_arraybuffer(env, size, &mut data, &mut buffer))?;
            } else {
                buffer = construct(env, size)?;
                check_status!(sys::napi_get_arraybuffer_info(env, buffer, &mut data, &mut length))?;
            }
        }
        if length != size {
            return Err(memory::out_of_memory(size).into());
        }
        if size >= LARGE {
            pages::populate(data.cast(), size);
        }
        if size > 0 {
            // SAFETY: `data` has `size` bytes, and no JavaScript has run since we were told so.
            unsafe { ptr::copy_nonoverlapping(items.as_ptr().cast::<u8>(), data.cast::<u8>(), size) };
        }
        drop(items);
        LAST_DELIVERY.set(started.map_or(Duration::ZERO, |started| started.elapsed()));
        Ok(buffer)
    }
}

thread_local! {
    static LAST_DELIVERY: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// How long the latest result took to hand over. A task's is handed over before any JavaScript could time it.
#[napi(catch_unwind)]
pub fn last_delivery_ms() -> f64 {
    LAST_DELIVERY.get().as_secs_f64() * 1000.0
}

/// Runs `new ArrayBuffer(size)`.
///
/// # Safety
/// `env` is live, and this is its thread.
unsafe fn construct(env: sys::napi_env, size: usize) -> napi::Result<sys::napi_value> {
    let [mut global, mut constructor, mut result] = [ptr::null_mut(); 3];
    // SAFETY: by this function's contract; each out-pointer is a local.
    unsafe {
        check_status!(sys::napi_get_global(env, &mut global))?;
        check_status!(sys::napi_get_named_property(env, global, c"ArrayBuffer".as_ptr(), &mut constructor))?;
        let argument = f64::to_napi_value(env, size as f64)?;
        if sys::napi_new_instance(env, constructor, 1, &argument, &mut result) != sys::Status::napi_ok {
            sys::napi_get_and_clear_last_exception(env, &mut result);
            return Err(memory::out_of_memory(size).into());
        }
    }
    Ok(result)
}
