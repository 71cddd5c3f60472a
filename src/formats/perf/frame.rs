//! One frame: what follows its address.

use crate::formats::v8::{Script, split_code_name};

/// `name+0x1f (binary)`. What is unknown is empty.
#[derive(Debug, PartialEq, Eq)]
pub struct Frame<'a> {
    pub name: &'a str,
    pub binary: &'a str,
    /// Where a JavaScript function starts.
    pub script: Option<Script<'a>>,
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
        let (name, script) =
            split_code_name(name).map_or((name, None), |(name, script)| (name, Some(script)));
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
