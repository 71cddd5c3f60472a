//! Writes JSON within a budget of memory, since the input decides its size.

use std::io;

use serde::{Serialize, Serializer};
use serde_json::ser::{CompactFormatter, Formatter};
use ts_rs::TS;

use crate::memory::Budget;
use crate::{Code, Error, Result};

/// An integer that is written as a decimal string, which no parser rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, TS)]
#[ts(type = "string")]
pub struct Big(pub i128);

impl Serialize for Big {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

pub fn to_json(value: &impl Serialize, budget: Budget) -> Result<Vec<u8>> {
    to_json_with(CompactFormatter, value, budget)
}

/// [`to_json`] for a format that has its own way to spell some values.
pub fn to_json_with(formatter: impl Formatter, value: &impl Serialize, budget: Budget) -> Result<Vec<u8>> {
    let mut output = BudgetedOutput { bytes: Vec::new(), budget };
    value
        .serialize(&mut serde_json::Serializer::with_formatter(&mut output, formatter))
        .map_err(our_error)?;
    Ok(output.bytes)
}

/// Takes the budget's error out of its wrappers. Any other error is a fault of ours.
fn our_error(error: serde_json::Error) -> Error {
    io::Error::from(error).downcast().unwrap_or_else(|other| Error::new(Code::Internal, other.to_string()))
}

struct BudgetedOutput {
    bytes: Vec<u8>,
    budget: Budget,
}

impl io::Write for BudgetedOutput {
    // Not inlined: it would be copied into every step of every serialiser.
    #[inline(never)]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.budget.extend(&mut self.bytes, bytes).map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
