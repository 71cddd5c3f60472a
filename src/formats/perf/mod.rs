//! The text that Linux's `perf script` prints: a line for each sample, and under it a line for each frame.

mod convert;
mod entries;
mod frame;
mod header;
mod survey;
mod words;

use self::convert::Converter;
use self::entries::{Entry, Shape, entries};
use self::survey::Survey;
use super::lines::OddLines;
use super::{Format, Look, Reading};
use crate::container::decode_text;
use crate::profile::{Builder, Model};
use crate::{Code, Error, Result};

pub(super) const FORMAT: Format = Format { name: "perf", keys: &[], recognise, read, writers: &[] };

/// How many entries are looked at to recognise the format. perf's own warnings may come first.
const ENTRIES_TO_RECOGNISE: usize = 10;

fn recognise(Look { text, .. }: &Look) -> bool {
    let head = Vec::from_iter(entries(text, Shape::UNKNOWN).take(ENTRIES_TO_RECOGNISE));
    head.iter().enumerate().any(|(at, entry)| is_from_perf(entry, head.get(at + 1)))
}

/// Whether an entry can only be perf's. Other text can pass for one field, so a sample must show two.
fn is_from_perf(entry: &Entry, next: Option<&Entry>) -> bool {
    match (entry, next) {
        (Entry::Sample(sample), Some(Entry::Frame(frame))) => {
            sample.time.is_some() || !sample.pid.is_empty() || frame.text.ends_with(')') || frame.is_padded
        }
        (Entry::Frame(frame), _) => frame.is_padded && has_symbol(frame.text),
        (Entry::Sample(sample), _) => {
            let has_amount = sample.time.is_some() || sample.period.is_some();
            let is_measured = !sample.event.is_empty() && (has_amount || sample.frame.is_some());
            is_measured || sample.frame.is_some_and(|frame| has_symbol(frame) || sample.time.is_some())
        }
        (Entry::Odd(_, line), _) => line.contains(": PERF_RECORD_"),
    }
}

/// Whether what follows an address is a symbol, and not a number. Folded text may pad its counts as perf pads an
/// address, but only another count can follow them.
fn has_symbol(frame: &str) -> bool {
    frame.starts_with(|first: char| !first.is_ascii_digit() && first != '-')
}

fn read(bytes: &[u8], Reading { options, origin, .. }: &mut Reading) -> Result<Model> {
    let text = decode_text(bytes)?;
    let survey = Survey::of(&text)?;
    let shape = survey.shape;
    let mut converter = Converter::new(survey, Builder::new(options.limits.max_memory))?;
    // The sample whose frames are being read. It is added once the next one starts.
    let mut open = None;
    let mut odd = OddLines::default();
    for entry in entries(&text, shape) {
        match entry {
            Entry::Sample(header) => {
                if let Some(ended) = open.replace(header) {
                    converter.add_sample(ended)?;
                }
            }
            Entry::Frame(frame) if open.is_some() => converter.add_frame(frame.text)?,
            Entry::Frame(frame) => odd.add(frame.number, frame.text),
            Entry::Odd(number, line) => odd.add(number, line),
        }
    }
    let no_samples = || Error::new(Code::WrongFormat, "not the output of perf script: no line is a sample");
    converter.add_sample(open.ok_or_else(no_samples)?)?;
    origin.warnings.extend(odd.warning("a sample or a frame"));
    origin.warnings.extend(converter.warnings());
    converter.finish()
}
