//! Advice to Linux about memory that is about to be filled. Faulting in fresh pages one by one takes longer
//! than writing them.

use crate::{Result, memory};

/// How far ahead of a growing list its pages are asked for.
const STEP: usize = 128 << 10;

/// From this size an allocation is a mapping of its own, so advice about it ends when it is freed.
const HUGE: usize = 32 << 20;

/// Makes room for `additional` items that will be written at once.
#[inline]
pub fn reserve<T>(list: &mut Vec<T>, additional: usize) -> Result {
    memory::reserve(list, additional)?;
    let [from, to] =
        [list.len(), list.len() + additional].map(|count| (count * size_of::<T>()).next_multiple_of(STEP));
    if 0 < from && from < to {
        let (start, size) = (list.as_ptr().cast::<u8>(), list.capacity() * size_of::<T>());
        prefer_huge(start, size);
        advise(start.wrapping_add(from), to.min(size).saturating_sub(from), Advice::PopulateWrite);
    }
    Ok(())
}

/// An empty list whose room will be filled at once.
pub fn list<T>(capacity: usize) -> Result<Vec<T>> {
    let list = memory::with_capacity::<T>(capacity)?;
    if capacity * size_of::<T>() >= STEP {
        populate(list.as_ptr().cast(), capacity * size_of::<T>());
    }
    Ok(list)
}

/// Asks for all of a new buffer's pages.
pub fn populate(start: *const u8, size: usize) {
    prefer_huge(start, size);
    advise(start, size, Advice::PopulateWrite);
}

fn prefer_huge(start: *const u8, size: usize) {
    if size >= HUGE {
        advise(start, size, Advice::HugePage);
    }
}

enum Advice {
    HugePage,
    PopulateWrite,
}

/// Covers whole pages. Advice about part of a mapping would split it, and `realloc` could no longer move it.
#[cfg(target_os = "linux")]
fn advise(start: *const u8, size: usize, advice: Advice) {
    const PAGE: usize = 4096;
    let advice = match advice {
        Advice::HugePage => libc::MADV_HUGEPAGE,
        Advice::PopulateWrite => libc::MADV_POPULATE_WRITE,
    };
    let before = start.addr() % PAGE;
    // SAFETY: neither advice changes a byte. An old kernel, or one with larger pages, just refuses it.
    unsafe { libc::madvise(start.wrapping_sub(before).cast_mut().cast(), before + size, advice) };
}

#[cfg(not(target_os = "linux"))]
fn advise(_: *const u8, _: usize, _: Advice) {}
