//! Errors cross as JSON. JavaScript makes the real one, so that `instanceof` holds in every realm.

use crate::Error;
use crate::error::Advice;

#[derive(serde::Serialize)]
pub struct Fault<'a> {
    code: &'static str,
    reason: &'a str,
    path: Option<String>,
    offset: Option<usize>,
    advice: &'a [Advice],
}

impl<'a> From<&'a Error> for Fault<'a> {
    fn from(error: &'a Error) -> Self {
        let (code, reason, path) = (error.code().name(), error.cause(), error.path());
        Self { code, reason, path, offset: error.offset(), advice: error.advice() }
    }
}

impl From<Error> for napi::Error {
    #[cold]
    #[inline(never)]
    fn from(error: Error) -> Self {
        Self::from_reason(serde_json::to_string(&Fault::from(&error)).unwrap_or_else(|_| error.to_string()))
    }
}
