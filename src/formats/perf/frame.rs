//! Reads the text that follows a frame's address.

use crate::formats::v8::{Script, split_code_name};

/// The parts of `name+0x1f (binary)`. A text that is unknown is empty.
#[derive(Debug, PartialEq, Eq)]
pub struct Frame<'a> {
    pub name: &'a str,
    pub binary: &'a str,
    /// Where a JavaScript function starts.
    pub script: Option<Script<'a>>,
}

/// The kinds of code that V8 puts before the name of a JavaScript function.
const KINDS: [&str; 6] = ["JS:", "LazyCompile:", "Function:", "InterpretedFunction:", "Script:", "Eval:"];
/// The marks that follow the kind, for the compiler that made the code. A longer one comes before its prefix.
const TIERS: [&str; 10] = ["o*'", "o+'", "o*", "o+", "*'", "+'", "*", "+", "~", "^"];

impl<'a> Frame<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (symbol, binary) = split_binary(text).unwrap_or((text, ""));
        let name = unless_unknown(without_offset(symbol));
        let binary = if binary == "inlined" { "" } else { unless_unknown(binary) };
        let Some(code_name) = javascript_code_name(name) else { return Self { name, binary, script: None } };
        match split_code_name(code_name) {
            Some((name, script)) => Self { name, binary, script: Some(script) },
            None => Self { name: code_name, binary, script: None },
        }
    }
}

fn without_offset(symbol: &str) -> &str {
    match symbol.rsplit_once("+0x") {
        Some((name, digits)) if digits.bytes().all(|digit| digit.is_ascii_hexdigit()) => name,
        _ => symbol,
    }
}

fn unless_unknown(text: &str) -> &str {
    if text == "[unknown]" || text == "unknown" { "" } else { text }
}

/// What follows the kind and the tier, if V8 made the symbol for a JavaScript function.
fn javascript_code_name(symbol: &str) -> Option<&str> {
    let rest = KINDS.iter().find_map(|kind| symbol.strip_prefix(kind))?;
    // `JS::run` is C++.
    if rest.starts_with(':') {
        return None;
    }
    Some(TIERS.iter().find_map(|tier| rest.strip_prefix(tier)).unwrap_or(rest))
}

/// Splits `symbol (binary)`. Brackets are counted, since both a C++ name and a path may have their own.
fn split_binary(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_suffix(')')?;
    let mut depth = 1;
    let open = inner.rfind(|letter| {
        depth += i32::from(letter == ')') - i32::from(letter == '(');
        depth == 0
    })?;
    let (symbol, binary) = (&inner[..open], &inner[open + 1..]);
    (symbol.is_empty() || symbol.ends_with(' ')).then(|| (symbol.trim_end(), binary))
}
