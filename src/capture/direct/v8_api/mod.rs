//! Every call into V8's C++ interface, behind safe types. `v8-profiler.h` and `v8-isolate.h` declare what is used.
//!
//! The functions are looked up in the running process by their mangled names. A name covers the arguments, but not
//! the result or the layout of a struct. So nothing is called unless this V8 is one of those [`TESTED`] on this
//! platform. That is the invariant which every `unsafe` block here relies on, beside the one that it names.
//! None of the types is `Send`, so each stays on its isolate's thread.

mod alarm;
mod cpu;
mod heap;

pub use alarm::Alarm;
pub use cpu::{CpuNode, CpuProfile, CpuProfiler, ProfileId};
pub use heap::{CollectionWatch, HeapNode, HeapProfile};

use std::env::consts::{ARCH, OS};
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::marker::PhantomData;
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

/// Those of [`TESTED`] whose `AllocationProfile::Sample` ends in a flag that says whether its object is alive.
const WITH_LIVE_FLAGS: [&str; 1] = [NODE_26];

/// An object of V8, of which only the address is used.
type Object = *mut c_void;

/// Takes the isolate, and a pointer that is not used.
pub type InterruptCallback = extern "C" fn(Object, Object);

/// Takes the isolate, the kind of collection, and its flags.
pub type CollectionCallback = extern "C" fn(Object, c_int, c_int);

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
            has_live_flags: bool,
            $($name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
        }

        impl Api {
            fn look_up(has_tick_columns: bool, has_live_flags: bool) -> Option<Self> {
                Some(Self {
                    has_tick_columns,
                    has_live_flags,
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
    request_interrupt: fn(Object, InterruptCallback, Object) = c"_ZN2v87Isolate16RequestInterruptEPFvPS0_PvES2_";
    collect_garbage: fn(Object) = c"_ZN2v87Isolate21LowMemoryNotificationEv";
    add_prologue: fn(Object, CollectionCallback, c_int) =
        c"_ZN2v87Isolate21AddGCPrologueCallbackEPFvPS0_NS_6GCTypeENS_15GCCallbackFlagsEES2_";
    remove_prologue: fn(Object, CollectionCallback) =
        c"_ZN2v87Isolate24RemoveGCPrologueCallbackEPFvPS0_NS_6GCTypeENS_15GCCallbackFlagsEE";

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
    Some(unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) }).filter(|address| !address.is_null())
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
            is_among(TESTED).then(|| Self::look_up(is_among(&WITH_TICK_COLUMNS), is_among(&WITH_LIVE_FLAGS)))?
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
}
