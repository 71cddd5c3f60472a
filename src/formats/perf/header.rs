//! The line that starts a sample. Any of its fields may have been left out with `-F`, but their order is fixed:
//!
//! ```text
//! process pid/tid [cpu] mode date time: period event: data address symbol (binary) registers
//! ```

use super::words::{Word, first_word, is_digits, last_word, words};
use crate::formats::json::MAX_SAFE;

/// A period is padded to this many columns.
const PERIOD_WIDTH: usize = 10;

/// An id is padded to this many columns, or to 7 in later releases.
const ID_WIDTH: usize = 5;

/// The highest id that Linux gives a process.
const MAX_PID: i64 = 1 << 22;

/// How many of the words that end in a colon are tried as the time or the event. The name of a process may
/// have such words too.
const MAX_COLONS: usize = 4;

// The digits in the fraction of a time.
const MICROSECOND_DIGITS: usize = 6;
const NANOSECOND_DIGITS: usize = 9;

/// The fields of a sample. A text that is absent is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Header<'a> {
    pub process: &'a str,
    pub pid: &'a str,
    pub tid: &'a str,
    pub cpu: &'a str,
    /// Letters such as `K` for the kernel, from `-F misc`.
    pub mode: &'a str,
    /// In microseconds.
    pub time: Option<i64>,
    pub period: Option<i64>,
    pub event: &'a str,
    /// The sample's only frame, in a recording that was made without `-g`.
    pub frame: Option<&'a str>,
}

/// Which fields every sample of a file has. Where there are no ids or no modes, the last word of `Worker 2`
/// or `Thread K` is part of the process's name.
#[derive(Clone, Copy)]
pub struct Layout {
    pub has_ids: bool,
    pub has_modes: bool,
}

impl Layout {
    pub const FULL: Self = Self { has_ids: true, has_modes: true };
}

impl<'a> Header<'a> {
    /// Reads a line that shows by itself that it is a sample: it has a time, an event or an address.
    pub fn parse(line: &'a str, layout: Layout) -> Option<Self> {
        let with_colon = words(line).filter(|word| word.text.ends_with(':'));
        let by_colon = with_colon.take(MAX_COLONS).find_map(|word| match microseconds(word.text) {
            Some(time) => Self::around_time(line, word, time, layout),
            None => Self::around_event(line, word, layout),
        });
        by_colon.or_else(|| {
            let address = words(line).find(|word| word.is_address())?;
            Some(Self { frame: lone_frame(line), ..Self::up_to_period(address.before, layout) })
        })
    }

    /// Reads the fields before and after `word`, which is the time.
    fn around_time(line: &'a str, word: Word<'a>, time: i64, layout: Layout) -> Option<Self> {
        let mut header = Self { time: Some(time), ..Self::up_to_time(word.before, layout) };
        let mut rest = text_after(line, word);
        let next = first_word(rest);
        // An address may be all digits too.
        let ends_field = next.after.is_empty() || first_word(next.after).text.ends_with(':');
        let is_period = is_digits(next.text)
            && !next.is_address()
            && (ends_field || lone_frame(text_after(rest, next)).is_some());
        if is_period {
            header.period = next.text.parse().ok();
            rest = text_after(rest, next);
        }
        let next = first_word(rest);
        if next.text.ends_with(':') || next.text.starts_with("PERF_RECORD") {
            header.event = next.text.strip_suffix(':').unwrap_or(next.text);
            rest = text_after(rest, next);
        }
        header.frame = lone_frame(rest);
        // perf prints microseconds or nanoseconds. Any other time needs more to tell it from a line of a log.
        let digits = word.text.split_once('.').map(|(_, fraction)| fraction.len() - ":".len());
        let is_exact = matches!(digits, Some(MICROSECOND_DIGITS | NANOSECOND_DIGITS));
        let has_more = [header.pid, header.cpu, header.event] != [""; 3] || header.period.is_some();
        (is_exact || has_more).then_some(header)
    }

    /// Reads the fields before and after `word`, if that is the event of a line that has no time.
    fn around_event(line: &'a str, word: Word<'a>, layout: Layout) -> Option<Self> {
        let event = word.text.strip_suffix(':')?;
        let frame = lone_frame(text_after(line, word));
        let header = Self { event, frame, ..Self::up_to_period(word.before, layout) };
        // A tracepoint, such as `sched:sched_switch`, prints its own data. A process such as `tmux: server`
        // has more of its name there.
        let is_whole = word.after.is_empty() || frame.is_some() || event.contains(':');
        let is_known = is_event(event) || header.period.is_some();
        (is_whole && is_known).then_some(header)
    }

    /// Reads the fields of a line that has no time, up to where its event would be.
    pub fn up_to_period(text: &'a str, layout: Layout) -> Self {
        let last = last_word(text);
        let without_last = Self::up_to_time(last.before, layout);
        let follows_field = [without_last.pid, without_last.cpu] != [""; 2];
        let is_padded_id = (ID_WIDTH..PERIOD_WIDTH).contains(&last.width);
        // A last number is the period if it is padded as one, is too large for an id, or comes after the ids.
        let period = last.text.parse::<i64>().ok().filter(|&number| {
            let is_period =
                last.width >= PERIOD_WIDTH || number > MAX_PID || (follows_field && !is_padded_id);
            is_digits(last.text) && is_period
        });
        match period {
            Some(_) => Self { period, ..without_last },
            None => Self::up_to_time(text, layout),
        }
    }

    /// Reads the fields that come before the time. It goes from the right, since a process may have any name.
    fn up_to_time(text: &'a str, layout: Layout) -> Self {
        let mut header = Self::default();
        let mut word = last_word(text);
        if is_date_and_time(last_word(word.before).text, word.text) {
            let date = last_word(word.before);
            word = last_word(date.before);
        }
        if layout.has_modes && is_mode(word.text) {
            header.mode = word.text;
            word = last_word(word.before);
        }
        if let Some(cpu) = cpu_of(word.text) {
            header.cpu = cpu;
            word = last_word(word.before);
        }
        let is_padded_as_id = word.width >= ID_WIDTH && !word.before.is_empty();
        if is_id(word.text) && (layout.has_ids || is_padded_as_id) {
            (header.pid, header.tid) = word.text.split_once('/').unwrap_or((word.text, ""));
            word = last_word(word.before);
        }
        header.process = text[..word.end()].trim();
        header
    }
}

/// What follows a word of `line`, with the white space that shows how the next field is padded.
fn text_after<'a>(line: &'a str, word: Word) -> &'a str {
    line.get(word.end() + 1..).unwrap_or_default()
}

/// Whether it is a `pid` or a `pid/tid`. One that is unknown is -1.
fn is_id(text: &str) -> bool {
    text.split('/').all(|id| id == "-1" || is_digits(id))
}

/// Whether it is the field of `-F misc`: kernel, user, hypervisor, guest kernel or guest user. perf tests
/// bits, so two of those have several letters.
fn is_mode(text: &str) -> bool {
    matches!(text, "K" | "U" | "KUH" | "G" | "KGg")
}

/// Whether these are the two words of `-F tod`: `2026-05-01 12:00:00.000100`.
fn is_date_and_time(date: &str, time: &str) -> bool {
    let is_three_numbers =
        |text: &str, mark| text.split(mark).count() == 3 && text.split([mark, '.']).all(is_digits);
    is_three_numbers(date, '-') && is_three_numbers(time, ':')
}

/// Reads a CPU's number, without its leading zeros: `[003]` is CPU 3.
fn cpu_of(word: &str) -> Option<&str> {
    let digits = word.strip_prefix('[')?.strip_suffix(']')?;
    if !is_id(digits) || digits.contains('/') {
        return None;
    }
    let start = digits.find(|digit| digit != '0').unwrap_or(digits.len() - 1);
    Some(&digits[start..])
}

/// Reads a time such as `12.345678:`.
fn microseconds(word: &str) -> Option<i64> {
    let (seconds, fraction) = word.strip_suffix(':')?.split_once('.')?;
    if !is_digits(seconds) || !is_digits(fraction) {
        return None;
    }
    let padded = fraction.bytes().chain(std::iter::repeat(b'0'));
    let mut digits = seconds.bytes().chain(padded.take(MICROSECOND_DIGITS));
    digits.try_fold(0, |sum: i64, digit| {
        Some(10 * sum + i64::from(digit - b'0')).filter(|&sum| sum <= MAX_SAFE)
    })
}

/// Whether it is a name such as perf gives its events. Without a time, only that tells a sample from a line
/// of a log.
fn is_event(name: &str) -> bool {
    name.contains([':', '/', '-', '_'])
        || ["cycles", "instructions", "branches", "faults", "cs"].contains(&name)
}

/// The symbol and binary in the last fields of a sample that has no call chain.
fn lone_frame(text: &str) -> Option<&str> {
    // With `-F addr`, the address of some data comes first, and may have a symbol too.
    let addresses = words(text).filter(|word| word.is_address() || word.is_later_address());
    let with_symbol = addresses.clone().filter(|word| !word.after.is_empty()).last();
    let frame = with_symbol.or(addresses.last()).or_else(|| {
        // Where the padding has been lost, only a binary marks a frame.
        let word = first_word(text);
        (word.is_hex() && word.after.ends_with(')') && !word.after.starts_with('(')).then_some(word)
    })?;
    let later_fields = ["ABI:", " ilen: ", " insn: "].iter().filter_map(|field| frame.after.find(field));
    let end = later_fields.min().unwrap_or(frame.after.len());
    let symbol = frame.after[..end].trim_ascii_end();
    // `-F phys_addr` ends the line with one more address.
    Some(match symbol.rsplit_once(")  ") {
        Some((start, end)) if first_word(end).is_hex() => &symbol[..=start.len()],
        _ => symbol,
    })
}
