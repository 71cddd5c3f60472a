//! The binding of the conversions in `./otel`.

use napi_derive::napi;

use super::Output;
use super::source::entry;
use crate::formats::Source;
use crate::formats::otlp::{self, FromOtlpRequest, ToOtlpRequest};
use crate::schema::{Footprint, Memory, Message};
use crate::{Result, pprof};

fn write_request(sources: &[&Source], request: &ToOtlpRequest) -> Result<Output> {
    otlp::convert(sources, &request.input, &request.output).map(Output)
}

/// Each profile of an OTLP request, encoded as pprof.
fn read_request(sources: &[&Source], request: &FromOtlpRequest) -> Result<Vec<Output>> {
    let bytes = sources[0].unpacked(&request.limits)?;
    let models = otlp::to_models(&bytes, request.options, &request.limits)?;
    drop(bytes);
    let encoded = models.into_iter().map(|model| model.encode().map(Output)).collect::<Result<Vec<_>>>()?;
    // JavaScript decodes them one by one, but they must fit in its heap together.
    let footprint = Footprint { memory: Memory::Heap { bigints: true }, limit: request.heap_limit };
    footprint.check_all(pprof::Profile::DESCRIPTOR, &mut encoded.iter().map(|bytes| &bytes.0[..]))?;
    Ok(encoded)
}

entry!(write_request -> Output, to_otlp, to_otlp_async);
entry!(read_request -> Vec<Output>, from_otlp, from_otlp_async);
