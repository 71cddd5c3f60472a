//! The words of a line. perf pads its fields to fixed widths, and often only that tells one number from another.

/// An instruction's address is printed as a space and 16 columns.
const ADDRESS_WIDTH: usize = 17;

#[derive(Clone, Copy, Debug, Default)]
pub struct Word<'a> {
    pub text: &'a str,
    /// What stands before and after it, without the white space between.
    pub before: &'a str,
    pub after: &'a str,
    /// Its length with the padding before it, but without the space that ends the field before that.
    pub width: usize,
}

pub fn words(line: &str) -> impl Iterator<Item = Word<'_>> + Clone {
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = line[end..].trim_ascii_start();
        let (text, after) = rest.split_at(rest.find([' ', '\t']).unwrap_or(rest.len()));
        let before = &line[..end];
        end = line.len() - after.len();
        let width = (end - before.len()).saturating_sub(usize::from(!before.is_empty()));
        (!text.is_empty()).then_some(Word { text, before, after: after.trim_ascii_start(), width })
    })
}

/// The first word of a line. Its text is empty if the line is blank.
pub fn first_word(line: &str) -> Word<'_> {
    words(line).next().unwrap_or_default()
}

/// The last word of a line. Its text is empty if the line is blank.
pub fn last_word(line: &str) -> Word<'_> {
    let line = line.trim_ascii_end();
    let (before, text) = line.rsplit_once([' ', '\t']).unwrap_or(("", line));
    let before = before.trim_ascii_end();
    let width = line.len() - before.len() - usize::from(!before.is_empty());
    Word { text, before, after: "", width }
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl Word<'_> {
    /// Where it ends in its line.
    pub fn end(self) -> usize {
        self.before.len() + usize::from(!self.before.is_empty()) + self.width
    }

    pub fn is_hex(self) -> bool {
        let digits = self.text.trim_start_matches("0x");
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
    }

    /// Whether it is laid out as the address of a sample that has no call chain.
    pub fn is_address(self) -> bool {
        self.width >= ADDRESS_WIDTH && self.text.len() < ADDRESS_WIDTH && self.is_hex()
    }

    /// Whether it is laid out as such an address after a field that has no space at its end, such as `addr`.
    pub fn is_later_address(self) -> bool {
        !self.before.is_empty() && self.width == ADDRESS_WIDTH - 1 && self.is_hex()
    }
}
