//! Merging, and what the readers of V8, Maple and containers put in the model.

use std::sync::Arc;

use pprof_format_native::container::{Compression, gzip};
use pprof_format_native::formats::maple::{Block, Body, Profile, Section, Texts};
use pprof_format_native::formats::{Limits, OpenOptions, Opened, Source, folded, open, v8};
use pprof_format_native::profile::{Builder, By, Filter, Merger, Model, Role};
use pprof_format_native::{Code, Result};

fn read_with(bytes: &[u8], limits: Limits) -> Result<Arc<Opened>> {
    let v8 = v8::ReadOptions { source_maps: false, ..Default::default() };
    open(&Source::Bytes(bytes.into()), &OpenOptions { limits, v8, ..Default::default() })
}

fn read(bytes: impl AsRef<[u8]>) -> Arc<Opened> {
    read_with(bytes.as_ref(), Limits::default()).unwrap()
}

fn text(model: &Model) -> String {
    String::from_utf8(folded::write(model, 0).unwrap()).unwrap()
}

fn sum(terms: &[(&Model, Role)]) -> Result<Model> {
    let mut merger = Merger::new(usize::MAX);
    terms.iter().try_for_each(|(model, role)| merger.add(model, *role))?;
    merger.finish()
}

fn one_value(name: &str, unit: &str, value: i64) -> Model {
    let mut builder = Builder::new(usize::MAX);
    builder.add_sample_type(name, unit).unwrap();
    builder.add_sample(&[], &[value], &[]).unwrap();
    builder.finish().unwrap()
}

#[test]
fn a_merge_adds_equal_stacks_and_drops_those_that_cancel() {
    let (a, b) = (read("main;a 1\nmain;b 2\n"), read("main;b 2\nmain;c 4\n"));
    assert_eq!(
        text(&sum(&[(&a.model, Role::Add), (&b.model, Role::Add)]).unwrap()),
        "main;a 1\nmain;b 4\nmain;c 4\n"
    );
    assert_eq!(sum(&[(&a.model, Role::Add), (&b.model, Role::Subtract)]).unwrap().samples.len(), 2);
    assert_eq!(sum(&[(&a.model, Role::Add), (&b.model, Role::SubtractMarked)]).unwrap().whole(0), 6);
}

#[test]
fn a_merge_takes_the_finer_unit_and_refuses_what_does_not_fit() {
    let with = |other: Model| sum(&[(&one_value("cpu", "ms", 2), Role::Add), (&other, Role::Add)]);
    assert_eq!(with(one_value("cpu", "microseconds", 5)).unwrap().total(0), 2005);
    assert_eq!(with(one_value("cpu", "bytes", 5)).unwrap_err().code(), Code::Incompatible);
    assert_eq!(with(one_value("cpu", "ms", i64::MAX)).unwrap_err().code(), Code::Overflow);
}

#[test]
fn a_builder_stops_at_its_limit() {
    let mut builder = Builder::new(10_000);
    let added = (0..).take_while(|_| builder.add_sample(&[], &[1], &[]).is_ok()).count();
    assert_eq!(added, 10_000 / 24);
}

#[test]
fn compression_and_text_encodings_change_nothing() {
    let utf16: Vec<u8> = "\u{feff}é;b 3\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let opened = read(gzip(&gzip(&utf16, 1).unwrap(), 9).unwrap());
    assert_eq!(
        (text(&opened.model).as_str(), opened.origin.compression),
        ("é;b 3\n", Some(Compression::Gzip))
    );
}

#[test]
fn a_container_that_is_cut_or_too_large_is_refused() {
    let packed = gzip(&b"a 1\n".repeat(100), 6).unwrap();
    let code = |bytes, max_bytes| {
        read_with(bytes, Limits { max_bytes, ..Limits::default() }).err().map(|error| error.code())
    };
    assert_eq!(code(&packed[..packed.len() - 1], 400), Some(Code::Truncated));
    assert_eq!((code(&packed, 399), code(&packed, 400)), (Some(Code::TooLarge), None));
}

/// `work` is sampled at 10 and 40 µs, on the lines given, and `idle` at 30.
fn cpu_profile(ticks: &str) -> Arc<Opened> {
    let node = |id, name, more| {
        format!(r#"{{"id":{id},"callFrame":{{"functionName":"{name}","scriptId":1,"url":"a.js"}}{more}}}"#)
    };
    let work = format!(r#","hitCount":2,"positionTicks":{ticks}"#);
    let nodes =
        [node(1, "(root)", r#","children":[2,3]"#), node(2, "work", &work), node(3, "idle", "")].join(",");
    read(format!(
        r#"{{"nodes":[{nodes}],"startTime":500,"endTime":580,"samples":[2,3,2],"timeDeltas":[10,20,10]}}"#
    ))
}

fn ticks(model: &Model) -> Vec<(u32, Vec<i64>)> {
    model.line_shares.iter().map(|share| (share.line, share.values.into())).collect()
}

fn moments(model: &Model) -> Vec<(Option<u32>, i64, i64)> {
    let track = &model.timeline[0];
    track
        .moments
        .iter()
        .map(|moment| (track.samples[moment.node as usize], moment.at, moment.amount))
        .collect()
}

#[test]
fn v8_keeps_its_times_and_lines_through_a_filter() {
    let model = &cpu_profile(r#"[{"line":3,"ticks":1},{"line":4,"ticks":1}]"#).model;
    assert_eq!((model.total(1), model.timeline[0].start), (70_000, 500));
    assert_eq!(moments(model), [(Some(0), 10, 20), (Some(1), 30, 10), (Some(0), 40, 40)]);
    assert_eq!(ticks(model), [(3, vec![1, 30_000]), (4, vec![1, 30_000])]);

    let work =
        model.frame_choices(By::Function).unwrap().iter().position(|name| name == "work").unwrap() as u32;
    let idle = model.filter(&mut Filter { ignore: Some(vec![work]), ..Filter::default() }).unwrap();
    assert_eq!(
        (moments(&idle), ticks(&idle)),
        (vec![(None, 10, 20), (Some(0), 30, 10), (None, 40, 40)], vec![])
    );
}

#[test]
fn a_difference_keeps_time_that_only_moved_between_lines() {
    let (base, next) = (cpu_profile(r#"[{"line":3,"ticks":2}]"#), cpu_profile(r#"[{"line":4,"ticks":2}]"#));
    let difference = sum(&[(&next.model, Role::Add), (&base.model, Role::Subtract)]).unwrap();
    assert_eq!(ticks(&difference), [(4, vec![2, 60_000]), (3, vec![-2, -60_000])]);
    assert_eq!(difference.timeline[1].weights[1].per_amount, -1000);
}

#[test]
fn hits_without_a_line_and_ticks_of_another_shape_stay_with_the_function() {
    assert_eq!(ticks(&cpu_profile(r#"[{"line":3,"ticks":1}]"#).model), [(3, vec![1, 30_000])]);
    assert_eq!(ticks(&cpu_profile(r#"[{"line":3,"ticks":1},7]"#).model), []);
}

#[test]
fn maple_calls_become_samples_and_a_cut_file_is_refused() {
    let strings = Texts::new(b"core\0Lcom/Main;\0run\0(I)V\0"[..].into(), 0).unwrap();
    let body = Body::Blocks(vec![Block { module: 0, words: vec![1, 2, 3, 7, 0], offset: None }]);
    let bytes = Profile { strings, sections: vec![Section { r#type: 0, body }], ..Profile::default() }
        .encode()
        .unwrap();
    let opened = read(&bytes);
    assert_eq!((opened.origin.format, text(&opened.model).as_str()), ("maple", "com.Main.run(I)V 7\n"));
    assert!((1..bytes.len()).all(|length| Profile::decode(bytes[..length].to_vec().into()).is_err()));
}
