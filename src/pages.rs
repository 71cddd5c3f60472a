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
    // Pages are asked for a step at a time, whenever the list is about to enter a new step.
    let from = (list.len() * size_of::<T>()).next_multiple_of(STEP);
    let to = ((list.len() + additional) * size_of::<T>()).next_multiple_of(STEP);
    if 0 < from && from < to {
        let start = list.as_ptr().cast::<u8>();
        let size = list.capacity() * size_of::<T>();
        prefer_huge(start, size);
        advise(start.wrapping_add(from), to.min(size).saturating_sub(from), PageAdvice::PopulateWrite);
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
    advise(start, size, PageAdvice::PopulateWrite);
}

fn prefer_huge(start: *const u8, size: usize) {
    if size >= HUGE {
        advise(start, size, PageAdvice::HugePage);
    }
}

enum PageAdvice {
    HugePage,
    PopulateWrite,
}

/// Calls `madvise` on the whole pages that hold the range. Advice about part of a mapping would split it, and
/// `realloc` could no longer move it.
#[cfg(target_os = "linux")]
fn advise(start: *const u8, size: usize, advice: PageAdvice) {
    const PAGE: usize = 4096;
    let advice = match advice {
        PageAdvice::HugePage => libc::MADV_HUGEPAGE,
        PageAdvice::PopulateWrite => libc::MADV_POPULATE_WRITE,
    };
    let before = start.addr() % PAGE;
    // SAFETY: neither advice changes a byte. An old kernel, or one with larger pages, just refuses it.
    unsafe { libc::madvise(start.wrapping_sub(before).cast_mut().cast(), before + size, advice) };
}

#[cfg(not(target_os = "linux"))]
fn advise(_: *const u8, _: usize, _: PageAdvice) {}
