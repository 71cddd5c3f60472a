//! From a model to the bytes of a file, in any format that has a writer.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{FORMATS, Origin};
use crate::profile::Model;
use crate::{Code, Error, Result};

/// One way of writing a format. The reader's `encodeAs` and the command line's `--to` offer each by its name.
pub struct Writer {
    pub name: &'static str,
    /// The endings of a file's name that ask for it.
    pub extensions: &'static [&'static str],
    /// Whether the output may be shown on a terminal.
    pub is_text: bool,
    /// The names of its options, which are the fields of the type that `write` makes with [`own_options`].
    pub options: &'static [&'static str],
    pub(super) write: fn(&Model, &Origin, Value) -> Result<Vec<u8>>,
}

pub fn writers() -> impl Iterator<Item = &'static Writer> {
    FORMATS.iter().flat_map(|format| format.writers)
}

/// Writes a profile with the writer called `name`. `options` is an object with that writer's options.
pub fn write(model: &Model, origin: &Origin, name: &str, options: Value) -> Result<Vec<u8>> {
    let writer = writers().find(|writer| writer.name == name);
    let writer =
        writer.ok_or_else(|| Error::new(Code::InvalidArgument, format!("no writer is called {name}")))?;
    (writer.write)(model, origin, options)
}

/// Reads a writer's options as its own type.
pub(super) fn own_options<T: DeserializeOwned>(options: Value) -> Result<T> {
    serde_json::from_value(options).map_err(|error| Error::new(Code::InvalidArgument, error.to_string()))
}
