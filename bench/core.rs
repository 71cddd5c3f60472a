//! Times the Rust codec or prost on one uncompressed profile, and prints JSON for `suites/core.js`.

#[path = "../tests/common/mod.rs"]
mod common;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::hint::black_box;
use std::time::Instant;

use pprof_format_native::pprof::Profile;
use pprof_format_native::schema::Message;

fn median_ms<T>(run: impl Fn() -> T) -> f64 {
    let time = |_| {
        let start = Instant::now();
        black_box(run());
        start.elapsed()
    };
    let mut times: Vec<_> = (0..31).map(time).collect();
    times.sort();
    times[15].as_secs_f64() * 1e3
}

fn report<T>(decode: impl Fn() -> T, encode: impl Fn(&T) -> Vec<u8>) {
    let profile = decode();
    let mut hasher = DefaultHasher::new();
    encode(&profile).hash(&mut hasher);
    let (encode, decode) = (median_ms(|| encode(&profile)), median_ms(decode));
    println!(r#"{{"encode":{encode},"decode":{decode},"digest":"{}"}}"#, hasher.finish());
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, codec, file] = &arguments[..] else {
        return eprintln!("run it with `npm run bench -- --suite core`");
    };
    let bytes = std::fs::read(file).unwrap();
    match codec.as_str() {
        "prost" => report(
            || <common::Profile as prost::Message>::decode(&bytes[..]).unwrap(),
            prost::Message::encode_to_vec,
        ),
        _ => report(|| Profile::decode(&bytes).unwrap(), |profile| profile.encode().unwrap()),
    }
}
