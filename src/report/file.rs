//! The whole profile, as the contents of a file.

use serde::Deserialize;
use serde_json::Value;
use ts_rs::TS;

use super::{Binary, Question, Subject};
use crate::{Result, container, formats};

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FileRequest {
    /// The name of a format's writer.
    writer: String,
    /// That writer's own options.
    #[ts(type = "Record<string, string | undefined>")]
    options: Value,
    /// Without a level, nothing is compressed.
    #[ts(optional)]
    gzip_level: Option<u32>,
}

impl Question for FileRequest {
    const NAME: &str = "file";
    type Answer<'a> = Binary;

    fn answer(self, Subject { model, origin }: Subject<'_>) -> Result<Binary> {
        let bytes = formats::write(model, origin, &self.writer, self.options)?;
        match self.gzip_level {
            Some(level) => container::gzip(&bytes, level).map(Binary),
            None => Ok(Binary(bytes)),
        }
    }
}
