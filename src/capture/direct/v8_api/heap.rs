//! V8's sampler of the heap, and its profiles.

use std::ffi::{c_int, c_uint, c_void};
use std::marker::PhantomData;
use std::ptr::NonNull;

use super::{Api, CollectionCallback, Isolate, JsString, Object};

impl Isolate {
    /// Starts sampling the objects that stay alive. An isolate has one such sampler, so this is false if it runs already.
    pub fn start_heap_sampler(self, interval: u64, depth: u16) -> bool {
        const NO_FLAGS: c_int = 0;
        // SAFETY: the isolate is alive. V8 ends the process for an interval of 0.
        unsafe {
            (self.api.start_heap)(
                (self.api.heap_profiler)(self.object),
                interval.max(1),
                depth.into(),
                NO_FLAGS,
            )
        }
    }

    /// Does nothing if the sampler is not running.
    pub fn stop_heap_sampler(self) {
        // SAFETY: the isolate is alive.
        unsafe { (self.api.stop_heap)((self.api.heap_profiler)(self.object)) }
    }

    /// `None` if the sampler is not running. The names are made in the current handle scope, so the result must be
    /// dropped before the call from JavaScript returns.
    pub fn heap_profile(self) -> Option<HeapProfile> {
        // SAFETY: the isolate is alive.
        let object = NonNull::new(unsafe { (self.api.heap_profile)((self.api.heap_profiler)(self.object)) })?;
        Some(HeapProfile { api: self.api, object })
    }

    /// Frees every object that is dead.
    pub fn collect_garbage(self) {
        // SAFETY: the isolate is alive.
        unsafe { (self.api.collect_garbage)(self.object) }
    }

    /// Has V8 call `callback` before each collection, until the result is dropped. A callback may allocate, and must
    /// run no JavaScript.
    pub fn before_collections(self, callback: CollectionCallback) -> CollectionWatch {
        // The scavenger, and the minor and the major marking collectors.
        const COLLECTORS: c_int = 1 | 2 | 4;
        // SAFETY: the isolate is alive, and a function lives for ever.
        unsafe { (self.api.add_prologue)(self.object, callback, COLLECTORS) };
        CollectionWatch { isolate: self, callback }
    }
}

/// Keeps a callback among those that V8 calls before a collection.
pub struct CollectionWatch {
    isolate: Isolate,
    callback: CollectionCallback,
}

impl Drop for CollectionWatch {
    fn drop(&mut self) {
        // SAFETY: the isolate is alive, and has this callback.
        unsafe { (self.isolate.api.remove_prologue)(self.isolate.object, self.callback) }
    }
}

/// An `AllocationProfile`. It has only virtual functions.
pub struct HeapProfile {
    api: &'static Api,
    object: NonNull<c_void>,
}

#[repr(C)]
struct HeapProfileVtable {
    root: unsafe extern "C" fn(Object) -> *const RawHeapNode,
    samples: unsafe extern "C" fn(Object) -> *const Vector<u64>,
    destruct: Object,
    destruct_and_free: unsafe extern "C" fn(Object),
}

/// libstdc++'s `std::vector`.
#[repr(C)]
struct Vector<T> {
    start: *const T,
    end: *const T,
    end_of_room: *const T,
}

impl<T> Vector<T> {
    fn items(&self) -> &[T] {
        if self.start == self.end {
            return &[];
        }
        // SAFETY: one of these is only ever a reference into a live vector.
        unsafe { std::slice::from_raw_parts(self.start, self.end.offset_from_unsigned(self.start)) }
    }
}

/// `AllocationProfile::Node`.
#[repr(C)]
struct RawHeapNode {
    name: Object,
    url: Object,
    script_id: c_int,
    start_position: c_int,
    line: c_int,
    column: c_int,
    id: u32,
    children: Vector<*const RawHeapNode>,
    allocations: Vector<RawAllocation>,
}

/// `AllocationProfile::Allocation`.
#[repr(C)]
struct RawAllocation {
    size: usize,
    count: c_uint,
}

/// `AllocationProfile::Sample`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct HeapSample {
    pub node_id: u32,
    /// In bytes.
    pub size: usize,
    count: c_uint,
    /// It rises with each sample that is taken.
    pub serial: u64,
}

impl HeapProfile {
    fn vtable(&self) -> &HeapProfileVtable {
        // SAFETY: a C++ object with virtual functions starts with the address of their table.
        unsafe { &**self.object.as_ptr().cast::<*const HeapProfileVtable>() }
    }

    pub fn root(&self) -> HeapNode<'_> {
        // SAFETY: the profile is alive, and always has a root.
        HeapNode(unsafe { &*(self.vtable().root)(self.object.as_ptr()) })
    }

    /// The sampled objects that have not been collected.
    pub fn samples(&self) -> impl Iterator<Item = HeapSample> {
        // SAFETY: the profile is alive, and holds the vector.
        let words = unsafe { &*(self.vtable().samples)(self.object.as_ptr()) };
        let width = if self.api.has_live_flags { 5 } else { 4 };
        let count = (words.end.addr() - words.start.addr()) / (width * size_of::<u64>());
        // SAFETY: each sample is `width` words, and starts as a `HeapSample` does.
        (0..count).map(move |index| unsafe { words.start.add(index * width).cast::<HeapSample>().read() })
    }
}

impl Drop for HeapProfile {
    fn drop(&mut self) {
        // SAFETY: V8 gave the profile to us, and its nodes borrowed it, so they are gone.
        unsafe { (self.vtable().destruct_and_free)(self.object.as_ptr()) }
    }
}

#[derive(Clone, Copy)]
pub struct HeapNode<'profile>(&'profile RawHeapNode);

impl<'profile> HeapNode<'profile> {
    pub fn id(self) -> u32 {
        self.0.id
    }

    pub fn name(self) -> JsString<'profile> {
        JsString(self.0.name, PhantomData)
    }

    pub fn url(self) -> JsString<'profile> {
        JsString(self.0.url, PhantomData)
    }

    /// What tells the function from all others. `None` if it has no script.
    pub fn identity(self) -> Option<(i32, i32)> {
        (self.0.script_id > 0).then_some((self.0.script_id, self.0.start_position))
    }

    /// The function's line and column, from 1, or 0 if unknown.
    pub fn start(self) -> (u32, u32) {
        (self.0.line.max(0) as u32, self.0.column.max(0) as u32)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        // SAFETY: the profile is alive, and holds every node.
        self.0.children.items().iter().map(|&child| Self(unsafe { &*child }))
    }

    /// Each size of object in bytes, and how many there are of it.
    pub fn allocations(self) -> impl Iterator<Item = (i64, i64)> {
        self.0.allocations.items().iter().map(|allocation| (allocation.size as i64, allocation.count.into()))
    }
}
