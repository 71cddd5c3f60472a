//! The binding of `./v8`. The sources are profiles, and then perhaps their measurements.

mod table;

use napi_derive::napi;

use super::source::{Given, entry};
use super::{Output, parse_json};
use crate::formats::v8::{self, Costs, CpuProfile, Document, Energy, Metrics, Places, Span};
use crate::formats::{Options, Source};
use crate::report::accounting;
use crate::{Code, Error, Result, memory};
use table::{AccountTable, NodeTable};

fn read(sources: &[&Source], options: &Options) -> Result<(CpuProfile, Option<Metrics>)> {
    let (profiles, metrics) = sources.split_at(sources.len() - usize::from(options.measured));
    let read = |(at, source): (usize, &&Source)| {
        let place =
            |error: Error| if options.threads.is_empty() { error } else { error.within_item("source", at) };
        let mut profile = Document::of(source, options).and_then(Document::into_cpu).map_err(place)?;
        profile
            .threads
            .iter_mut()
            .for_each(|thread| thread.name = thread.name.take().or(options.threads.get(at).cloned()));
        Ok(profile)
    };
    let profile = CpuProfile::join(profiles.iter().enumerate().map(read).collect::<Result<_>>()?)?;
    Ok((profile, metrics.first().map(|metrics| Metrics::parse(&metrics.unpacked(options)?)).transpose()?))
}

fn analyse(sources: &[&Source], options: &Options) -> Result<(Costs, Places, CpuProfile)> {
    let (profile, metrics) = read(sources, options)?;
    Ok((profile.costs(metrics.as_ref(), options)?, profile.places(options)?, profile))
}

fn convert_cpu(sources: &[&Source], options: &Options) -> Result<Output> {
    let (profile, metrics) = read(sources, options)?;
    options.apply(profile.to_model(metrics.as_ref(), options)?)?.encode().map(Output)
}

fn convert_heap(sources: &[&Source], options: &Options) -> Result<Output> {
    if !options.threads.is_empty() {
        return Err(Error::new(
            Code::InvalidArgument,
            "expected one heap profile, got a list; merge() adds them up",
        ));
    }
    Document::of(sources[0], options)?
        .into_heap()?
        .to_model(options)?
        .dated(options.time_nanos)?
        .encode()
        .map(Output)
}

fn account(sources: &[&Source], options: &Options) -> Result<AccountTable> {
    let (costs, places, profile) = analyse(sources, options)?;
    table::of_accounts(
        &accounting::account(&profile.tree, &costs, &places)?,
        &profile,
        &costs,
        places,
        options.heap_limit,
    )
}

fn model(sources: &[&Source], options: &Options) -> Result<NodeTable> {
    let (costs, places, profile) = analyse(sources, options)?;
    table::of_nodes(&profile, &costs, places, options.heap_limit)
}

entry!(convert_cpu -> Output, v8_convert_cpu, v8_convert_cpu_async);
entry!(convert_heap -> Output, v8_convert_heap, v8_convert_heap_async);
entry!(account -> AccountTable, v8_account, v8_account_async);
entry!(model -> NodeTable, v8_model, v8_model_async);

/// The CPU and RAM energy of each node in turn, for a model that JavaScript holds.
#[napi(catch_unwind)]
pub fn v8_spread(
    metrics: Vec<Given>,
    options: String,
    start_time: i64,
    spans: &[f64],
    node_count: u32,
) -> napi::Result<Output<f64>> {
    let (options, mut energies) = (&parse_json(&options)?, memory::filled(0.0, 2 * node_count as usize)?);
    let span = |&[node, start, end, idle]: &[f64; 4]| Span {
        node: node as u32,
        start: start as i64,
        end: end as i64,
        is_idle: idle != 0.0,
    };
    let (spans, metrics) =
        (memory::collect(spans.as_chunks().0.iter().map(span))?, metrics[0].0.unpacked(options)?);
    v8::spread(&Metrics::parse(&metrics)?, options, start_time, &spans, |node, Energy { cpu, ram }| {
        energies[2 * node] += cpu;
        energies[2 * node + 1] += ram;
    })?;
    Ok(Output(energies))
}
