//! The binding of `./v8`. Each function takes a `Request` as JSON, then the bytes of the profile and of the
//! measurements, unless the request has their paths, then the profile's words if it came as a tape.

mod request;
mod table;

use napi_derive::napi;

use super::{Job, Output, Pending};
use crate::Result;
use crate::v8::{self, Costs, CpuProfile, Energy, Places};
use request::Inputs;
use table::Table;

fn analyse(inputs: &Inputs) -> Result<(CpuProfile, Costs, Places)> {
    let profile = inputs.document()?.into_cpu()?;
    let costs = profile.costs(inputs.measured()?.as_ref())?;
    let places = Places::find(&profile.frames, &inputs.request.sources)?;
    Ok((profile, costs, places))
}

fn convert_cpu(inputs: &Inputs) -> Result<Output> {
    let (profile, costs, places) = analyse(inputs)?;
    v8::cpu_to_pprof(&profile, &costs, &places)?.encode().map(Output)
}

fn convert_heap(inputs: &Inputs) -> Result<Output> {
    let profile = inputs.document()?.into_heap()?;
    v8::heap_to_pprof(&profile, &Places::find(&profile.frames, &inputs.request.sources)?)?
        .encode()
        .map(Output)
}

fn account(inputs: &Inputs) -> Result<Table> {
    let (profile, costs, places) = analyse(inputs)?;
    let accounts = v8::account(&profile.tree, &costs, &places)?;
    table::of_accounts(&accounts, &profile, &costs, places, inputs.request.heap_limit)
}

fn model(inputs: &Inputs) -> Result<Table> {
    let (profile, costs, places) = analyse(inputs)?;
    table::of_model(&profile, &costs, places, inputs.request.heap_limit)
}

/// Exports `$work` twice: to run now on borrowed bytes, and on the pool on a copy.
macro_rules! export {
    ($work:ident -> $result:ty, $now:ident, $later:ident) => {
        #[napi(catch_unwind)]
        pub fn $now(
            request: String,
            source: &[u8],
            metrics: Option<&[u8]>,
            words: Option<&[i32]>,
        ) -> napi::Result<$result> {
            Ok($work(&Inputs::borrow(&request, source, metrics, words)?)?)
        }

        #[napi(catch_unwind)]
        pub fn $later(
            request: String,
            source: &[u8],
            metrics: Option<&[u8]>,
            words: Option<&[i32]>,
        ) -> napi::Result<Pending<$result>> {
            let inputs = Inputs::copy(&request, source, metrics, words)?;
            Ok(Job::spawn(move || $work(&inputs)))
        }
    };
}

export!(convert_cpu -> Output, v8_convert_cpu, v8_convert_cpu_async);
export!(convert_heap -> Output, v8_convert_heap, v8_convert_heap_async);
export!(account -> Table, v8_account, v8_account_async);
export!(model -> Table, v8_model, v8_model_async);

/// The CPU and RAM energy of each node in turn, for a model that JavaScript holds.
#[napi(catch_unwind)]
pub fn v8_spread(
    request: String,
    metrics: Option<&[u8]>,
    start_time: i64,
    times: &[f64],
    samples: &[f64],
    node_count: u32,
) -> napi::Result<Output<f64>> {
    let mut energies = crate::memory::with_capacity(2 * node_count as usize)?;
    energies.resize(2 * node_count as usize, 0.0);
    if let Some(measured) = Inputs::borrow(&request, &[], metrics, None)?.measured()? {
        let mut whole_times = crate::memory::with_capacity(times.len())?;
        whole_times.extend(times.iter().map(|&time| time as i64));
        v8::spread(&measured, start_time, &whole_times, |sample, Energy { cpu, ram }| {
            energies[2 * samples[sample] as usize] += cpu;
            energies[2 * samples[sample] as usize + 1] += ram;
        })?;
    }
    Ok(Output(energies))
}
