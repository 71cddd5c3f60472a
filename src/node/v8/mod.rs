//! The binding of `./v8`.

mod table;

use napi_derive::napi;

use super::source::{Given, entry};
use super::{Output, parse_json};
use crate::formats::Source;
use crate::formats::v8::{
    self, AccountRequest, CpuAnalysis, CpuConversion, Energy, HeapConversion, Metrics, Span, SpreadRequest,
};
use crate::report::accounting;
use crate::{Result, memory};
use table::{AccountTable, NodeTable};

fn convert_cpu(sources: &[&Source], request: &CpuConversion) -> Result<Output> {
    request.run(sources)?.encode().map(Output)
}

fn convert_heap(sources: &[&Source], request: &HeapConversion) -> Result<Output> {
    request.run(sources[0])?.encode().map(Output)
}

fn account(sources: &[&Source], request: &AccountRequest) -> Result<AccountTable> {
    let profile = request.read(sources)?;
    let accounts = accounting::account(&profile.tree, &profile.costs, &profile.places)?;
    table::of_accounts(&accounts, profile, request.analysis.heap_limit)
}

fn model(sources: &[&Source], request: &CpuAnalysis) -> Result<NodeTable> {
    let (profile, costs, places) = request.input.analyse(sources)?;
    table::of_nodes(&profile, &costs, places, request.heap_limit)
}

entry!(convert_cpu -> Output, v8_convert_cpu, v8_convert_cpu_async);
entry!(convert_heap -> Output, v8_convert_heap, v8_convert_heap_async);
entry!(account -> AccountTable, v8_account, v8_account_async);
entry!(model -> NodeTable, v8_model, v8_model_async);

/// A sample as a `NodeTable` has it.
fn to_span(&[node, start, end, idle]: &[f64; 4]) -> Span {
    Span { node: node as u32, start: start as i64, end: end as i64, is_idle: idle != 0.0 }
}

/// Spreads measurements over the samples of a model that JavaScript holds. Returns the CPU and the RAM energy of each
/// node in turn.
#[napi(catch_unwind)]
pub fn v8_spread(sources: Vec<Given>, request: String, spans: &[f64]) -> napi::Result<Output<f64>> {
    let SpreadRequest { limits, alignment, start_time, node_count } = parse_json(&request)?;
    let spans = memory::collect(spans.as_chunks().0.iter().map(to_span))?;
    let metrics = Metrics::parse(&sources[0].0.unpacked(&limits)?)?.aligned(alignment);
    let mut energies = memory::filled(0.0, 2 * node_count)?;
    v8::spread(&metrics, start_time, &spans, |node, Energy { cpu, ram }| {
        energies[2 * node] += cpu;
        energies[2 * node + 1] += ram;
    })?;
    Ok(Output(energies))
}
