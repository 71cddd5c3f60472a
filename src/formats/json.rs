//! A pull parser of JSON. serde recurses on nesting and refuses lone surrogates, and V8's files have both.

use std::borrow::Cow;
use std::cell::RefCell;

use crate::memory::Budget;
use crate::{Code, Error, Result, memory};

/// The largest integer that JavaScript holds exactly. A thousand times as much still fits in an `i64`.
pub const MAX_SAFE: i64 = (1 << 53) - 1;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The length of an escape such as `\u00e9`.
const UNICODE_ESCAPE_BYTES: usize = 6;

/// The most digits that the fast path for numbers takes. So many always fit in 32 bits.
const MAX_SMALL_DIGITS: usize = 8;

/// A position in a JSON text. A clone is cheap, and reads on from the same place.
#[derive(Clone)]
pub struct Json<'a> {
    text: &'a str,
    /// The offset in `text` of the next byte to read.
    at: usize,
    /// The length of the byte order mark that came before `text`. An error's offset includes it.
    base: usize,
    /// Whether a bracket was just opened, so that no comma is due.
    just_opened: bool,
    /// The limit on the memory that readers take for what they make of the text. Clones share it.
    budget: Option<&'a RefCell<Budget>>,
}

impl<'a> Json<'a> {
    /// `text` is what `decode_text` made of `bytes`.
    pub fn new(text: &'a str, bytes: &[u8]) -> Self {
        let base = if bytes.starts_with(BYTE_ORDER_MARK.as_bytes()) { BYTE_ORDER_MARK.len() } else { 0 };
        Self { text, at: 0, base, just_opened: false, budget: None }
    }

    pub fn with_budget(self, budget: &'a RefCell<Budget>) -> Self {
        Self { budget: Some(budget), ..self }
    }

    /// Pays for memory that a reader is about to take.
    #[inline]
    pub fn charge(&self, bytes: usize) -> Result {
        self.budget.map_or(Ok(()), |budget| budget.borrow_mut().charge(bytes))
    }

    /// Adds to a list, and pays for the item.
    #[inline]
    pub fn keep<T>(&self, list: &mut Vec<T>, item: T) -> Result {
        self.charge(size_of::<T>())?;
        memory::push(list, item)
    }

    /// Passes over white space, and returns the next byte without taking it.
    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match self.text.as_bytes().get(self.at) {
                Some(b' ' | b'\n' | b'\r' | b'\t') => self.at += 1,
                byte => return byte.copied(),
            }
        }
    }

    /// The first byte inside the array that comes next.
    pub fn peek_inside(&self) -> Option<u8> {
        let mut inside = self.clone();
        inside.open(b'[').ok()?;
        inside.peek()
    }

    /// The text from the next value on.
    pub fn rest(&mut self) -> &'a str {
        self.peek();
        &self.text[self.at..]
    }

    /// The length of the whole text.
    pub fn size(&self) -> usize {
        self.text.len()
    }

    /// The offset in the text of the next byte to read.
    pub fn position(&self) -> usize {
        self.at
    }

    /// A parser for the value at an earlier `position`.
    pub fn at(&self, position: usize) -> Self {
        Self { at: position, just_opened: false, ..*self }
    }

    /// Passes over a value whose length is known.
    pub fn advance(&mut self, length: usize) {
        self.at += length;
    }

    /// An error at the current position.
    #[cold]
    pub fn malformed(&self, cause: impl Into<String>) -> Error {
        Error::new(Code::Malformed, cause).at(self.base + self.at)
    }

    /// The error for finding something other than `what` at the current position.
    #[cold]
    pub fn expected(&self, what: &str) -> Error {
        match self.text.get(self.at..).and_then(|rest| rest.chars().next()) {
            Some(found) => self.malformed(format!("expected {what}, found {found:?}")),
            None => self.cut_short(),
        }
    }

    #[cold]
    fn cut_short(&self) -> Error {
        Error::new(Code::Truncated, "JSON cut short").at(self.base + self.text.len())
    }

    /// The value of a member that must be there. Call it once the member's object has been read.
    pub fn required<T>(&self, value: Option<T>, name: &str) -> Result<T> {
        value.ok_or_else(|| self.malformed(format!("\"{name}\" is missing from the object that ends")))
    }

    /// Passes over `byte` if it comes next after any white space.
    #[inline]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    /// Passes over `literal` if it comes next, with no white space before it.
    #[inline]
    pub fn eat_literal(&mut self, literal: &str) -> bool {
        let found = self.text.as_bytes()[self.at..].starts_with(literal.as_bytes());
        self.at += if found { literal.len() } else { 0 };
        found
    }

    /// Reads the opening bracket of an object or an array.
    pub fn open(&mut self, bracket: u8) -> Result {
        self.just_opened = self.eat(bracket);
        let what = if bracket == b'{' { "an object" } else { "an array" };
        if self.just_opened { Ok(()) } else { Err(self.expected(what)) }
    }

    /// Reads the comma before the next item, or else the `closing` bracket.
    #[inline]
    fn has_more(&mut self, closing: u8) -> Result<bool> {
        let is_first = std::mem::take(&mut self.just_opened);
        if self.eat(closing) {
            Ok(false)
        } else if is_first || self.eat(b',') {
            Ok(true)
        } else {
            Err(self.expected(if closing == b'}' { "',' or '}'" } else { "',' or ']'" }))
        }
    }

    /// Moves to the next item of an open array, or closes it.
    pub fn next_item(&mut self) -> Result<bool> {
        self.has_more(b']')
    }

    /// Moves to the next value of an open object, or closes it.
    pub fn next_key(&mut self) -> Result<Option<Cow<'a, str>>> {
        if !self.has_more(b'}')? {
            return Ok(None);
        }
        let key = self.string()?;
        if self.eat(b':') { Ok(Some(key)) } else { Err(self.expected("':'")) }
    }

    /// Reads an object. `member` is given each key, and must read or skip its value.
    pub fn object(&mut self, member: &mut dyn FnMut(&mut Self, &str) -> Result) -> Result {
        self.open(b'{')?;
        while let Some(key) = self.next_key()? {
            member(self, &key)?;
        }
        Ok(())
    }

    /// Passes the member `name` of an object to `read`, and skips the others.
    pub fn member(&mut self, name: &str, read: &mut dyn FnMut(&mut Self) -> Result) -> Result {
        self.object(&mut |json, key| if key == name { read(json) } else { json.skip() })
    }

    /// Skips a value whose meaning depends on what follows, and returns a parser that is still before it.
    pub fn postpone(&mut self) -> Result<Self> {
        let later = self.clone();
        self.skip()?;
        Ok(later)
    }

    /// Reads an array. `item` must read or skip each value. `name` is for the path of an error.
    pub fn array(&mut self, name: &'static str, item: &mut dyn FnMut(&mut Self) -> Result) -> Result {
        self.open(b'[').map_err(|error| error.within(name))?;
        let mut index = 0;
        while self.next_item().map_err(|error| error.within(name))? {
            item(self).map_err(|error| error.within_item(name, index))?;
            index += 1;
        }
        Ok(())
    }

    /// Reads a string. It is borrowed from the text unless it has escapes.
    pub fn string(&mut self) -> Result<Cow<'a, str>> {
        if !self.eat(b'"') {
            return Err(self.expected("a string"));
        }
        let mut unescaped = String::new();
        loop {
            let rest = &self.text[self.at..];
            let end = rest.bytes().position(|byte| byte == b'"' || byte == b'\\');
            let (plain, after) = rest.split_at(end.ok_or_else(|| self.cut_short())?);
            self.at += plain.len() + 1;
            let is_last = after.starts_with('"');
            if is_last && unescaped.is_empty() {
                return Ok(Cow::Borrowed(plain));
            }
            // The extra room is for the character of the escape that may follow.
            unescaped
                .try_reserve(plain.len() + size_of::<char>())
                .map_err(|_| memory::out_of_memory(plain.len()))?;
            unescaped.push_str(plain);
            if is_last {
                return Ok(Cow::Owned(unescaped));
            }
            unescaped.push(self.escape()?);
        }
    }

    /// Reads what follows a backslash.
    fn escape(&mut self) -> Result<char> {
        let character = match self.text.as_bytes().get(self.at) {
            Some(b'b') => '\u{8}',
            Some(b'f') => '\u{c}',
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            Some(&byte @ (b'"' | b'\\' | b'/')) => byte.into(),
            Some(b'u') => return self.unicode_escape(),
            _ => return Err(self.expected("an escape")),
        };
        self.at += 1;
        Ok(character)
    }

    /// Reads the rest of an escape such as `\u00e9`, and the next one too if they are a surrogate pair. A lone
    /// surrogate becomes U+FFFD.
    fn unicode_escape(&mut self) -> Result<char> {
        let backslash = self.at - 1;
        let end = backslash + UNICODE_ESCAPE_BYTES;
        if end > self.text.len() {
            return Err(self.cut_short());
        }
        let first = self.code_unit(backslash).ok_or_else(|| self.expected("an escape"))?;
        let units = std::iter::once(first).chain(self.code_unit(end));
        let decoded = char::decode_utf16(units).next().and_then(|decoded| decoded.ok());
        let character = decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
        self.at = backslash + UNICODE_ESCAPE_BYTES * character.len_utf16();
        Ok(character)
    }

    /// The UTF-16 unit of the `\u` escape at this offset, if there is one.
    fn code_unit(&self, backslash: usize) -> Option<u16> {
        let digits = self.text.get(backslash..backslash + UNICODE_ESCAPE_BYTES)?.strip_prefix("\\u")?;
        digits.chars().try_fold(0, |unit, digit| Some(unit << 4 | digit.to_digit(16)? as u16))
    }

    /// A number as it is written.
    fn numeral(&mut self) -> Result<&'a str> {
        let rest = self.rest();
        if !matches!(rest.as_bytes(), [b'0'..=b'9' | b'-', ..]) {
            return Err(self.expected("a number"));
        }
        let end =
            rest.bytes().position(|byte| !matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E'));
        // No document of ours is a bare number, so one at the very end has been cut.
        let length = end.ok_or_else(|| self.cut_short())?;
        self.at += length;
        Ok(&rest[..length])
    }

    /// A string, or a number as it is written.
    pub fn string_or_numeral(&mut self) -> Result<Cow<'a, str>> {
        if self.peek() == Some(b'"') { self.string() } else { self.numeral().map(Cow::Borrowed) }
    }

    /// A number of at most `MAX_SAFE` in size.
    #[inline]
    pub fn number(&mut self) -> Result<f64> {
        // Nearly all are small integers, so those are read here without parsing a float.
        let rest = &self.text.as_bytes()[self.at..];
        let mut small = 0u32;
        for (length, &byte) in rest.iter().take(MAX_SMALL_DIGITS + 1).enumerate() {
            match byte {
                b'0'..=b'9' => small = 10 * small + u32::from(byte - b'0'),
                b',' | b']' | b'}' if length > 0 => {
                    self.at += length;
                    return Ok(small.into());
                }
                _ => break,
            }
        }
        self.any_number()
    }

    fn any_number(&mut self) -> Result<f64> {
        let numeral = self.numeral()?;
        match numeral.parse::<f64>() {
            Ok(number) if number.abs() <= MAX_SAFE as f64 => Ok(number),
            _ => {
                // The error points at the number's start.
                self.at -= numeral.len();
                Err(self.malformed(format!("expected a number between -2^53 and 2^53, found {numeral:.40}")))
            }
        }
    }

    /// A finite number of any size.
    pub fn real(&mut self) -> Result<f64> {
        let numeral = self.numeral()?;
        let number = numeral.parse::<f64>().ok().filter(|number| number.is_finite());
        number.ok_or_else(|| self.malformed(format!("expected a number, found {numeral:.40}")))
    }

    /// A whole number of at most `MAX_SAFE` in size.
    pub fn integer(&mut self) -> Result<i64> {
        let number = self.number()?;
        let integer = number as i64;
        if integer as f64 == number {
            Ok(integer)
        } else {
            Err(self.malformed("expected an integer, found a fraction"))
        }
    }

    /// An integer, which some tools write as a string. An empty string is -1, as V8 writes what is unknown.
    pub fn integer_or_digits(&mut self) -> Result<i64> {
        if self.peek() != Some(b'"') {
            return self.integer();
        }
        let start = self.clone();
        let text = self.string()?;
        let integer = if text.is_empty() { Some(-1) } else { text.parse::<i64>().ok() };
        integer
            .filter(|integer| (-MAX_SAFE..=MAX_SAFE).contains(integer))
            .ok_or_else(|| start.malformed(format!("expected an integer, found \"{text:.40}\"")))
    }

    /// Passes over one value of any depth.
    pub fn skip(&mut self) -> Result {
        // The brackets that have not been closed yet.
        let mut open = Vec::new();
        loop {
            match self.peek() {
                Some(bracket @ (b'{' | b'[')) => {
                    self.open(bracket)?;
                    memory::push(&mut open, bracket)?;
                }
                Some(b'"' | b'-' | b'0'..=b'9') => drop(self.string_or_numeral()?),
                _ => self.keyword()?,
            }
            // Close brackets until one has another value.
            loop {
                let has_more = match open.last() {
                    None => return Ok(()),
                    Some(b'{') => self.next_key()?.is_some(),
                    Some(_) => self.next_item()?,
                };
                if has_more {
                    break;
                }
                open.pop();
            }
        }
    }

    fn keyword(&mut self) -> Result {
        let rest = self.rest();
        let word = ["true", "false", "null"].into_iter().find(|word| rest.starts_with(word));
        self.at += word.ok_or_else(|| self.expected("a value"))?.len();
        Ok(())
    }

    /// Passes over the next value if it is `null`.
    pub fn skip_null(&mut self) -> bool {
        self.peek() == Some(b'n') && self.keyword().is_ok()
    }

    /// Checks that only white space is left.
    pub fn finish(&mut self) -> Result {
        if self.peek().is_none() { Ok(()) } else { Err(self.expected("the end of the JSON")) }
    }
}
