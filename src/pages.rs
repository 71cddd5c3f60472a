//! Asks Linux for the pages of a buffer just before it is filled, since faulting them in one by one takes longer
//! than writing them. On other systems these functions only allocate.

use crate::{Result, memory};

/// How many bytes of a growing list's pages are asked for at a time.
const STEP: usize = 128 << 10;

/// The size from which huge pages are asked for. Such an allocation is a mapping of its own, so the advice ends when
/// it is freed.
const HUGE: usize = 32 << 20;

/// Makes room for `additional` items that will be written at once.
#[inline]
pub fn reserve<T>(list: &mut Vec<T>, additional: usize) -> Result {
    memory::reserve(list, additional)?;
    // Pages are asked for a step at a time, whenever the list is about to enter a new step.
    let from = (list.len() * size_of::<T>()).next_multiple_of(STEP);
    let to = ((list.len() + additional) * size_of::<T>()).next_multiple_of(STEP);
    // The first step is left alone, so a small list costs no system call.
    if 0 < from && from < to {
        let start = list.as_ptr().cast::<u8>();
        let size = list.capacity() * size_of::<T>();
        prefer_huge(start, size);
        let length = to.min(size).saturating_sub(from);
        advise(start.wrapping_add(from), length, PageAdvice::PopulateWrite);
    }
    Ok(())
}

/// An empty list whose room will be filled at once.
pub fn list<T>(capacity: usize) -> Result<Vec<T>> {
    let list = memory::with_capacity::<T>(capacity)?;
    let size = capacity * size_of::<T>();
    if size >= STEP {
        populate(list.as_ptr().cast(), size);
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
    /// Back the range with huge pages where that is possible.
    HugePage,
    /// Fault the whole range in at once.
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
    let offset_in_page = start.addr() % PAGE;
    let page_start = start.wrapping_sub(offset_in_page).cast_mut();
    // SAFETY: neither advice changes a byte. An old kernel, or one with larger pages, just refuses it.
    unsafe { libc::madvise(page_start.cast(), offset_in_page + size, advice) };
}

#[cfg(not(target_os = "linux"))]
fn advise(_: *const u8, _: usize, _: PageAdvice) {}
