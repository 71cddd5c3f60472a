//! What the targets check beyond not crashing: round trips, and sums that must agree.

use std::fmt::Debug;

use pprof_format_native::analysis::{By, Direction, Merger, Model, Role, Sort};
use pprof_format_native::formats::{self, Format, OpenOptions, flame, folded};
use pprof_format_native::pprof::Builder;
use pprof_format_native::schema::{Footprint, Memory, Message, TapeOut};
use pprof_format_native::v8::{self, CpuProfile, Measured, Places, Sources};
use pprof_format_native::{Code, Result, otel};

pub const MAX_BYTES: usize = 1 << 18;
const MAX_MEMORY: usize = 4 << 20;

pub fn conversion(datadog: bool) -> otel::Options {
    otel::Options { datadog, max_bytes: 16 * MAX_BYTES, max_memory: MAX_MEMORY }
}

pub fn sources() -> Sources {
    Sources { root_dir: "/absent".into(), packages: Vec::new(), source_maps: false, verdicts: None }
}

/// The value of a step that must work, unless it meets a limit.
#[track_caller]
fn within_limits<T>(result: Result<T>) -> Option<T> {
    result
        .inspect_err(|error| assert!(matches!(error.code(), Code::TooLarge | Code::Overflow), "{error}"))
        .ok()
}

/// The struct, the streamed tape and a second encoding all agree.
pub fn codec<M: Message + PartialEq + Debug>(bytes: &[u8]) -> Option<M> {
    Footprint { memory: Memory::Heap { bigints: false }, limit: bytes.len() * 512 + 4096 }
        .check(M::DESCRIPTOR, bytes)
        .unwrap();
    let _ = Footprint { memory: Memory::Native, limit: bytes.len() * 64 }.check(M::DESCRIPTOR, bytes);
    let (message, tape) = (M::decode(bytes), M::decode_tape(bytes));
    assert_eq!(message.is_ok(), tape.is_ok());
    let message = message.ok()?;
    let mut expected = TapeOut::default();
    message.write_tape(&mut expected).unwrap();
    assert_eq!(tape.unwrap(), expected);
    assert_eq!(M::decode(&message.encode().unwrap()).unwrap(), message);
    Some(message)
}

pub fn open(bytes: &[u8], format: Option<Format>) {
    let options = &OpenOptions { format, source_maps: false, max_bytes: MAX_BYTES, max_memory: MAX_MEMORY, verdicts: None };
    let opened = formats::open(bytes, options);
    assert_eq!(formats::validate(bytes, options).is_empty(), opened.is_ok());
    opened.iter().for_each(|opened| analyse(&opened.model));
}

/// What a converter builds is a valid profile.
pub fn built(builder: &Builder) {
    within_limits(Model::parse(&builder.encode().unwrap(), MAX_MEMORY)).iter().for_each(analyse);
}

fn totals(model: &Model) -> Vec<i128> {
    (0..model.tables.sample_types.len()).map(|column| model.total(column)).collect()
}

fn analyse(model: &Model) {
    let expected = totals(model);
    let has_same_totals = |bytes: Vec<u8>| {
        within_limits(Model::parse(&bytes, MAX_MEMORY)).inspect(|again| assert_eq!(totals(again), expected));
    };
    let bytes = model.encode().unwrap();
    has_same_totals(bytes.clone());
    if let Some(column) = expected.len().checked_sub(1) {
        report(model, column);
    }
    for role in [Role::Add, Role::Subtract] {
        let mut merger = Merger::new(MAX_MEMORY);
        let merged = merger
            .add(model, Role::Add)
            .and_then(|()| merger.add(model, role))
            .and_then(|()| merger.finish());
        if let Ok(merged) = merged {
            let factor = if role == Role::Add { 2 } else { 0 };
            assert_eq!(totals(&merged), expected.iter().map(|total| factor * total).collect::<Vec<_>>());
            within_limits(Model::parse(&merged.encode().unwrap(), MAX_MEMORY));
        }
    }
    let options = conversion(bytes.len().is_multiple_of(2));
    let mut request = otel::Request::new(options);
    if within_limits(options.read_pprof(&bytes).and_then(|profile| request.add(&profile))).is_some()
        && let Some(back) = within_limits(otel::to_pprof(
            &otel::ProfilesData::decode(&request.finish().unwrap()).unwrap(),
            options,
        ))
    {
        assert_eq!(back.len(), 1);
        has_same_totals(back[0].encode().unwrap());
    }
}

fn report(model: &Model, column: usize) {
    for by in [By::Line, By::File, By::Package] {
        within_limits(model.top(column, by, Sort::Cum));
    }
    for row in within_limits(model.top(column, By::Function, Sort::Flat)).iter().flat_map(|rows| rows.first())
    {
        within_limits(model.calls(&row.name, Direction::Callers, column));
        let _ = (model.sum_in(&row.name, None), model.tables.find_location_id(&row.name));
    }
    for key in model.label_keys().iter().take(2) {
        within_limits(model.top_labels(column, key));
    }
    within_limits(flame::write(model));
    if let Some(text) = within_limits(folded::write(model, column)).filter(|text| !text.is_empty())
        && let Some(again) = within_limits(
            folded::read(&text, MAX_MEMORY).and_then(|read| Model::from_builder(read, MAX_MEMORY)),
        )
    {
        assert_eq!(again.total(0), model.total(column));
    }
}

/// Every sample's time is booked once.
pub fn accounted(profile: &CpuProfile, measured: Option<&Measured>) {
    let Ok(costs) = profile.costs(measured) else { return };
    let places = Places::find(&profile.frames, &sources()).unwrap();
    let accounts = v8::account(&profile.tree, &costs, &places).unwrap();
    let own = accounts.records.iter().map(|record| record.summary.own);
    assert_eq!(own.clone().map(|cost| cost.hits).sum::<u64>(), profile.samples.len() as u64);
    assert_eq!(own.map(|cost| cost.time).sum::<i64>(), accounts.total.time);
    assert!(accounts.total.energy.cpu.is_finite() && accounts.total.energy.ram.is_finite());
    within_limits(v8::cpu_to_pprof(profile, &costs, &places)).iter().for_each(built);
}
