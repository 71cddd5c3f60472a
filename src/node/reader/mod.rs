//! The binding of `pprof-format-native/reader`. Lists cross as the bytes of JSON, with sums as strings.

mod lookup;
mod merge;
mod open;
mod report;

use super::{Handle, Output};
use crate::Result;
use crate::formats::{self, Opened};

type Reader = Handle<Opened>;

fn hold(opened: Opened) -> Reader {
    let size = opened.model.size();
    Handle::new(opened, size)
}

fn json(reader: &Opened, value: &impl serde::Serialize) -> Result<Output> {
    formats::to_json(value, reader.model.budget()).map(Output)
}
