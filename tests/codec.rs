//! The wire layer and the pprof messages, against prost.

mod common;

use fastrand::Rng;
use pprof_format_native::pprof::{self, Profile};
use pprof_format_native::schema::{Footprint, Memory, Message, TapeOut};
use pprof_format_native::wire::{Reader, Writer};
use pprof_format_native::{Code, Result};

fn edges() -> impl Iterator<Item = u64> {
    (0..64).flat_map(|bits| [(1 << bits) - 1, 1 << bits]).chain([u64::MAX])
}

fn written(write: impl FnOnce(&mut Writer) -> Result) -> Vec<u8> {
    let mut writer = Writer::default();
    write(&mut writer).unwrap();
    writer.finish().unwrap()
}

fn prost_varints(values: impl IntoIterator<Item = u64>) -> Vec<u8> {
    let mut bytes = Vec::new();
    values.into_iter().for_each(|value| prost::encoding::encode_varint(value, &mut bytes));
    bytes
}

#[test]
fn varints_match_at_every_bit() {
    for value in edges() {
        let bytes = prost_varints([value]);
        assert_eq!(written(|writer| writer.varint(value)), bytes);
        assert_eq!(Reader::new(&bytes).varint().unwrap(), value);
        assert_eq!(Reader::new(&bytes[..bytes.len() - 1]).varint().unwrap_err().code(), Code::Truncated);
    }
}

#[test]
fn runs_of_short_varints_match_for_every_value() {
    let values: Vec<u16> = (0..=u16::MAX).collect();
    let bytes = prost_varints(values.iter().map(|&value| value.into()));
    assert_eq!(written(|writer| writer.short_varints(&values)), bytes);

    let mut read = vec![-1; values.len()];
    let mut reader = Reader::new(&bytes);
    assert_eq!(reader.short_varints(&mut read), 1 << 14);
    assert!(read[..1 << 14].iter().copied().eq(0..1 << 14));
    assert_eq!(reader.varint().unwrap(), 1 << 14);
}

#[test]
fn a_length_is_filled_in_at_every_size() {
    for length in edges().take_while(|&length| length <= 1 << 21) {
        let contents: Vec<u8> = (0..length).map(|at| at as u8).collect();
        let bytes = written(|writer| {
            let open = writer.open()?;
            writer.raw(&contents)?;
            writer.close(open)
        });
        assert!(bytes == [prost_varints([length]), contents].concat(), "length {length}");
    }
}

fn number(rng: &mut Rng) -> u64 {
    if rng.bool() { rng.u64(..3) } else { edges().nth(rng.usize(..129)).unwrap() }
}

fn list<T>(rng: &mut Rng, max: usize, mut make: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    (0..rng.usize(..=max)).map(|_| make(rng)).collect()
}

/// Makes one random profile from either set of structs.
macro_rules! arbitrary {
    ($types:ident, $seed:expr) => {{
        let rng = &mut Rng::with_seed($seed);
        let int = |rng: &mut Rng| number(rng) as i64;
        let value_type = |rng: &mut Rng| $types::ValueType { r#type: int(rng), unit: int(rng) };
        $types::Profile {
            sample_type: list(rng, 3, value_type),
            sample: list(rng, 5, |rng| $types::Sample {
                location_id: list(rng, 140, number),
                value: list(rng, 3, int),
                label: list(rng, 3, |rng| $types::Label {
                    key: int(rng),
                    str: int(rng),
                    num: int(rng),
                    num_unit: int(rng),
                }),
            }),
            mapping: list(rng, 2, |rng| $types::Mapping {
                id: number(rng),
                memory_start: number(rng),
                memory_limit: number(rng),
                file_offset: number(rng),
                filename: int(rng),
                build_id: int(rng),
                has_functions: rng.bool(),
                has_filenames: rng.bool(),
                has_line_numbers: rng.bool(),
                has_inline_frames: rng.bool(),
            }),
            location: list(rng, 3, |rng| $types::Location {
                id: number(rng),
                mapping_id: number(rng),
                address: number(rng),
                line: list(rng, 3, |rng| $types::Line {
                    function_id: number(rng),
                    line: int(rng),
                    column: int(rng),
                }),
                is_folded: rng.bool(),
            }),
            function: list(rng, 3, |rng| $types::Function {
                id: number(rng),
                name: int(rng),
                system_name: int(rng),
                filename: int(rng),
                start_line: int(rng),
            }),
            string_table: list(rng, 4, |rng| list(rng, 140, |rng| rng.u8(..)).into()),
            drop_frames: int(rng),
            keep_frames: int(rng),
            time_nanos: int(rng),
            duration_nanos: int(rng),
            period_type: list(rng, 1, value_type).pop(),
            period: int(rng),
            comment: list(rng, 3, int),
            default_sample_type: int(rng),
            doc_url: int(rng),
        }
    }};
}

#[test]
fn profiles_match_prost_both_ways() {
    for seed in 0..500 {
        let (ours, theirs) = (arbitrary!(pprof, seed), arbitrary!(common, seed));
        let bytes = prost::Message::encode_to_vec(&theirs);
        assert_eq!(ours.encode().unwrap(), bytes, "seed {seed}");
        assert_eq!(Profile::decode(&bytes).unwrap(), ours, "seed {seed}");

        let joined = [bytes, arbitrary!(pprof, seed + 1).encode().unwrap()].concat();
        let merged: common::Profile = prost::Message::decode(&joined[..]).unwrap();
        assert_eq!(
            Profile::decode(&joined).unwrap().encode().unwrap(),
            prost::Message::encode_to_vec(&merged)
        );
    }
}

#[test]
fn ordered_input_streams_to_the_same_tape_as_the_struct() {
    for seed in 0..200 {
        let profile = arbitrary!(pprof, seed);
        let (mut streamed, mut expected) = (TapeOut::default(), TapeOut::default());
        Profile::stream(Reader::new(&profile.encode().unwrap()), &mut streamed).unwrap();
        profile.write_tape(&mut expected).unwrap();
        assert_eq!(streamed, expected, "seed {seed}");
    }
}

#[test]
fn an_error_names_its_path_and_offset() {
    let error = Profile::decode(&[0x12, 0x00, 0x12, 0x04, 0x1a, 0x02, 0x20, 0xff]).unwrap_err();
    assert_eq!(error.to_string(), "Profile.sample[1].label[0].numUnit: varint cut short at byte 7");
}

#[test]
fn a_footprint_counts_what_empty_messages_become() {
    let flood = [0x12, 0x00].repeat(10_000);
    for (memory, each) in
        [(Memory::Heap { bigints: false }, 152), (Memory::Native, size_of::<pprof::Sample>())]
    {
        let check = |limit| Footprint { memory, limit }.check(Profile::DESCRIPTOR, &flood);
        assert_eq!(check(10_000 * each).unwrap_err().code(), Code::TooLarge);
        assert!(check(10_100 * each).is_ok());
    }
}
