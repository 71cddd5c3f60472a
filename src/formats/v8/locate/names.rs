//! Finds a function's name in a generated script. V8 gives the position of its parameters, and a source map
//! has the original name only at the name itself.

use super::map::Map;
use super::originals::Function;

/// How far before its parameters a function's name is looked for, in UTF-16 units.
const MAX_LOOK_BACK: usize = 2000;

/// What minifiers put between a function's name and its parameters. A `:` is as long as a `=`.
const GAPS: [&str; 4] = ["", "=", " = ", "=function"];

/// The longest name that a minifier makes.
const MAX_MINIFIED_NAME: usize = 3;

/// For each function, the column at which its name starts on its line, if it is found. Columns count UTF-16
/// units from 0.
pub fn columns_of_names(script: &str, functions: &[Function]) -> Vec<Option<u32>> {
    look_before_each(script, functions, |Function { name, start: (_, parameters), .. }, before| {
        let distance = before[start_of(name, before)?..].encode_utf16().count();
        Some(parameters - distance as u32)
    })
}

/// For each function that has no name, the one that it is assigned to through esbuild's `__name`. tsx wraps every
/// arrow function so, and V8 then infers no name for it.
pub fn wrapped_names(script: &str, functions: &[Function]) -> Vec<Option<String>> {
    look_before_each(script, functions, |function, before| {
        wrapped_name(before).filter(|_| function.name.is_empty()).map(Into::into)
    })
}

/// Finds `u` in `u = /* @__PURE__ */ __name(`.
fn wrapped_name(before: &str) -> Option<&str> {
    let text = without_keywords(before).strip_suffix("__name(")?.trim_end();
    let text = text.strip_suffix("/* @__PURE__ */").unwrap_or(text).trim_end();
    let target = text.strip_suffix(['=', ':'])?.trim_end();
    target.rsplit(|letter| !is_in_name(letter)).next().filter(|name| !name.is_empty())
}

/// What `find` makes of each function and the text before it on its line.
fn look_before_each<T: Clone>(
    script: &str,
    functions: &[Function],
    find: impl Fn(&Function, &str) -> Option<T>,
) -> Vec<Option<T>> {
    // Each function's line, column and position in `functions`. Sorted, they need one pass over the script.
    let starts =
        functions.iter().enumerate().map(|(at, &Function { start: (line, column), .. })| (line, column, at));
    let mut starts = Vec::from_iter(starts);
    starts.sort_unstable();

    let mut found = vec![None; functions.len()];
    let mut lines = (0..).zip(script.split('\n'));
    for on_one_line in starts.chunk_by(|(line, ..), (next_line, ..)| line == next_line) {
        let (line_number, last_column, _) = on_one_line[on_one_line.len() - 1];
        let Some((_, line)) = lines.find(|(number, _)| *number == line_number) else { break };
        let units = Vec::from_iter(line.encode_utf16().take(last_column as usize));
        for &(_, column, at) in on_one_line {
            let before = units.get((column as usize).saturating_sub(MAX_LOOK_BACK)..column as usize);
            found[at] = before.and_then(|before| find(&functions[at], &String::from_utf16_lossy(before)));
        }
    }
    found
}

/// The column at which a function's name starts, where only the map is at hand. That is the nearest column at
/// which a name of its length would start, and at which the map has a token.
pub fn column_by_map(function: &Function, map: &Map) -> Option<u32> {
    let (line, parameters) = function.start;
    let length = function.name.encode_utf16().count();
    let gaps = match length {
        0 => return None,
        1..=MAX_MINIFIED_NAME => &GAPS[..],
        // Further back, a long name could reach the token of another one.
        _ => &GAPS[..1],
    };
    let mut columns = gaps.iter().filter_map(|gap| (parameters as usize).checked_sub(length + gap.len()));
    columns.find(|&column| map.has_token_at((line, column as u32))).map(|column| column as u32)
}

/// Whether a name in JavaScript may have this character.
pub fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || "_$#".contains(letter)
}

/// Where a function's name starts in the text before its parameters, in bytes.
fn start_of(name: &str, before: &str) -> Option<usize> {
    if name.is_empty() {
        return None;
    }
    let text = before.trim_end();
    as_last_word(name, text).or_else(|| as_assigned(name, text)).or_else(|| as_class(name, text))
}

/// Finds `u` in `function u`, or as a method.
fn as_last_word(name: &str, text: &str) -> Option<usize> {
    let rest = text.strip_suffix(name)?;
    (!rest.ends_with(is_in_name)).then_some(rest.len())
}

/// Finds `u` in `u = async function*` or `u:`.
fn as_assigned(name: &str, text: &str) -> Option<usize> {
    as_last_word(name, without_keywords(text).strip_suffix(['=', ':'])?.trim_end())
}

/// The text without the `async function*` at its end.
fn without_keywords(mut text: &str) -> &str {
    for word in ["*", "function", "async"] {
        text = text.trim_end();
        text = text.strip_suffix(word).unwrap_or(text);
    }
    text.trim_end()
}

/// Finds `u` in `class u { constructor` or `u = class { constructor`.
fn as_class(name: &str, text: &str) -> Option<usize> {
    let (before_class, _) = text.strip_suffix("constructor")?.rsplit_once("class")?;
    let after_class = text[before_class.len() + "class".len()..].trim_start();
    let has_own_name = after_class.strip_prefix(name).is_some_and(|rest| !rest.starts_with(is_in_name));
    if has_own_name {
        return Some(text.len() - after_class.len());
    }
    as_last_word(name, before_class.trim_end().strip_suffix('=')?.trim_end())
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_the_name_that_esbuild_keeps() {
        for (before, name) in [
            ("const u = /* @__PURE__ */ __name(", Some("u")),
            ("  u: /* @__PURE__ */ __name(async function", Some("u")),
            ("run(__name(", None),
            ("const u = wrap(", None),
        ] {
            assert_eq!(super::wrapped_name(before), name, "{before}");
        }
    }

    #[test]
    fn finds_a_name_however_the_function_is_written() {
        for (before, start) in [
            ("function u", Some(9)),
            ("var u=", Some(4)),
            ("{u: async function* ", Some(1)),
            ("class u extends v{constructor", Some(6)),
            ("u=class{constructor", Some(0)),
            ("function mu", None),
            ("u(a,", None),
        ] {
            assert_eq!(super::start_of("u", before), start, "{before}");
        }
    }
}
