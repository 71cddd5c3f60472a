//! The fast path for stacks, which are most of a profile.

use super::census::{STACK, count_varints};
use crate::profile::{Tables, shared_end};
use crate::wire::{Reader, Tag, WireType};

const STACK_TAG: Tag = Tag { field: STACK, wire_type: WireType::Delimited };

/// The bits that a varint of four bytes holds.
const SHORT_VARINT_BITS: u32 = 28;

/// Reads one sample's stack after another, as positions of locations. The callers that a stack shares with the one
/// before are copied, and not decoded again.
#[derive(Default)]
pub struct StackReader<'a> {
    /// The packed ids of the stack before.
    previous_bytes: &'a [u8],
    /// What those were read as.
    previous: Vec<u32>,
}

impl<'a> StackReader<'a> {
    /// Reads the usual kind of stack into `stack`: packed, first in its sample, with short ids that all exist.
    /// Anything else is left in `fields` for the general decoder, which also names faults.
    #[inline]
    pub fn take(&mut self, fields: &mut Reader<'a>, tables: &Tables, stack: &mut Vec<u32>) -> Option<()> {
        let mut rest = fields.clone();
        rest.tag().ok().filter(|tag| *tag == STACK_TAG)?;
        let bytes = rest.delimited().ok()?.remaining();

        // The first id among the shared bytes may have begun before them, so it is decoded with the others.
        let shared = &bytes[bytes.len() - shared_end(self.previous_bytes, bytes)..];
        let whole_ids = shared.iter().position(|&byte| byte < 0x80).map_or(&[][..], |end| &shared[end + 1..]);
        let copied = count_varints(whole_ids);
        short_varints(&bytes[..bytes.len() - whole_ids.len()], stack)?;
        tables.location_ids.to_positions(stack)?;
        stack.try_reserve(copied).ok()?;
        stack.extend_from_slice(&self.previous[self.previous.len() - copied..]);

        self.previous.try_reserve(stack.len().saturating_sub(self.previous.len())).ok()?;
        self.previous.clone_from(stack);
        self.previous_bytes = bytes;
        *fields = rest;
        Some(())
    }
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
