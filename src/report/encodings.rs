//! The whole profile, as the contents of a file.

use serde::Deserialize;
use ts_rs::TS;

use super::{Binary, Question, Subject};
use crate::formats::folded;
use crate::{Result, container};

/// Folded text: one line for each distinct stack.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FoldedRequest {
    #[ts(optional)]
    sample_type: Option<String>,
}

impl Question for FoldedRequest {
    const NAME: &str = "folded";
    type Answer<'a> = Binary;

    fn answer(self, subject: Subject<'_>) -> Result<Binary> {
        folded::write(subject.model, subject.column(&self.sample_type)?).map(Binary)
    }
}

/// An encoded `Profile`.
#[derive(Deserialize, TS)]
pub struct PprofRequest {
    /// The level of gzip. Without one, nothing is compressed.
    #[ts(optional)]
    level: Option<u32>,
}

impl Question for PprofRequest {
    const NAME: &str = "pprof";
    type Answer<'a> = Binary;

    fn answer(self, subject: Subject<'_>) -> Result<Binary> {
        let bytes = subject.model.encode()?;
        match self.level {
            Some(level) => container::gzip(&bytes, level).map(Binary),
            None => Ok(Binary(bytes)),
        }
    }
}
