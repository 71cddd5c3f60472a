//! What we convert, as read by the codec that OpenTelemetry generates from its own `.proto` files.

use opentelemetry_proto::tonic::collector::profiles::v1development::ExportProfilesServiceRequest;
use opentelemetry_proto::tonic::common::v1::any_value::Value;
use pprof_format_native::formats::otlp::Request;
use pprof_format_native::formats::otlp::WriteOptions;
use pprof_format_native::memory::Budget;
use pprof_format_native::pprof::{Function, Label, Line, Location, Mapping};
use pprof_format_native::{Result, profile::Builder};

fn request() -> Result<Vec<u8>> {
    let mut builder = Builder::new(usize::MAX);
    builder.add_sample_type("samples", "count")?;
    builder.add_sample_type("cpu", "nanoseconds")?;
    builder.header.time_nanos = 5000;
    builder.header.duration_nanos = 1000;
    builder.add_comment("a comment")?;
    let [name, file, time, trace, span, size, bytes, invalid] = [
        &b"work"[..],
        b"/bin/app",
        b"end_timestamp_ns",
        b"trace id",
        b"span id",
        b"size",
        b"bytes",
        b"a\xff",
    ]
    .map(|text| builder.string(text).unwrap());
    builder.mapping(Mapping { filename: invalid, ..Mapping::default() })?;
    let mapping_id =
        builder.mapping(Mapping { filename: file, has_functions: true, ..Mapping::default() })?;
    let function_id = builder.function(Function { name, ..Function::default() })?;
    let line = vec![Line { function_id, line: 7, column: 3 }];
    let stack = [builder.location(Location { mapping_id, line, is_folded: true, ..Location::default() })?];
    let number = |key, num, num_unit| Label { key, num, num_unit, str: 0 };
    for (at, cpu) in [(4100, 30), (4200, -40)] {
        let labels = [number(time, at, 0), number(trace, 1, 0), number(span, -2, 0), number(size, 64, bytes)];
        builder.add_sample(&stack, &[1, cpu], &labels)?;
    }
    let mut request = Request::new(&WriteOptions::default(), Budget::new(usize::MAX))?;
    request.add(&builder.finish()?)?;
    request.finish()
}

#[test]
fn the_official_codec_reads_every_byte_of_a_request() {
    let bytes = request().unwrap();
    let read: ExportProfilesServiceRequest = prost::Message::decode(&bytes[..]).unwrap();
    assert_eq!(prost::Message::encode_to_vec(&read), bytes);

    let dictionary = read.dictionary.unwrap();
    let text = |index: i32| dictionary.string_table[index as usize].as_str();
    let profile = &read.resource_profiles[0].scope_profiles[0].profiles[0];
    assert_eq!(text(profile.sample_type.unwrap().type_strindex), "cpu");
    assert_eq!((profile.time_unix_nano, profile.duration_nano), (4000, 1000));

    let [sample, later] = &profile.samples[..] else { panic!("expected two samples") };
    assert_eq!((&sample.values[..], &sample.timestamps_unix_nano[..]), (&[30][..], &[4100][..]));
    assert_eq!((&later.values[..], &later.timestamps_unix_nano[..]), (&[-40][..], &[4200][..]));
    let link = &dictionary.link_table[sample.link_index as usize];
    assert_eq!(
        (&link.trace_id[..], &link.span_id[..]),
        (&1u128.to_be_bytes()[..], &(-2i64).to_be_bytes()[..])
    );

    let attribute = &dictionary.attribute_table[sample.attribute_indices[0] as usize];
    assert_eq!((text(attribute.key_strindex), text(attribute.unit_strindex)), ("size", "bytes"));
    assert_eq!(attribute.value.as_ref().unwrap().value, Some(Value::IntValue(64)));

    let location = dictionary.stack_table[sample.stack_index as usize].location_indices[0];
    let location = &dictionary.location_table[location as usize];
    assert_eq!(
        text(dictionary.function_table[location.lines[0].function_index as usize].name_strindex),
        "work"
    );
    assert_eq!(text(dictionary.mapping_table[location.mapping_index as usize].filename_strindex), "/bin/app");
}
