//! Errors cross as JSON. JavaScript makes the real one, so that `instanceof` holds in every realm.

use crate::Error;
use crate::error::Advice;

/// The fields of an error, as JavaScript gets them.
#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Fault<'a> {
    code: &'static str,
    reason: &'a str,
    path: Option<String>,
    first_step: Option<(&'static str, Option<usize>)>,
    offset: Option<usize>,
    advice: &'a [Advice],
    undecided_paths: &'a [String],
}

impl<'a> From<&'a Error> for Fault<'a> {
    fn from(error: &'a Error) -> Self {
        Self {
            code: error.code().name(),
            reason: error.cause(),
            path: error.path(),
            first_step: error.first_step(),
            offset: error.offset(),
            advice: error.advice(),
            undecided_paths: error.undecided_paths(),
        }
    }
}

impl From<Error> for napi::Error {
    #[cold]
    #[inline(never)]
    fn from(error: Error) -> Self {
        Self::from_reason(serde_json::to_string(&Fault::from(&error)).unwrap_or_else(|_| error.to_string()))
    }
}
