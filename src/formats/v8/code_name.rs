//! The names that V8 gives compiled functions in its logs and in perf's maps: `name file:line:column`.

/// Where a function starts. The line and column count from 1, and old versions give no column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Script<'a> {
    pub url: &'a str,
    pub line: u32,
    pub column: u32,
}

/// The function's own name, and its script. Both the name and the file may have spaces.
pub fn split_code_name(text: &str) -> Option<(&str, Script<'_>)> {
    let (rest, last) = without_number(text)?;
    let (rest, line, column) = match without_number(rest) {
        Some((rest, line)) => (rest, line, last),
        None => (rest, last, 0),
    };
    let mut spaces = rest.match_indices(' ').map(|(at, _)| at);
    let before_url = spaces.find(|&at| starts_like_url(&rest[at + 1..]));
    let (name, url) = match before_url.or(rest.rfind(' ')) {
        Some(at) => (&rest[..at], &rest[at + 1..]),
        None => ("", rest),
    };
    Some((name, Script { url, line, column }))
}

/// Splits `text:123` into the text and the number.
fn without_number(text: &str) -> Option<(&str, u32)> {
    let (rest, digits) = text.rsplit_once(':')?;
    Some((rest, digits.parse().ok()?))
}

fn starts_like_url(text: &str) -> bool {
    let has_drive = matches!(text.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'\\' | b'/', ..]);
    has_drive || ["/", "file:", "node:", "native "].iter().any(|start| text.starts_with(start))
}
