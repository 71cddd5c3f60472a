//! Reads the samples of a profile whose tables are known.

use std::thread;

use super::census::{LABEL, SAMPLE};
use super::stacks::StackReader;
use crate::memory::Budget;
use crate::pprof::{Label, Sample};
use crate::profile::{self, Counts, Problems, Samples, Tables, stray_in_label};
use crate::schema::Message;
use crate::wire::{Reader, Tag, WireType};
use crate::{Error, Result, memory, pages};

pub const SAMPLE_TAG: Tag = Tag { field: SAMPLE, wire_type: WireType::Delimited };
const LABEL_TAG: Tag = Tag { field: LABEL, wire_type: WireType::Delimited };

const KEY: u32 = Label::DESCRIPTOR.number_of("key");
const STR: u32 = Label::DESCRIPTOR.number_of("str");
const NUM: u32 = Label::DESCRIPTOR.number_of("num");
const UNIT: u32 = Label::DESCRIPTOR.number_of("num_unit");

/// The number of labels from which reading them takes long enough to be worth a second thread.
const MANY_LABELS: usize = 200_000;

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
fn each_sample<'a>(bytes: &'a [u8], mut read: impl FnMut(Reader<'a>) -> Result) -> Result {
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
    let mut stack_reader = StackReader::default();
    each_sample(bytes, |mut fields| {
        sample.location_id.clear();
        sample.value.clear();
        sample.label.clear();
        if stack_reader.take(&mut fields, tables, &mut stack).is_none() {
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
