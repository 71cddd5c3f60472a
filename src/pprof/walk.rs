//! Writes the profile of a call tree from the log of a depth-first walk, so that JavaScript makes no stacks.
//!
//! The log is a tape of records. Each starts with one of the kinds below.

use super::{Label, Profile, Sample};
use crate::schema::{TapeCursor, TapeIn, mismatch};
use crate::wire::Writer;
use crate::{Result, memory};

/// The end of the log.
pub const END: u64 = 0;
/// A list of one `Profile`, which holds the fields that come next on the wire.
pub const PART: u64 = 1;
/// The walk enters a node: how many ancestors it has, and its location.
pub const NODE: u64 = 2;
/// A list of labels, for the samples that follow.
pub const LABELS: u64 = 3;
/// The same as `LABELS` here. They differ only where JavaScript makes objects of them.
pub const SHARED_LABELS: u64 = 4;
/// A list of values: a sample at the latest node, with the latest labels.
pub const SAMPLE: u64 = 5;

/// The encoded `Profile` that the log describes.
pub fn encode(tape: &TapeIn) -> Result<Vec<u8>> {
    let mut writer = Writer::with_capacity(2 * tape.size())?;
    let mut log = tape.cursor();
    // The ids of the locations from the root to the latest node.
    let mut path = Vec::new();
    let mut sample = Sample::default();
    loop {
        match log.number()? {
            END => return log.finish().and_then(|()| writer.finish()),
            PART if log.count()? == 1 => log.message::<Profile>(&mut writer)?,
            NODE => {
                path.truncate(log.count()?);
                memory::push(&mut path, log.number()?)?;
                sample.location_id.clear();
            }
            LABELS | SHARED_LABELS => read_list(&mut log, &mut sample.label, read_label)?,
            SAMPLE => {
                // The stack is copied here and not at each node. Most nodes have no sample, and copying for
                // them would be quadratic in the depth.
                if sample.location_id.is_empty() {
                    memory::reserve(&mut sample.location_id, path.len())?;
                    sample.location_id.extend(path.iter().rev());
                }
                read_list(&mut log, &mut sample.value, read_signed)?;
                super::writer::write_sample(&sample, &mut writer)?;
            }
            _ => return Err(mismatch()),
        }
    }
}

/// Replaces the items of `list` with those of the log's next list.
fn read_list<T>(log: &mut TapeCursor, list: &mut Vec<T>, read: fn(&mut TapeCursor) -> Result<T>) -> Result {
    list.clear();
    (0..log.count()?).try_for_each(|_| memory::push(list, read(log)?))
}

fn read_signed(log: &mut TapeCursor) -> Result<i64> {
    log.number().map(|bits| bits as i64)
}

fn read_label(log: &mut TapeCursor) -> Result<Label> {
    Ok(Label { key: read_signed(log)?, str: read_signed(log)?, num: read_signed(log)?, num_unit: 0 })
}
