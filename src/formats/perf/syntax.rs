//! The lines of `perf script`. Any of a line's fields may have been left out with `-F`.

use crate::formats::json::MAX_SAFE;
use crate::formats::lines::lines;

/// `process pid/tid [cpu] time: period event: frame`. What is absent is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Header<'a> {
    pub process: &'a str,
    pub pid: &'a str,
    pub tid: &'a str,
    pub cpu: &'a str,
    /// In microseconds.
    pub time: Option<i64>,
    pub period: Option<i64>,
    pub event: &'a str,
    /// The only one, of a recording without `-g`.
    pub frame: Option<&'a str>,
}

/// With the line's number where it may be reported.
pub enum Entry<'a> {
    Sample(Header<'a>),
    /// What follows the address.
    Frame(usize, &'a str),
    Odd(usize, &'a str),
}

pub fn entries(text: &str) -> impl Iterator<Item = Entry<'_>> {
    let mut lines = lines(text).filter(|(_, line)| *line != "#" && !line.starts_with("# ")).peekable();
    // perf indents a frame with a tab. Once that has become spaces, only its binary marks it.
    let frame = |line| {
        after_address(line)
            .filter(|rest| line.starts_with('\t') || line.starts_with(' ') && rest.ends_with(')'))
    };
    std::iter::from_fn(move || {
        let (number, line) = lines.next()?;
        let header = if line.starts_with('\t') { None } else { Header::parse(line) };
        Some(match (header, frame(line)) {
            (Some(header), _) if header.event.starts_with("PERF_RECORD") => Entry::Odd(number, line),
            (Some(header), _) => Entry::Sample(header),
            (_, Some(frame)) => Entry::Frame(number, frame),
            _ if !line.starts_with([' ', '\t'])
                && lines.peek().is_some_and(|(_, next)| frame(next).is_some()) =>
            {
                Entry::Sample(Header::default().with_process(line))
            }
            _ => Entry::Odd(number, line),
        })
    })
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_once([' ', '\t']).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

fn last_word(text: &str) -> (&str, &str) {
    let text = text.trim_end();
    text.rsplit_once([' ', '\t']).unwrap_or(("", text))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_id(text: &str) -> bool {
    text.split('/').all(|id| id == "-1" || is_digits(id))
}

fn cpu_of(word: &str) -> Option<&str> {
    let digits =
        word.strip_prefix('[')?.strip_suffix(']').filter(|digits| is_id(digits) && !digits.contains('/'))?;
    Some(&digits[digits.find(|digit| digit != '0').unwrap_or(digits.len() - 1)..])
}

/// Of `12.345678:`.
fn microseconds(word: &str) -> Option<i64> {
    let (seconds, fraction) =
        word.strip_suffix(':')?.split_once('.').filter(|it| is_digits(it.0) && is_digits(it.1))?;
    let digits = seconds.bytes().chain(fraction.bytes().chain(std::iter::repeat(b'0')).take(6));
    digits.into_iter().try_fold(0, |sum: i64, digit| {
        Some(10 * sum + i64::from(digit - b'0')).filter(|&sum| sum <= MAX_SAFE)
    })
}

fn after_address(line: &str) -> Option<&str> {
    let (address, rest) = first_word(line);
    let digits = address.trim_start_matches("0x");
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(rest)
}

impl<'a> Header<'a> {
    /// Takes a line with a time or an event, which are the first words to end in a colon.
    fn parse(line: &'a str) -> Option<Self> {
        let mut ends = line.match_indices(':').map(|(at, _)| at + 1);
        // A process may have a colon in its name, but then no id stands before it.
        ends.by_ref().filter(|&end| matches!(line.as_bytes().get(end), None | Some(b' '))).take(4).find_map(
            |end| {
                let ((before, word), after) = (last_word(&line[..end]), &line[end..]);
                let is_after_number =
                    |before| is_id(last_word(before).1) || cpu_of(last_word(before).1).is_some();
                if let Some(time) = microseconds(word) {
                    let header =
                        Self { time: Some(time), ..Self::default() }.with_process(before).with_event(after);
                    return (is_after_number(before) || header.period.is_some() || !header.event.is_empty())
                        .then_some(header);
                }
                let (rest, period) = last_word(before);
                let period = period.parse().ok().filter(|_| is_after_number(rest));
                let header = Self::default().with_process(if period.is_some() { rest } else { before });
                let header =
                    Self { period, event: &word[..word.len() - 1], frame: lone_frame(after), ..header };
                let is_whole = after.is_empty() || header.frame.is_some();
                (is_whole && !header.pid.is_empty() && is_event(header.event)).then_some(header)
            },
        )
    }

    fn with_process(mut self, mut text: &'a str) -> Self {
        if let Some(cpu) = cpu_of(last_word(text).1) {
            (self.cpu, text) = (cpu, last_word(text).0);
        }
        let (rest, ids) = last_word(text);
        if is_id(ids) {
            ((self.pid, self.tid), text) = (ids.split_once('/').unwrap_or((ids, "")), rest);
        }
        Self { process: text.trim(), ..self }
    }

    fn with_event(mut self, mut text: &'a str) -> Self {
        let (period, rest) = first_word(text);
        if is_digits(period)
            // An address may be all digits, but then a symbol follows.
            && (rest.is_empty() || first_word(rest).0.ends_with(':') || lone_frame(rest).is_some())
        {
            (self.period, text) = (period.parse().ok(), rest);
        }
        let (word, rest) = first_word(text);
        if let Some(event) = word.strip_suffix(':').or(word.starts_with("PERF_RECORD").then_some(word)) {
            (self.event, text) = (event, rest);
        }
        Self { frame: lone_frame(text), ..self }
    }
}

/// Without a time, only a name that perf gives its events tells a sample from a line of a log.
fn is_event(name: &str) -> bool {
    name.contains([':', '/', '-', '_']) || ["cycles", "instructions", "branches", "faults"].contains(&name)
}

fn lone_frame(text: &str) -> Option<&str> {
    after_address(text).filter(|rest| rest.ends_with(')') && !rest.starts_with('('))
}

/// `name+0x1f (binary)`. What is unknown is empty.
#[derive(Debug, PartialEq, Eq)]
pub struct Frame<'a> {
    pub name: &'a str,
    pub binary: &'a str,
    /// A JavaScript function's file, line and column.
    pub script: Option<(&'a str, u32, u32)>,
}

/// What V8 puts before a function's name: the kind of code, and then the compiler that made it.
const KINDS: [&str; 6] = ["JS:", "LazyCompile:", "Function:", "InterpretedFunction:", "Script:", "Eval:"];
const TIERS: [&str; 10] = ["o*'", "o+'", "o*", "o+", "*'", "+'", "*", "+", "~", "^"];

impl<'a> Frame<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (symbol, binary) = split_binary(text).unwrap_or((text, ""));
        let offset =
            symbol.rsplit_once("+0x").filter(|(_, digits)| digits.bytes().all(|it| it.is_ascii_hexdigit()));
        let known = |text| if text == "[unknown]" || text == "unknown" { "" } else { text };
        let (name, binary) = (
            known(offset.map_or(symbol, |(name, _)| name)),
            if binary == "inlined" { "" } else { known(binary) },
        );
        let function =
            KINDS.iter().find_map(|kind| name.strip_prefix(kind)).filter(|rest| !rest.starts_with(':'));
        let Some(function) = function else { return Self { name, binary, script: None } };
        let name = TIERS.iter().find_map(|tier| function.strip_prefix(tier)).unwrap_or(function);
        let (name, script) = split_script(name).map_or((name, None), |(name, script)| (name, Some(script)));
        Self { name, binary, script }
    }
}

/// Both a C++ name and a path may have brackets of their own.
fn split_binary(text: &str) -> Option<(&str, &str)> {
    let (inner, mut depth) = (text.strip_suffix(')')?, 1);
    let open = inner.rfind(|letter| {
        depth += i32::from(letter == ')') - i32::from(letter == '(');
        depth == 0
    })?;
    (open == 0 || inner[..open].ends_with(' ')).then(|| (inner[..open].trim_end(), &inner[open + 1..]))
}

/// `name file:line:column`, where both name and file may have spaces, and old versions give no column.
fn split_script(text: &str) -> Option<(&str, (&str, u32, u32))> {
    let number = |text| {
        str::rsplit_once(text, ':').and_then(|(rest, digits)| Some((rest, digits.parse::<u32>().ok()?)))
    };
    let (rest, last) = number(text)?;
    let (rest, line, column) = number(rest).map_or((rest, last, 0), |(rest, line)| (rest, line, last));
    let space = [" /", " file:", " node:", " native "]
        .into_iter()
        .filter_map(|start| rest.find(start))
        .min()
        .or(rest.rfind(' '));
    Some(space.map_or(("", (rest, line, column)), |at| (&rest[..at], (&rest[at + 1..], line, column))))
}
