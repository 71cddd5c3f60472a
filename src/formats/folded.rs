//! Reads and writes folded stacks: one line for each stack, `outer;inner;leaf 42`.

use super::lines::{OddLines, lines};
use super::write::{Writer, own_options};
use super::{Format, Look, Reading};
use crate::container::{decode_text, lookalike};
use crate::memory::{self, HashMap, IndexSet};
use crate::pprof::Function;
use crate::profile::{Builder, By, CountScale, Model, Node};
use crate::{Code, Error, Result};

pub(super) const FORMAT: Format = Format { name: "folded", keys: &[], recognise, read, writers: &[WRITER] };

const WRITER: Writer = Writer {
    name: "folded",
    extensions: &[".folded", ".collapsed", ".txt"],
    is_text: true,
    options: &["sampleType"],
    write: |model, _, options| {
        let WriteOptions { sample_type } = own_options(options)?;
        write(model, model.tables.column(sample_type.as_deref())?)
    },
};

#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
struct WriteOptions {
    /// The one value that each line holds. By default, the profile's default type.
    sample_type: Option<String>,
}

/// Splits a line that ends in something like a number into its stack, which may be empty, and that count.
fn split_count(line: &str) -> Option<(&str, &str)> {
    let (stack, count) = line.rsplit_once([' ', '\t']).unwrap_or(("", line));
    let digits = count.strip_prefix('-').unwrap_or(count);
    let is_decimal = || digits.bytes().all(|byte| byte.is_ascii_digit() || b".,".contains(&byte));
    let has_exponent = || digits.contains(['+', '-', '.']) && digits.parse::<f64>().is_ok();
    let is_number =
        digits.starts_with(|first: char| first.is_ascii_digit()) && (is_decimal() || has_exponent());
    is_number.then_some((stack.trim(), count))
}

/// The numbered lines that are not comments. `#` also starts the name of a private method, so a line that has
/// a count, and no space after its `#`, is a stack.
fn without_comments(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_comment =
        |line: &str| line.starts_with("# ") || (line.starts_with('#') && split_count(line).is_none());
    lines(text).map(|(number, line)| (number, line.trim_start())).filter(move |(_, line)| !is_comment(line))
}

/// What holds for the text as a whole.
#[derive(Default)]
struct Survey<'a> {
    /// How many lines have a stack and a count.
    stacks: usize,
    /// Whether some stack has more than one frame.
    has_callers: bool,
    /// Whether some line ends in only one number.
    has_a_single_count: bool,
    /// Whether some line ends in two numbers, and has more before them.
    has_a_name_before_two_counts: bool,
    odd: OddLines<'a>,
}

impl<'a> Survey<'a> {
    fn of(text: &'a str) -> Self {
        let mut survey = Self::default();
        for (number, line) in without_comments(text) {
            let Some((stack, _)) = split_count(line) else {
                survey.odd.add(number, line);
                continue;
            };
            survey.stacks += usize::from(!stack.is_empty());
            survey.has_callers = survey.has_callers || stack.contains(';');
            match split_count(stack) {
                Some((name, _)) => survey.has_a_name_before_two_counts |= !name.is_empty(),
                None => survey.has_a_single_count = true,
            }
        }
        survey
    }
}

/// Whether enough lines are stacks. Any text may have a line that ends in a number, so there must be a stack
/// for each other line, or two if no stack has a caller.
fn recognise(look: &Look) -> bool {
    let Survey { stacks, has_callers, odd, .. } = Survey::of(&look.text);
    let stacks_per_odd_line = if has_callers { 1 } else { 2 };
    let stacks_needed = (odd.count * stacks_per_odd_line).max(1);
    // A stack may start with `[unknown]` or `<main>`, so to start like another kind of file is not enough.
    let is_other_kind = lookalike(look.bytes).is_some_and(|kind| {
        let is_doubtful = odd.count > 0 && (kind.start == "{" || !has_callers);
        kind.is_foreign || is_doubtful
    });
    stacks >= stacks_needed && !is_other_kind
}

fn malformed(line: usize, cause: &str) -> Error {
    Error::new(Code::Malformed, format!("folded stacks, line {line}: {cause}"))
}

/// Each line's number, stack and counts. A line has `width` counts, 1 or 2. A single count is given twice.
fn entries(text: &str, width: usize) -> impl Iterator<Item = (usize, &str, [&str; 2])> {
    without_comments(text).filter_map(move |(number, line)| {
        let (rest, last) = split_count(line)?;
        let (stack, first) = if width == 2 { split_count(rest)? } else { (rest, last) };
        Some((number, stack, [first, last]))
    })
}

/// Whether the first of the two numbers that end every line is part of a name, as in `thread 4101 7`. If not,
/// the text is a difference of two profiles.
fn has_numbered_names(text: &str) -> Result<bool> {
    // A difference lists each stack once.
    let mut stacks = IndexSet::default();
    for (count, (_, stack, _)) in entries(text, 2).enumerate() {
        if memory::intern(&mut stacks, stack)? as usize != count {
            return Ok(true);
        }
    }
    // A caller has no count after it, so a number there is part of its name.
    let mut numbered_callers = IndexSet::default();
    for caller in stacks.iter().flat_map(|stack| stack.rsplit(';').skip(1)) {
        if split_count(caller).is_some() {
            memory::intern(&mut numbered_callers, caller)?;
        }
    }
    let mut leaves = entries(text, 1).filter_map(|(_, stack, _)| stack.rsplit(';').next());
    Ok(leaves.any(|leaf| numbered_callers.contains(leaf)))
}

/// A count times `factor`, if that fits in 64 bits. A whole count, such as `12` or `12.0`, stays exact.
fn scaled(count: &str, factor: i64) -> Option<i64> {
    let without_zeros = match count.split_once('.') {
        Some((whole, fraction)) if fraction.bytes().all(|digit| digit == b'0') => whole,
        _ => count,
    };
    match without_zeros.parse::<i64>() {
        Ok(whole) => whole.checked_mul(factor),
        Err(_) => {
            let scaled = (count.parse::<f64>().ok()? * factor as f64).round();
            (scaled.abs() < i64::MAX as f64).then_some(scaled as i64)
        }
    }
}

/// The text names no unit, so the sample type is `samples` in `count`. A difference has `before` and `after`.
fn read(bytes: &[u8], Reading { options, origin, .. }: &mut Reading) -> Result<Model> {
    let text = decode_text(bytes)?;
    let survey = Survey::of(&text);
    if let Some((number, _)) = survey.odd.first.filter(|_| survey.stacks == 0) {
        return Err(malformed(number, "expected a stack, a space and a count"));
    }
    origin.warnings.extend(survey.odd.warning("a stack and a count"));
    let may_have_two =
        options.format.is_none() && survey.has_a_name_before_two_counts && !survey.has_a_single_count;
    let has_two = may_have_two && !has_numbered_names(&text)?;
    if has_two {
        let warning = "every line has two counts, which were read as \"before\" and \"after\"; \
                       with the format given as folded, the first is part of the name";
        origin.warnings.push(warning.into());
    }
    let types = if has_two { &["before", "after"][..] } else { &["samples"] };
    let mut scale = CountScale::default();
    let counts = entries(&text, types.len()).flat_map(|(.., counts)| counts);
    counts.filter_map(|count| count.parse().ok()).for_each(|count| scale.admit(count));

    let (mut builder, factor) = (Builder::new(options.limits.max_memory), scale.factor());
    types.iter().try_for_each(|name| builder.add_sample_type(name, scale.unit()))?;
    if let Some(explanation) = scale.explanation() {
        builder.add_comment(&explanation)?;
        origin.warnings.push(explanation);
    }
    add_samples(&mut builder, &text, types.len(), factor)?;
    builder.finish()
}

/// Adds a sample for each line. Each has `width` counts, which are multiplied by `factor`.
fn add_samples(builder: &mut Builder, text: &str, width: usize, factor: i64) -> Result {
    let mut locations = HashMap::<&str, u32>::default();
    let mut stack = Vec::new();
    let mut values = [0; 2];
    for (number, names, counts) in entries(text, width) {
        for (value, count) in values.iter_mut().zip(&counts[..width]) {
            let cause = || format!("the count {count:.40} is not a plain decimal number within 64 bits");
            *value = scaled(count, factor).ok_or_else(|| malformed(number, &cause()))?;
        }
        let names = if names.is_empty() { "<unknown>" } else { names };
        stack.clear();
        for name in names.rsplit(';') {
            let location = match locations.get(name) {
                Some(&known) => known,
                None => {
                    let function = Function { name: builder.string(name)?, ..Function::default() };
                    let location = builder.frame(function, 0, 0)?;
                    builder.budget.insert(&mut locations, name, location)?;
                    location
                }
            };
            memory::push(&mut stack, location)?;
        }
        builder.add_sample(&stack, &values[..width], &[])?;
    }
    Ok(())
}

/// The text for one sample type. Equal stacks are added up, and those that come to zero are left out.
pub fn write(model: &Model, column: usize) -> Result<Vec<u8>> {
    let tree = model.call_tree(By::Function)?;
    let names: Vec<String> =
        (0..tree.frames.groups.len() as u32).map(|group| escape(tree.frames.name(group))).collect();
    let values = tree.flat_values(column)?;
    let mut text = Vec::new();
    let mut budget = model.budget();
    budget.allows(size_of_stacks(&tree.nodes, &names, &values))?;
    let mut path: Vec<&str> = Vec::new();
    for (node, mut rest) in tree.nodes.iter().zip(values) {
        path.truncate(node.depth as usize);
        path.push(&names[node.group as usize]);
        // A count is read back as 64 bits, so a larger sum goes on in another line.
        while rest != 0 {
            let value = rest.clamp(i64::MIN.into(), i64::MAX.into());
            rest -= value;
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

/// The bytes that the lines take without their counts. Each repeats its callers, so they can outgrow any profile.
fn size_of_stacks(nodes: &[Node], names: &[String], values: &[i128]) -> usize {
    // The length of the current stack, up to each depth.
    let mut lengths = vec![0usize];
    let mut size = 0usize;
    for (node, &value) in nodes.iter().zip(values) {
        lengths.truncate(node.depth as usize + 1);
        let length = lengths[node.depth as usize].saturating_add(names[node.group as usize].len() + 1);
        lengths.push(length);
        if value != 0 {
            size = size.saturating_add(length);
        }
    }
    size
}

/// A name as it is written. The format has no quoting, so what would end a frame or a line, or drive a
/// terminal, is replaced.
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
            _ if letter.is_control() || moves_text(letter) || (at == 0 && starts_badly) => {
                escaped.push_str(&format!("\\u{:04x}", letter as u32))
            }
            _ => escaped.push(letter),
        }
    }
    escaped
}

/// Whether it is a line separator, or one of the marks that reorder text.
fn moves_text(letter: char) -> bool {
    matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
