//! JSON whose size the input decides.

use std::io;

use crate::memory::Budget;
use crate::{Code, Error, Result};

/// An integer that is written as a decimal string, which no parser rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Big(pub i128);

impl serde::Serialize for Big {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

struct Limited {
    bytes: Vec<u8>,
    budget: Budget,
}

impl io::Write for Limited {
    // Not inlined: it would be copied into every step of every serialiser.
    #[inline(never)]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.budget.extend(&mut self.bytes, bytes).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn to_json(value: &impl serde::Serialize, budget: Budget) -> Result<Vec<u8>> {
    let mut output = Limited { bytes: Vec::new(), budget };
    serde_json::to_writer(&mut output, value).map_err(|error| {
        io::Error::from(error)
            .downcast()
            .unwrap_or_else(|error| Error::new(Code::Internal, error.to_string()))
    })?;
    Ok(output.bytes)
}
