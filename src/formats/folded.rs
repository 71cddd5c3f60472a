//! Folded stacks: one line for each stack, `outer;inner;leaf 42`.

use super::Format;
use crate::container::{ascii_head, decode_text, looks_like};
use crate::memory::{self, HashMap};
use crate::pprof::Function;
use crate::profile::{Builder, By, Model};
use crate::{Code, Error, Result};

pub(super) const FORMAT: Format =
    Format { name: "folded", recognise, read: |bytes, reading| read(bytes, reading.options.max_memory) };

/// The lines that are not blank, numbered from 1.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    (1..).zip(lines.map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// The stack and the text of the value, if the line ends in something like a number.
fn split(line: &str) -> Option<(&str, &str)> {
    let (stack, value) = line.rsplit_once([' ', '\t'])?;
    let digits = value.strip_prefix('-').unwrap_or(value);
    let is_number = digits.starts_with(|first: char| first.is_ascii_digit())
        && digits.bytes().all(|byte| byte.is_ascii_digit() || b".,".contains(&byte));
    is_number.then_some((stack.trim_end(), value))
}

/// `#` also starts the name of a private method, so a line with a value and no space after it is a stack.
fn is_comment(line: &str) -> bool {
    line.starts_with("# ") || line.starts_with('#') && split(line).is_none()
}

/// Judges by the first line, which may be very long.
fn recognise(bytes: &[u8]) -> bool {
    let starts_well = |text: &str| {
        let first = lines(text).map(|(_, line)| line).find(|line| !is_comment(line));
        first.is_some_and(|line| split(line).is_some())
    };
    // A stack may start with `[unknown]` or `<main>`.
    let is_plausible =
        |head: String| looks_like(bytes).is_none() || head.trim_start().starts_with(['[', '<']);
    ascii_head(bytes).is_some_and(is_plausible) && decode_text(bytes).is_ok_and(|text| starts_well(&text))
}

/// The text names no unit, so the one sample type is `samples` in `count`.
pub fn read(bytes: &[u8], max_memory: usize) -> Result<Model> {
    let text = decode_text(bytes)?;
    let mut builder = Builder::new(max_memory);
    builder.add_sample_type("samples", "count")?;
    let (mut frames, mut stack) = (HashMap::<&str, u32>::default(), Vec::new());
    for (number, line) in lines(&text).filter(|(_, line)| !is_comment(line)) {
        let malformed =
            |cause: &str| Error::new(Code::Malformed, format!("folded stacks, line {number}: {cause}"));
        let (names, value) = split(line).ok_or_else(|| malformed("expected a stack, a space and a count"))?;
        let not_whole = |_| malformed(&format!("the count {value:.40} is not a whole number within 64 bits"));
        let value = value.parse().map_err(not_whole)?;
        stack.clear();
        for name in names.rsplit(';') {
            let known = frames.get(name).copied();
            let frame = known.map_or_else(
                || {
                    let function = Function { name: builder.string(name)?, ..Function::default() };
                    let frame = builder.frame(function, 0, 0)?;
                    builder.budget.insert(&mut frames, name, frame).map(|()| frame)
                },
                Ok,
            )?;
            memory::push(&mut stack, frame)?;
        }
        builder.add_sample(&stack, &[value], &[])?;
    }
    builder.finish()
}

/// Equal stacks are added up, and those that come to zero are left out.
pub fn write(model: &Model, column: usize) -> Result<Vec<u8>> {
    let tree = model.call_tree(By::Function)?;
    let names: Vec<String> =
        (0..tree.frames.groups.len() as u32).map(|group| escape(tree.frames.name(group))).collect();
    let (mut text, mut budget) = (Vec::new(), model.budget());
    let mut path: Vec<&str> = Vec::new();
    for (node, value) in tree.nodes.iter().zip(tree.flat_values(column, false)?) {
        path.truncate(node.depth as usize);
        path.push(&names[node.group as usize]);
        if value != 0 {
            let ending = format!(" {value}\n");
            let length = path.iter().map(|name| name.len() + 1).sum::<usize>() + ending.len();
            budget.reserve(&mut text, length)?;
            for name in &path {
                text.extend_from_slice(name.as_bytes());
                text.push(b';');
            }
            text.pop();
            text.extend_from_slice(ending.as_bytes());
        }
    }
    Ok(text)
}

/// The format has no quoting, so what would end a frame or a line, or drive a terminal, is replaced.
fn escape(name: &str) -> String {
    let mut escaped = String::with_capacity(name.len());
    // A line that started like this would be trimmed, or taken for a comment.
    let starts_badly = name == "#"
        || name.starts_with("# ")
        || name.starts_with(char::is_whitespace)
        || name.starts_with('\u{feff}');
    for (at, letter) in name.char_indices() {
        match letter {
            ';' => escaped.push(':'),
            _ if letter.is_control() || (at == 0 && starts_badly) => {
                escaped.push_str(&format!("\\u{:04x}", letter as u32))
            }
            _ => escaped.push(letter),
        }
    }
    escaped
}
