//! Reads the samples of a profile whose tables are known.

use std::thread;

use super::census::{LABEL, SAMPLE, STACK};
use crate::memory::Budget;
use crate::pprof::{Label, Sample};
use crate::profile::{self, Counts, Problems, Samples, Tables, stray_in_label};
use crate::schema::Message;
use crate::wire::{Reader, Tag, WireType};
use crate::{Error, Result, memory, pages};

pub const SAMPLE_TAG: Tag = Tag { field: SAMPLE, wire_type: WireType::Delimited };
const STACK_TAG: Tag = Tag { field: STACK, wire_type: WireType::Delimited };
const LABEL_TAG: Tag = Tag { field: LABEL, wire_type: WireType::Delimited };

const KEY: u32 = Label::DESCRIPTOR.number_of("key");
const STR: u32 = Label::DESCRIPTOR.number_of("str");
const NUM: u32 = Label::DESCRIPTOR.number_of("num");
const UNIT: u32 = Label::DESCRIPTOR.number_of("num_unit");

/// The number of labels from which reading them takes long enough to be worth a second thread.
const MANY_LABELS: usize = 200_000;

/// The bits that a varint of four bytes holds.
const SHORT_VARINT_BITS: u32 = 28;

pub fn read_samples(
    bytes: &[u8],
    counts: Counts,
    tables: &Tables,
    problems: &mut Problems,
) -> Result<Samples> {
    if counts.labels >= MANY_LABELS
        && let Some(samples) = read_on_two_threads(bytes, counts, tables)
    {
        return Ok(samples);
    }
    read_columns(bytes, counts, tables, problems, true)
}

/// Reads the labels on a second thread, and the rest on this one. It gives up at any fault, so that faults
/// are always named by one thread, in the order of the file.
fn read_on_two_threads(bytes: &[u8], counts: Counts, tables: &Tables) -> Option<Samples> {
    thread::scope(|scope| {
        let helper =
            thread::Builder::new().spawn_scoped(scope, || read_labels(bytes, counts, tables)).ok()?;
        let samples = read_columns(bytes, counts, tables, &mut Problems::up_to(1), false);
        let (labels, ends) = helper.join().ok()?.ok()?;
        let mut samples = samples.ok()?;
        samples.set_labels(labels, &ends);
        Some(samples)
    })
}

/// Passes the fields of each sample to `read`.
#[inline]
fn each_sample(bytes: &[u8], mut read: impl FnMut(Reader) -> Result) -> Result {
    let mut reader = Reader::new(bytes);
    while !reader.is_empty() {
        match reader.tag()? {
            SAMPLE_TAG => read(reader.delimited()?)?,
            tag => reader.skip(tag)?,
        }
    }
    Ok(())
}

/// Every label, and where each sample's labels end.
fn read_labels(bytes: &[u8], counts: Counts, tables: &Tables) -> Result<(Vec<Label>, Vec<usize>)> {
    let mut all = Sample { label: pages::list(counts.labels)?, ..Sample::default() };
    let mut ends = memory::with_capacity(counts.samples)?;
    each_sample(bytes, |mut fields| {
        while !fields.is_empty() {
            if let Some(label) = take_label(&mut fields) {
                memory::push(&mut all.label, label)?;
                continue;
            }
            match fields.tag()? {
                LABEL_TAG => all.merge_field(LABEL_TAG, &mut fields)?,
                tag => fields.skip(tag)?,
            }
        }
        memory::push(&mut ends, all.label.len())
    })?;
    let fault = all.label.iter().find_map(|label| stray_in_label(&tables.profile, label));
    match fault {
        Some(fault) => Err(fault),
        None => Ok((all.label, ends)),
    }
}

/// Reads each sample's stack and values, and its labels unless another thread reads those.
fn read_columns(
    bytes: &[u8],
    counts: Counts,
    tables: &Tables,
    problems: &mut Problems,
    with_labels: bool,
) -> Result<Samples> {
    let labels = if with_labels { counts.labels } else { 0 };
    let mut samples = Samples::with_capacity(Counts { labels, ..counts })?;
    let budget = &mut Budget::prepaid();
    // Both keep their memory from one sample to the next.
    let mut sample = Sample::default();
    let mut stack = Vec::new();
    each_sample(bytes, |mut fields| {
        sample.location_id.clear();
        sample.value.clear();
        sample.label.clear();
        if take_stack(&mut fields, tables, &mut stack).is_none() {
            stack.clear();
        }
        let position = samples.len();
        let add_path = |error: Error| error.within_item("sample", position).within("Profile");
        while !fields.is_empty() {
            if !with_labels && fields.take_tag(LABEL, WireType::Delimited) {
                fields.delimited()?;
            } else if let Some(label) = take_label(&mut fields) {
                memory::push(&mut sample.label, label)?;
            } else {
                match fields.tag().map_err(add_path)? {
                    LABEL_TAG if !with_labels => fields.delimited().map(drop)?,
                    tag => sample.merge_field(tag, &mut fields).map_err(add_path)?,
                }
            }
        }
        tables.resolve(&sample, position, &mut stack, problems)?;
        let resolved = profile::Sample { stack: &stack, values: &sample.value, labels: &sample.label };
        samples.push(resolved, budget).map(drop)
    })?;
    Ok(samples)
}

/// Reads the usual kind of stack, as positions of locations: packed, first in its sample, with short ids that
/// all exist. Stacks are most of a profile, so this is the fast path. Anything else is left in `fields` for
/// the general decoder, which also names faults.
#[inline]
fn take_stack(fields: &mut Reader, tables: &Tables, stack: &mut Vec<u32>) -> Option<()> {
    let mut rest = fields.clone();
    rest.tag().ok().filter(|tag| *tag == STACK_TAG)?;
    short_varints(rest.delimited().ok()?.remaining(), stack)?;
    tables.location_ids.to_positions(stack)?;
    *fields = rest;
    Some(())
}

/// Reads a label whose fields are in order. Anything else is left in `fields` for the general decoder.
#[inline]
fn take_label(fields: &mut Reader) -> Option<Label> {
    let mut rest = fields.clone();
    if !rest.take_tag(LABEL, WireType::Delimited) {
        return None;
    }
    let mut inner = rest.delimited().ok()?;
    let mut number = |field| {
        if inner.take_tag(field, WireType::Varint) {
            inner.varint().ok().map(|bits| bits as i64)
        } else {
            Some(0)
        }
    };
    let label = Label { key: number(KEY)?, str: number(STR)?, num: number(NUM)?, num_unit: number(UNIT)? };
    if !inner.is_empty() {
        return None;
    }
    *fields = rest;
    Some(label)
}

/// Decodes varints of up to four bytes into `numbers`, with no branch on their sizes. `None` if one is
/// longer, or is cut short.
#[inline]
fn short_varints(bytes: &[u8], numbers: &mut Vec<u32>) -> Option<()> {
    numbers.clear();
    numbers.try_reserve(bytes.len()).ok()?;
    numbers.resize(bytes.len(), 0);
    let mut count = 0;
    // The varint so far, and how many of its bits have been read.
    let (mut number, mut shift) = (0, 0u32);
    let mut widest = 0;
    for &byte in bytes {
        number |= u32::from(byte & 0x7f).wrapping_shl(shift);
        numbers[count] = number;
        widest = widest.max(shift);
        // All ones while the varint goes on.
        let goes_on = (byte as i8 >> 7) as u32;
        count += usize::from(byte < 0x80);
        (number, shift) = (number & goes_on, shift.wrapping_add(7) & goes_on);
    }
    numbers.truncate(count);
    (widest < SHORT_VARINT_BITS && shift == 0).then_some(())
}

#[cfg(test)]
mod tests {
    use super::short_varints;
    use crate::wire::Writer;

    fn round_trip(values: &[u64]) -> Option<Vec<u32>> {
        let (mut writer, mut numbers) = (Writer::default(), vec![9]);
        values.iter().for_each(|&value| writer.varint(value).unwrap());
        short_varints(&writer.finish().unwrap(), &mut numbers).map(|()| numbers)
    }

    #[test]
    fn reads_varints_at_each_boundary() {
        let edges = [0, 127, 128, (1 << 14) - 1, 1 << 14, (1 << 21) - 1, 1 << 21, (1 << 28) - 1, 1];
        assert_eq!(round_trip(&edges.map(u64::from)), Some(edges.to_vec()));
        assert_eq!(round_trip(&[]), Some(vec![]));
    }

    #[test]
    fn leaves_long_and_cut_varints_to_the_general_decoder() {
        assert_eq!(round_trip(&[1, 1 << 28, 1]), None);
        assert_eq!(round_trip(&[(1 << 32) + 1]), None);
        assert_eq!(short_varints(&[1, 0x81], &mut Vec::new()), None);
    }
}
