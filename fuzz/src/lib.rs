//! What the targets check beyond not crashing: round trips, and sums that must agree.

use std::fmt::Debug;

use pprof_format_native::formats::v8::{CpuProfile, Metrics};
use pprof_format_native::formats::{self, Limits, OpenOptions, Source, folded, otlp, pprof, v8};
use pprof_format_native::profile::{By, Filter, Merger, Model, Problems, Role};
use pprof_format_native::report::{self, Direction, Sort, accounting, compare};
use pprof_format_native::schema::{Footprint, Memory, Message, TapeOut};
use pprof_format_native::{Code, Result};

pub const MAX_BYTES: usize = 1 << 18;
pub const MAX_MEMORY: usize = 4 << 20;

pub const LIMITS: Limits = Limits { max_bytes: MAX_BYTES, max_memory: MAX_MEMORY, verdicts: None };

/// Options under which no file is read.
pub fn v8_options() -> v8::ReadOptions {
    v8::ReadOptions { source_maps: false, root_dir: "/absent".into(), ..Default::default() }
}

/// `variety` picks among the options.
pub fn options(variety: usize) -> OpenOptions {
    let otlp = otlp::ReadOptions { datadog: variety.is_multiple_of(2) };
    OpenOptions { limits: LIMITS, v8: v8_options(), otlp, ..Default::default() }
}

/// `variety` picks among the options.
pub fn alignment(variety: usize) -> v8::Alignment {
    v8::Alignment {
        allow_partial_metrics: variety.is_multiple_of(2),
        begin_time_ns: [None, None, Some(i64::MAX), Some(i64::MIN)][variety / 2 % 4],
    }
}

/// The value of a step that must work, unless it meets a limit.
#[track_caller]
pub fn within_limits<T>(result: Result<T>) -> Option<T> {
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

pub fn open(bytes: &[u8], format: Option<&str>) {
    let (source, options) =
        (&Source::Bytes(bytes.into()), &OpenOptions { format: format.map(Into::into), ..options(1) });
    let opened = formats::open(source, options);
    assert_eq!(formats::validate(source, options).unwrap().is_empty(), opened.is_ok());
    opened.iter().for_each(|opened| analyse(&opened.model));
}

pub fn totals(model: &Model) -> Vec<i128> {
    (0..model.tables.sample_types.len()).map(|column| model.total(column)).collect()
}

/// A profile without sample types gets one in OTLP.
pub fn totals_in_otlp(model: &Model) -> Vec<i128> {
    if model.tables.sample_types.is_empty() { vec![0] } else { totals(model) }
}

/// Whatever made the model, it is written as valid pprof.
fn survives_writing(model: &Model) {
    let again = within_limits(pprof::read(&model.encode().unwrap(), MAX_MEMORY, &mut Problems::up_to(1)));
    again.iter().for_each(|again| assert_eq!(totals(again), totals(model)));
}

pub fn analyse(model: &Model) {
    let expected = totals(model);
    survives_writing(model);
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
            survives_writing(&merged);
        }
    }
    let reading = options(model.size()).otlp;
    let writing = otlp::WriteOptions { time_is_end: reading.datadog, ..Default::default() };
    let mut request =
        otlp::Request::new(&writing, pprof_format_native::memory::Budget::new(MAX_MEMORY)).unwrap();
    let back = request.add(model).and_then(|()| otlp::to_models(&request.finish()?, reading, &LIMITS));
    within_limits(back)
        .iter()
        .for_each(|back| assert_eq!(Vec::from_iter(back.iter().map(totals)), [totals_in_otlp(model)]));
}

fn report(model: &Model, column: usize) {
    let labels = model.label_keys().into_iter().take(2).map(|key| format!("label:{key}"));
    for by in ["line", "file", "package"].map(String::from).into_iter().chain(labels) {
        within_limits(report::top(model, column, &by, Sort::Cum, 3));
    }
    if let Some(top) =
        within_limits(report::top(model, column, "function", Sort::Flat, 1)).filter(|top| top.count > 0)
    {
        within_limits(report::calls(model, column, &top.texts[0], Direction::Callers, 3));
        let _ = (model.sum_in(&top.texts[0], None), model.tables.find_location_id(&top.texts[0]));
    }
    within_limits(report::flame(model, Filter::default()));
    let all = Vec::from_iter(0..8);
    within_limits(report::peek(model, column, By::Definition, &all, 3));
    within_limits(report::listing(model, column, &all));
    within_limits(report::labels(model, column, 2));
    within_limits(report::own_code(model, column, 3));
    if within_limits(model.has_time_order()) == Some(true) {
        within_limits(report::stalls(model, Filter::default(), 0, 3));
    }
    reshape(model);
    if let Some(text) = within_limits(folded::write(model, column)).filter(|text| !text.is_empty()) {
        let options = OpenOptions { format: Some("folded".into()), ..options(1) };
        let again = within_limits(formats::open(&Source::Bytes(text.into()), &options));
        again.iter().for_each(|again| assert_eq!(again.model.total(0), model.total(column)));
    }
}

/// Hiding, pruning and splitting by line move values, and lose none.
fn reshape(model: &Model) {
    let filtered = |mut filter: Filter| model.filter(&mut filter).ok();
    let hidden = filtered(Filter { hide: Some(vec![1, 3]), ..Filter::default() });
    let pruned = filtered(Filter { prune: true, ..Filter::default() });
    for same in [hidden, pruned, within_limits(model.with_lines()).flatten()].iter().flatten() {
        assert_eq!(totals(same), totals(model));
        survives_writing(same);
    }
    filtered(Filter { window: Some((10_000, 1 << 40)), ..Filter::default() })
        .iter()
        .for_each(survives_writing);
    within_limits(model.normalized(model));
    let limit = model.budget().limit;
    let mut gate = compare::Gate::new(Default::default(), limit);
    let added = gate.add(model, compare::Side::Next).and_then(|()| gate.add(model, compare::Side::Base));
    let _ = added.and_then(|()| gate.finish());
    if let Some(part) = filtered(Filter { ignore: Some(vec![1]), ..Filter::default() }) {
        let how = compare::Subtraction {
            mark_base: true,
            normalize: false,
            follow_renames: true,
            base_runs: 1,
            next_runs: 3,
        };
        compare::difference(model, &part, how, limit).iter().for_each(|(change, _)| survives_writing(change));
    }
}

/// Every sample's time is booked once.
pub fn accounted(profile: &CpuProfile, metrics: Option<&Metrics>) {
    let Ok(costs) = profile.costs(metrics) else { return };
    let places = profile.places(&v8_options(), &LIMITS).unwrap();
    let accounts = accounting::account(&profile.tree, &costs, &places).unwrap();
    let own = accounts.records.iter().map(|record| record.summary.own);
    let gaps: usize = profile.threads.iter().map(|thread| thread.gaps.iter().count()).sum();
    let samples = profile.spans().unwrap().len() - gaps;
    assert_eq!(own.clone().map(|cost| cost.hits).sum::<u64>(), samples as u64);
    assert_eq!(own.map(|cost| cost.time).sum::<i64>(), accounts.total.time);
    assert!(accounts.total.energy.cpu.is_finite() && accounts.total.energy.ram.is_finite());
    within_limits(profile.to_model(metrics, &v8_options(), &LIMITS, false)).iter().for_each(analyse);
}
