//! The tape from JavaScript and the builder's log. JavaScript writes both, so these are checks in depth.
#![no_main]

use pprof_format_native::profile::batches::{Batch, Batches, Header, Times};
use pprof_format_native::schema::{Chunk, Message, TapeIn};
use pprof_format_native::{otel, pprof};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [mode, bytes @ ..] = bytes else { return };
    // Low bytes are small numbers, so that counts stay likely. The rest are the awkward ones.
    let odd = [f64::NAN, f64::INFINITY, -1.0, 0.5, 65535.0, 16384.0, 1e19, 1e300];
    let number = |&byte: &u8| if byte < 248 { byte.into() } else { odd[usize::from(byte - 248)] };
    let numbers: Vec<f64> = bytes.iter().map(number).collect();
    let text: Vec<u16> =
        bytes.iter().map(|&byte| if byte < 128 { byte.into() } else { u16::from(byte) << 8 }).collect();
    let mut tape = TapeIn::default();
    tape.append(Chunk { numbers: &numbers, exact: &numbers, text: &text, bytes }).unwrap();
    match mode % 4 {
        0 => check::<pprof::Profile>(&tape),
        1 => check::<otel::ProfilesData>(&tape),
        mode => record(&numbers, &text, mode == 2),
    }
});

fn check<M: Message>(tape: &TapeIn) {
    if let Ok(bytes) = M::encode_tape(tape) {
        M::decode(&bytes).unwrap();
    }
}

fn record(numbers: &[f64], text: &[u16], aggregate: bool) {
    // Infinity becomes the word that marks a wide number or a stack id.
    let words: Vec<u32> = numbers.iter().map(|&number| number as u32).collect();
    let Some((tables, samples)) = words.split_at_checked(20) else { return };
    let (string_lengths, tables) = tables.split_at(4);
    let (frames, stacks) = tables.split_at(10);
    let mut batches =
        Batches::new(&Header { sample_types: vec![Default::default()], aggregate, ..Header::default() })
            .unwrap();
    let appended = batches.append(Batch {
        text,
        string_lengths,
        frames,
        stacks,
        samples,
        wide: &[i64::MAX, i64::MIN, -1, i64::MAX].map(|number| f64::from_bits(number as u64)),
    });
    if let Ok(bytes) = appended.and_then(|()| batches.encode(Times::default())) {
        pprof::Profile::decode(&bytes).unwrap();
    }
}
