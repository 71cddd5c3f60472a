//! JSON whose size the input decides.

use std::io;

use crate::memory::Budget;
use crate::{Code, Error, Result, memory};

struct Limited {
    bytes: Vec<u8>,
    budget: Budget,
}

impl io::Write for Limited {
    // Not inlined: it would be copied into every step of every serialiser.
    #[inline(never)]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let room =
            self.budget.charge(bytes.len()).and_then(|()| memory::reserve(&mut self.bytes, bytes.len()));
        room.map_err(io::Error::other)?;
        self.bytes.extend_from_slice(bytes);
        Ok(bytes.len())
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
