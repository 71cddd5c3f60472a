//! The one way in which profiles cross from JavaScript.

use std::sync::{Arc, OnceLock};

use napi::bindgen_prelude::{FromNapiValue, Object, TypeName};
use napi::{ValueType, sys};
use napi_derive::napi;

use super::reader::Reader;
use super::{Handle, builder};
use crate::formats::Source;

/// A source whose bytes are borrowed for the call, or one that [`hold`] has copied.
pub struct Given<'a>(pub Arc<Source<'a>>);

/// A source that owns its bytes, so that a task can use it.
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
        let kind: String = required(&fields, "kind")?;
        let source = match kind.as_str() {
            "held" => return Ok(Self(required::<Held>(&fields, "id")?.value)),
            "file" => Source::File { path: required(&fields, "path")?, contents: OnceLock::new() },
            "inspected" => Source::Inspected {
                json: bytes()?.into(),
                words: required::<&[i32]>(&fields, "words")?.into(),
            },
            "reader" => Source::Opened(required::<Reader>(&fields, "id")?.value),
            "builder" => builder::snapshot(&required(&fields, "id")?, required(&fields, "times")?),
            _ => Source::Bytes(bytes()?.into()),
        };
        Ok(Self(Arc::new(source)))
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

/// Exports a function of sources and a request twice: `$now` runs it at once on sources that are given, and `$later`
/// runs it on the pool on sources that are held. The request crosses as JSON.
macro_rules! entry {
    ($work:ident -> $result:ty, $now:ident, $later:ident) => {
        #[napi(catch_unwind)]
        pub fn $now(sources: Vec<$crate::node::source::Given>, request: String) -> napi::Result<$result> {
            let sources: Vec<_> = sources.iter().map(|given| &*given.0).collect();
            Ok($work(&sources, &$crate::node::parse_json(&request)?)?)
        }

        #[napi(catch_unwind)]
        pub fn $later(
            sources: Vec<$crate::node::source::Held>,
            request: String,
        ) -> $crate::node::Pending<$result> {
            $crate::node::Job::spawn(move || {
                let sources: Vec<_> = sources.iter().map(|held| &**held).collect();
                $work(&sources, &$crate::node::parse_json(&request)?)
            })
        }
    };
}
pub(super) use entry;
