//! Sorts the lines of `perf script` into samples, their frames, and the rest.

use super::header::{Header, Layout};
use super::words::first_word;
use crate::formats::lines::lines;

/// The width of the start of a frame's line: a tab, and an address in 16 columns.
const FRAME_ADDRESS_WIDTH: usize = 17;

/// What must be known of a whole file to read one of its lines.
#[derive(Clone, Copy)]
pub struct Shape {
    pub layout: Layout,
    /// Set if the samples have no headers. A frame that comes this many lines after the last one, or more,
    /// then starts a new sample.
    pub distance_of_chains: Option<usize>,
}

impl Shape {
    /// What is assumed until the file has been surveyed.
    pub const UNKNOWN: Self = Self { layout: Layout::FULL, distance_of_chains: None };
}

/// What a line is.
pub enum Entry<'a> {
    Sample(Header<'a>),
    Frame(FrameLine<'a>),
    /// A line that is neither, and its number.
    Odd(usize, &'a str),
}

/// A line of a call chain.
pub struct FrameLine<'a> {
    pub number: usize,
    /// How many lines it comes after the last one of a call chain. `usize::MAX` if there was none.
    pub distance: usize,
    /// What follows the address.
    pub text: &'a str,
    /// Whether the address is padded just as perf does it.
    pub is_padded: bool,
}

impl<'a> FrameLine<'a> {
    fn parse(number: usize, line: &'a str) -> Option<Self> {
        let address = first_word(line);
        // Once the tab has become spaces, the width or a binary marks a frame.
        let is_marked = address.width > FRAME_ADDRESS_WIDTH || address.after.ends_with(')');
        let is_indented = line.starts_with('\t') || (line.starts_with(' ') && is_marked);
        let is_padded = line.starts_with('\t') && address.width == FRAME_ADDRESS_WIDTH;
        let frame = Self { number, distance: usize::MAX, text: address.after, is_padded };
        (is_indented && address.is_hex()).then_some(frame)
    }
}

/// The entries of the text, without its comments. Where the samples have no headers, an empty one is made up
/// before each call chain.
pub fn entries(text: &str, shape: Shape) -> impl Iterator<Item = Entry<'_>> {
    let is_comment = |line: &str| line == "#" || line.starts_with("# ");
    let mut lines = lines(text).filter(move |(_, line)| !is_comment(line)).peekable();
    // The number of the last line that belongs to a call chain.
    let mut last_of_chain = None;
    // The entry to give next. A frame waits here while a made-up header goes first.
    let mut waiting = None;
    std::iter::from_fn(move || {
        while waiting.is_none() {
            let (number, line) = lines.next()?;
            let next = lines.peek().map(|(_, next)| *next);
            match classify(number, line, next, shape.layout) {
                Some(Entry::Frame(frame)) => {
                    let distance = last_of_chain.replace(number).map_or(usize::MAX, |last| number - last);
                    waiting = Some(Entry::Frame(FrameLine { distance, ..frame }));
                    if shape.distance_of_chains.is_some_and(|least| distance >= least) {
                        return Some(Entry::Sample(Header::default()));
                    }
                }
                Some(Entry::Sample(_)) if shape.distance_of_chains.is_some() => {
                    waiting = Some(Entry::Odd(number, line))
                }
                None => last_of_chain = Some(number),
                entry => waiting = entry,
            }
        }
        waiting.take()
    })
}

/// What a line is. `None` if it only says more about the frame before it.
fn classify<'a>(number: usize, line: &'a str, next: Option<&str>, layout: Layout) -> Option<Entry<'a>> {
    let is_deeply_indented = line.starts_with('\t') || first_word(line).width > FRAME_ADDRESS_WIDTH;
    if is_deeply_indented && let Some(frame) = FrameLine::parse(number, line) {
        return Some(Entry::Frame(frame));
    }
    if let Some(header) = Header::parse(line, layout) {
        let is_sample = !header.event.starts_with("PERF_RECORD");
        return Some(if is_sample { Entry::Sample(header) } else { Entry::Odd(number, line) });
    }
    if let Some(frame) = FrameLine::parse(number, line) {
        return Some(Entry::Frame(frame));
    }
    if is_detail(line) {
        return None;
    }
    // A header with no time, event or address is known only by the call chain that follows it.
    if !line.starts_with('\t') && next.is_some_and(|next| FrameLine::parse(0, next).is_some()) {
        return Some(Entry::Sample(Header::up_to_period(line, layout)));
    }
    Some(Entry::Odd(number, line))
}

/// Whether it is a line of `-F srcline`, `srccode` or `iregs`.
fn is_detail(line: &str) -> bool {
    let is_place = |text: &str| {
        let text = text.trim_end_matches(" (inlined)");
        text.ends_with(']') || text.trim_end_matches(|letter: char| letter.is_ascii_digit()).ends_with(':')
    };
    let is_source_line = line.strip_prefix("  ").is_some_and(|rest| !rest.starts_with(' ') && is_place(rest));
    is_source_line || line.starts_with('|') || line.starts_with(" ABI:")
}
