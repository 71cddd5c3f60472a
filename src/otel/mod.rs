//! OpenTelemetry's profiles signal (opentelemetry-proto 1.11.1), and conversion to and from pprof.

mod attributes;
mod datadog;
mod dictionary;
mod from_pprof;
mod labels;
mod lookup;
mod messages;
mod source;
mod to_pprof;

pub use from_pprof::Request;
pub use messages::*;
pub use to_pprof::to_pprof;

use crate::schema::{Footprint, Memory, Message};
use crate::{Code, Error, Result, container, memory, pprof};

#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Options {
    /// Follows dd-trace's conventions for times and spans.
    pub datadog: bool,
    pub max_bytes: usize,
    /// The limit on each parsed input, and on the result.
    pub max_memory: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            datadog: false,
            max_bytes: container::DEFAULT_MAX_BYTES,
            max_memory: memory::DEFAULT_MAX_MEMORY,
        }
    }
}

impl Options {
    fn parse<M: Message>(self, bytes: &[u8]) -> Result<M> {
        Footprint { memory: Memory::Native, limit: self.max_memory }.check(M::DESCRIPTOR, bytes)?;
        M::decode(bytes).map_err(|error| container::explain(error, bytes))
    }

    /// Reads a pprof file, compressed or not.
    pub fn read_pprof(self, bytes: &[u8]) -> Result<pprof::Profile> {
        self.parse(&container::unpack(bytes, self.max_bytes)?)
    }

    /// Reads an OTLP file, compressed or not.
    pub fn read_otlp(self, bytes: &[u8]) -> Result<ProfilesData> {
        let bytes = container::unpack(bytes, self.max_bytes)?;
        // pprof often parses as OTLP that holds nothing, but only pprof has a string table at the top.
        if self.parse::<pprof::StringTable>(&bytes).is_ok_and(|table| !table.string_table.is_empty()) {
            return Err(Error::new(
                Code::WrongFormat,
                "this is pprof, not OTLP; convert it with fromPprof()",
            ));
        }
        self.parse(&bytes)
    }
}
