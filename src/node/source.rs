//! The one way in which profiles cross, and the entries that take them.

use std::sync::{Arc, OnceLock};

use napi::bindgen_prelude::{FromNapiValue, Object, TypeName};
use napi::{ValueType, sys};
use napi_derive::napi;

use super::error::Fault;
use super::reader::{self, Reader};
use super::{Handle, Output, builder};
use crate::formats::{self, Options, Source, otlp, v8};
use crate::memory::{self, Budget};
use crate::schema::{Footprint, Memory, Message};
use crate::{Result, pprof, report};

/// A source whose bytes are borrowed for the call, or one that [`hold`] has copied.
pub struct Given<'a>(pub Arc<Source<'a>>);

pub type Held = Handle<Source<'static>>;

impl TypeName for Given<'_> {
    fn type_name() -> &'static str {
        "Source"
    }

    fn value_type() -> ValueType {
        ValueType::Object
    }
}

impl FromNapiValue for Given<'_> {
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> napi::Result<Self> {
        // SAFETY: the caller's guarantee about `env` and `value` is passed on.
        let fields = unsafe { Object::from_napi_value(env, value)? };
        let bytes = || fields.get::<&[u8]>("bytes").map(Option::unwrap_or_default);
        Ok(Self(Arc::new(match fields.get::<String>("kind")?.as_deref().unwrap_or_default() {
            "held" => return Ok(Self(required::<Held>(&fields, "id")?.value)),
            "file" => Source::File { path: required(&fields, "path")?, contents: OnceLock::new() },
            "inspected" => Source::Inspected {
                json: bytes()?.into(),
                words: required::<&[i32]>(&fields, "words")?.into(),
            },
            "reader" => Source::Opened(required::<Reader>(&fields, "id")?.value),
            "builder" => builder::snapshot(&required(&fields, "id")?, required(&fields, "times")?),
            _ => Source::Bytes(bytes()?.into()),
        })))
    }
}

fn required<T: FromNapiValue>(fields: &Object, name: &str) -> napi::Result<T> {
    Ok(fields.get(name)?.ok_or_else(crate::schema::mismatch)?)
}

/// Takes a snapshot, for work that is done later.
#[napi(catch_unwind)]
pub fn hold(source: Given) -> napi::Result<Held> {
    Ok(Handle::new(source.0.snapshot()?, 0))
}

/// Exports `$work` twice: to run now on what is given, and on the pool on what is held.
macro_rules! entry {
    ($work:ident -> $result:ty, $now:ident, $later:ident) => {
        #[napi(catch_unwind)]
        pub fn $now(sources: Vec<$crate::node::source::Given>, options: String) -> napi::Result<$result> {
            let sources: Vec<_> = sources.iter().map(|given| &*given.0).collect();
            Ok($work(&sources, &$crate::node::parse_json(&options)?)?)
        }

        #[napi(catch_unwind)]
        pub fn $later(
            sources: Vec<$crate::node::source::Held>,
            options: String,
        ) -> $crate::node::Pending<$result> {
            $crate::node::Job::spawn(move || {
                let sources: Vec<_> = sources.iter().map(|held| &**held).collect();
                $work(&sources, &$crate::node::parse_json(&options)?)
            })
        }
    };
}
pub(super) use entry;

fn opened(sources: &[&Source], options: &Options) -> Result<Reader> {
    formats::open(sources[0], options).map(reader::hand_over)
}

fn problems(sources: &[&Source], options: &Options) -> Result<Output> {
    let problems = formats::validate(sources[0], options)?;
    report::to_json(
        &Vec::from_iter(problems.iter().map(Fault::from)),
        Budget::new(memory::DEFAULT_MAX_MEMORY),
    )
    .map(Output)
}

fn request(sources: &[&Source], options: &Options) -> Result<Output> {
    otlp::convert(sources, options).map(Output)
}

/// They must fit in the heap together, which no single decode can tell.
fn profiles(sources: &[&Source], options: &Options) -> Result<Vec<Output>> {
    let models = otlp::to_models(&sources[0].unpacked(options)?, options)?;
    let encoded = models.into_iter().map(|model| model.encode().map(Output)).collect::<Result<Vec<_>>>()?;
    let footprint = Footprint { memory: Memory::Heap { bigints: true }, limit: options.heap_limit };
    footprint.check_all(pprof::Profile::DESCRIPTOR, &mut encoded.iter().map(|bytes| &bytes.0[..]))?;
    Ok(encoded)
}

fn texts(_: &[&Source], request: &v8::ExcerptRequest) -> Result<Output> {
    report::to_json(&v8::excerpts(request)?, Budget::new(memory::DEFAULT_MAX_MEMORY)).map(Output)
}

entry!(texts -> Output, excerpts, excerpts_async);
entry!(opened -> Reader, open, open_async);
entry!(problems -> Output, validate, validate_async);
entry!(request -> Output, to_otlp, to_otlp_async);
entry!(profiles -> Vec<Output>, from_otlp, from_otlp_async);
