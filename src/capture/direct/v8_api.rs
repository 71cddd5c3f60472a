//! Every call into V8's C++ interface, behind safe types. `v8-profiler.h` declares what is used here.
//!
//! The functions are looked up in the running process by their mangled names. A name covers the arguments, but not
//! the result or the layout of a struct. So nothing is called unless this V8 is one of those [`TESTED`] on this
//! platform. That is the invariant which every `unsafe` block here relies on, beside the one that it names.
//! None of the types is `Send`, so each stays on its isolate's thread.

use std::env::consts::{ARCH, OS};
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::marker::PhantomData;
use std::ptr::NonNull;
use std::sync::OnceLock;

// How the version of V8 begins in each major version of Node.js.
const NODE_18: &str = "10.2.";
const NODE_20: &str = "11.3.";
const NODE_22: &str = "12.4.";
const NODE_24: &str = "13.6.";
const NODE_26: &str = "14.6.";

const LIBC: &str = if cfg!(target_env = "gnu") {
    "gnu"
} else if cfg!(target_env = "musl") {
    "musl"
} else {
    ""
};

/// The versions with which the capture tests have run on this platform. `docs/platforms.md` says how to add one.
const TESTED: &[&str] = match (OS.as_bytes(), ARCH.as_bytes(), LIBC.as_bytes()) {
    (b"linux", b"x86_64", b"gnu") => &[NODE_18, NODE_20, NODE_22, NODE_24, NODE_26],
    (b"linux", b"aarch64", b"gnu") => &[NODE_18, NODE_20, NODE_22, NODE_24, NODE_26],
    (b"linux", b"x86_64", b"musl") => &[NODE_20, NODE_22, NODE_24, NODE_26],
    (b"linux", b"aarch64", b"musl") => &[NODE_22, NODE_24, NODE_26],
    _ => &[],
};

/// Those of [`TESTED`] whose `LineTick` has a column between its line and its count.
const WITH_TICK_COLUMNS: [&str; 1] = [NODE_26];

/// An object of V8, of which only the address is used.
type Object = *mut c_void;

/// A `Local<String>`, which is a pointer to a slot in a handle scope.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct JsString<'scope>(Object, PhantomData<&'scope ()>);

impl JsString<'_> {
    /// # Safety
    /// `local` is a `Local<String>` of this thread's isolate, whose handle scope outlives the result.
    pub unsafe fn from_raw(local: *mut c_void) -> Self {
        Self(local, PhantomData)
    }

    pub fn as_raw(self) -> *mut c_void {
        self.0
    }
}

/// `CpuProfilingResult`. It is small enough to come back in a register.
#[repr(C)]
struct Started {
    id: u32,
    /// 0 if the profile has started.
    status: c_int,
}

/// Declares the table of functions, and how it is filled. A method takes its object as its first argument.
macro_rules! functions {
    ($($name:ident: fn($($argument:ty),*) $(-> $result:ty)? = $symbol:literal;)*) => {
        struct Api {
            has_tick_columns: bool,
            $($name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
        }

        impl Api {
            fn look_up(has_tick_columns: bool) -> Option<Self> {
                Some(Self {
                    has_tick_columns,
                    // SAFETY: in a tested V8, the function of this name has this type.
                    $($name: unsafe {
                        std::mem::transmute::<Object, unsafe extern "C" fn($($argument),*) $(-> $result)?>(
                            symbol($symbol)?,
                        )
                    },)*
                })
            }
        }
    };
}

functions! {
    current_isolate: fn() -> Object = c"_ZN2v87Isolate10GetCurrentEv";
    heap_profiler: fn(Object) -> Object = c"_ZN2v87Isolate15GetHeapProfilerEv";

    new_profiler: fn(Object, c_int, c_int) -> Object =
        c"_ZN2v811CpuProfiler3NewEPNS_7IsolateENS_22CpuProfilingNamingModeENS_23CpuProfilingLoggingModeE";
    set_interval: fn(Object, c_int) = c"_ZN2v811CpuProfiler19SetSamplingIntervalEi";
    start: fn(Object, Object, bool) -> Started = c"_ZN2v811CpuProfiler5StartENS_5LocalINS_6StringEEEb";
    stop: fn(Object, u32) -> Object = c"_ZN2v811CpuProfiler4StopEj";
    dispose: fn(Object) = c"_ZN2v811CpuProfiler7DisposeEv";

    root: fn(Object) -> Object = c"_ZNK2v810CpuProfile14GetTopDownRootEv";
    start_time: fn(Object) -> i64 = c"_ZNK2v810CpuProfile12GetStartTimeEv";
    sample_count: fn(Object) -> c_int = c"_ZNK2v810CpuProfile15GetSamplesCountEv";
    sample: fn(Object, c_int) -> Object = c"_ZNK2v810CpuProfile9GetSampleEi";
    sample_time: fn(Object, c_int) -> i64 = c"_ZNK2v810CpuProfile18GetSampleTimestampEi";
    delete: fn(Object) = c"_ZN2v810CpuProfile6DeleteEv";

    node_id: fn(Object) -> c_uint = c"_ZNK2v814CpuProfileNode9GetNodeIdEv";
    name: fn(Object) -> *const c_char = c"_ZNK2v814CpuProfileNode18GetFunctionNameStrEv";
    url: fn(Object) -> *const c_char = c"_ZNK2v814CpuProfileNode24GetScriptResourceNameStrEv";
    script_id: fn(Object) -> c_int = c"_ZNK2v814CpuProfileNode11GetScriptIdEv";
    line: fn(Object) -> c_int = c"_ZNK2v814CpuProfileNode13GetLineNumberEv";
    column: fn(Object) -> c_int = c"_ZNK2v814CpuProfileNode15GetColumnNumberEv";
    child_count: fn(Object) -> c_int = c"_ZNK2v814CpuProfileNode16GetChildrenCountEv";
    child: fn(Object, c_int) -> Object = c"_ZNK2v814CpuProfileNode8GetChildEi";
    line_count: fn(Object) -> c_uint = c"_ZNK2v814CpuProfileNode15GetHitLineCountEv";
    line_ticks: fn(Object, *mut u32, c_uint) -> bool = c"_ZNK2v814CpuProfileNode12GetLineTicksEPNS0_8LineTickEj";

    start_heap: fn(Object, u64, c_int, c_int) -> bool =
        c"_ZN2v812HeapProfiler25StartSamplingHeapProfilerEmiNS0_13SamplingFlagsE";
    stop_heap: fn(Object) = c"_ZN2v812HeapProfiler24StopSamplingHeapProfilerEv";
    heap_profile: fn(Object) -> Object = c"_ZN2v812HeapProfiler20GetAllocationProfileEv";
}

#[cfg(target_os = "linux")]
fn symbol(name: &CStr) -> Option<Object> {
    // SAFETY: `name` ends in NUL.
    NonNull::new(unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) }).map(NonNull::as_ptr)
}

#[cfg(not(target_os = "linux"))]
fn symbol(_: &CStr) -> Option<Object> {
    None
}

impl Api {
    /// `None` unless this process has a tested V8.
    fn get() -> Option<&'static Self> {
        static API: OnceLock<Option<Api>> = OnceLock::new();
        API.get_or_init(|| {
            let version = Self::version()?;
            let is_among = |versions: &[&str]| versions.iter().any(|start| version.starts_with(start));
            // Only libstdc++ gives this function this name. Another C++ library may lay a vector out differently.
            symbol(
                c"_ZN2v811CpuProfiler5StartENS_19CpuProfilingOptionsESt10unique_ptrINS_24DiscardedSamplesDelegateESt14default_deleteIS3_EE",
            )?;
            is_among(TESTED).then(|| Self::look_up(is_among(&WITH_TICK_COLUMNS)))?
        })
        .as_ref()
    }

    /// V8's version, if it is Node's build of it.
    fn version() -> Option<&'static str> {
        let address = symbol(c"_ZN2v82V810GetVersionEv")?;
        // SAFETY: in every V8, `V8::GetVersion` takes nothing and returns a static C string.
        let version = unsafe {
            CStr::from_ptr(std::mem::transmute::<Object, unsafe extern "C" fn() -> *const c_char>(address)())
        };
        version.to_str().ok().filter(|version| version.contains("-node"))
    }
}

/// The isolate of this thread.
#[derive(Clone, Copy)]
pub struct Isolate {
    api: &'static Api,
    object: Object,
}

impl Isolate {
    /// `None` where V8 must not be called.
    ///
    /// # Safety
    /// JavaScript has called us on this thread. The result, and all that is made from it, is dropped before that
    /// thread's isolate is.
    pub unsafe fn current() -> Option<Self> {
        let api = Api::get()?;
        // SAFETY: by this function's contract, the thread has an isolate.
        let object = unsafe { (api.current_isolate)() };
        (!object.is_null()).then_some(Self { api, object })
    }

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
    pub(super) fn heap_profile(self) -> Option<HeapProfile> {
        // SAFETY: the isolate is alive.
        NonNull::new(unsafe { (self.api.heap_profile)((self.api.heap_profiler)(self.object)) })
            .map(HeapProfile)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct ProfileId(pub u32);

/// A sampler of the stack. It samples while any of its profiles is running.
pub struct CpuProfiler {
    api: &'static Api,
    object: Object,
    running: Vec<ProfileId>,
}

impl CpuProfiler {
    pub fn new(isolate: Isolate, interval_micros: u32) -> Self {
        const DEBUG_NAMING: c_int = 1;
        const LAZY_LOGGING: c_int = 0;
        let api = isolate.api;
        // SAFETY: the isolate is alive, and the interval is set before any profile runs, as V8 demands.
        let object = unsafe {
            let object = (api.new_profiler)(isolate.object, DEBUG_NAMING, LAZY_LOGGING);
            (api.set_interval)(object, interval_micros.clamp(1, c_int::MAX as u32) as c_int);
            object
        };
        Self { api, object, running: Vec::new() }
    }

    /// `None` if a running profile has the same title, or too many are running.
    pub fn start(&mut self, title: JsString) -> Option<ProfileId> {
        const RECORD_SAMPLES: bool = true;
        // SAFETY: the profiler and the title are alive.
        let Started { id, status } = unsafe { (self.api.start)(self.object, title.0, RECORD_SAMPLES) };
        let id = (status == 0).then_some(ProfileId(id))?;
        self.running.push(id);
        Some(id)
    }

    /// `None` if it is not running.
    pub fn stop(&mut self, id: ProfileId) -> Option<CpuProfile<'_>> {
        self.running.remove(self.running.iter().position(|&running| running == id)?);
        // SAFETY: the profiler is alive.
        let object = unsafe { (self.api.stop)(self.object, id.0) };
        (!object.is_null()).then(|| CpuProfile { api: self.api, object, profiler: PhantomData })
    }
}

impl Drop for CpuProfiler {
    fn drop(&mut self) {
        while let Some(&id) = self.running.last() {
            self.stop(id);
        }
        // SAFETY: no profile runs, and those that were stopped borrowed this, so they are gone.
        unsafe { (self.api.dispose)(self.object) }
    }
}

/// A profile that has stopped. V8's sampling thread no longer touches its tree.
pub struct CpuProfile<'profiler> {
    api: &'static Api,
    object: Object,
    profiler: PhantomData<&'profiler mut CpuProfiler>,
}

impl CpuProfile<'_> {
    fn node(&self, object: Object) -> CpuNode<'_> {
        CpuNode { api: self.api, object, profile: PhantomData }
    }

    pub fn root(&self) -> CpuNode<'_> {
        // SAFETY: the profile is alive.
        self.node(unsafe { (self.api.root)(self.object) })
    }

    /// In microseconds.
    pub fn start_time(&self) -> i64 {
        // SAFETY: the profile is alive.
        unsafe { (self.api.start_time)(self.object) }
    }

    /// Each sample's node, and its time in microseconds.
    pub fn samples(&self) -> impl ExactSizeIterator<Item = (CpuNode<'_>, i64)> {
        let Self { api, object, .. } = *self;
        // SAFETY: the profile is alive, and each index is below its count.
        unsafe {
            (0..(api.sample_count)(object))
                .map(move |index| (self.node((api.sample)(object, index)), (api.sample_time)(object, index)))
        }
    }
}

impl Drop for CpuProfile<'_> {
    fn drop(&mut self) {
        // SAFETY: the profile is ours, and its nodes borrowed it, so they are gone.
        unsafe { (self.api.delete)(self.object) }
    }
}

#[derive(Clone, Copy)]
pub struct CpuNode<'profile> {
    api: &'static Api,
    object: Object,
    profile: PhantomData<&'profile ()>,
}

// SAFETY, for each block here: the node's profile is alive, and holds the node's texts and children.
impl<'profile> CpuNode<'profile> {
    pub fn id(self) -> u32 {
        unsafe { (self.api.node_id)(self.object) }
    }

    pub fn name(self) -> &'profile CStr {
        unsafe { CStr::from_ptr((self.api.name)(self.object)) }
    }

    pub fn url(self) -> &'profile CStr {
        unsafe { CStr::from_ptr((self.api.url)(self.object)) }
    }

    pub fn has_script(self) -> bool {
        unsafe { (self.api.script_id)(self.object) > 0 }
    }

    /// The function's line and column, from 1, or 0 if unknown.
    pub fn start(self) -> (u32, u32) {
        unsafe { ((self.api.line)(self.object).max(0) as u32, (self.api.column)(self.object).max(0) as u32) }
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let count = unsafe { (self.api.child_count)(self.object) };
        (0..count).map(move |index| Self { object: unsafe { (self.api.child)(self.object, index) }, ..self })
    }

    /// Each line on which the node was sampled, and how often. A line may come more than once.
    pub fn line_ticks(self) -> impl Iterator<Item = (u32, u32)> {
        let width = if self.api.has_tick_columns { 3 } else { 2 };
        let count = unsafe { (self.api.line_count)(self.object) };
        // A `LineTick` is `width` 32-bit numbers, so this has room for all that V8 writes.
        let mut words = vec![0; width * count as usize];
        let is_filled = count > 0 && unsafe { (self.api.line_ticks)(self.object, words.as_mut_ptr(), count) };
        let filled = if is_filled { count as usize } else { 0 };
        (0..filled)
            .map(move |tick| ((words[tick * width] as i32).max(0) as u32, words[tick * width + width - 1]))
    }
}

/// An `AllocationProfile`. It has only virtual functions.
pub(super) struct HeapProfile(NonNull<c_void>);

#[repr(C)]
struct HeapProfileVtable {
    root: unsafe extern "C" fn(Object) -> *const RawHeapNode,
    samples: Object,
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

impl HeapProfile {
    fn vtable(&self) -> &HeapProfileVtable {
        // SAFETY: a C++ object with virtual functions starts with the address of their table.
        unsafe { &**self.0.as_ptr().cast::<*const HeapProfileVtable>() }
    }

    pub fn root(&self) -> HeapNode<'_> {
        // SAFETY: the profile is alive, and always has a root.
        HeapNode(unsafe { &*(self.vtable().root)(self.0.as_ptr()) })
    }
}

impl Drop for HeapProfile {
    fn drop(&mut self) {
        // SAFETY: V8 gave the profile to us, and its nodes borrowed it, so they are gone.
        unsafe { (self.vtable().destruct_and_free)(self.0.as_ptr()) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct HeapNode<'profile>(&'profile RawHeapNode);

impl<'profile> HeapNode<'profile> {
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
