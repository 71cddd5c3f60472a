//! The binding of `diff` and `compare`.

use napi_derive::napi;
use serde::Deserialize;

use super::Output;
use super::reader::{self, Reader};
use super::source::entry;
use crate::Result;
use crate::formats::{self, OpenOptions, Opened, Origin, Source};
use crate::json::to_json;
use crate::memory::{Budget, IndexSet};
use crate::report::compare::{self, Gate, GateSettings, Side, Subtraction};

/// What either entry takes. `Settings` is its own part, whose TypeScript is generated.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request<Settings> {
    #[serde(flatten)]
    options: OpenOptions,
    settings: Settings,
    /// How many of the sources, from the first, are the base.
    base_count: usize,
}

/// The second source minus the first.
fn subtract(sources: &[&Source], request: &Request<Subtraction>) -> Result<Reader> {
    let options = &request.options;
    let next = formats::open(sources[1], options).map_err(|error| error.within("next"))?;
    let base = formats::open(sources[0], options).map_err(|error| error.within("base"))?;
    let (model, assumed) =
        compare::difference(&base.model, &next.model, request.settings, options.limits.max_memory)?;
    let inherited = next.origin.warnings.iter().chain(&base.origin.warnings).cloned();
    let warnings = IndexSet::from_iter(inherited.chain(assumed)).into_iter().collect();
    Ok(reader::hand_over(Opened { model, origin: Origin { warnings, ..Origin::default() } }.into()))
}

/// The JSON of a `Comparison`. The gate takes the next runs first.
fn judge(sources: &[&Source], request: &Request<GateSettings>) -> Result<Output> {
    let options = &request.options;
    let mut gate = Gate::new(request.settings.clone(), options.limits.max_memory);
    let (base, next) = sources.split_at(request.base_count);
    for (runs, side, name) in [(next, Side::Next, "next"), (base, Side::Base, "base")] {
        for (index, source) in runs.iter().enumerate() {
            let added = formats::open(source, options).and_then(|opened| gate.add(&opened.model, side));
            added.map_err(|error| error.within_item(name, index))?;
        }
    }
    to_json(&gate.finish()?, Budget::new(options.limits.max_memory)).map(Output)
}

entry!(subtract -> Reader, diff, diff_async);
entry!(judge -> Output, compare, compare_async);
