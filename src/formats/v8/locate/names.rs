//! Finds a function's name in a generated script. V8 gives the position of its parameters, and a source map
//! has the original name only at the name itself.

/// How far before its parameters a function's name is looked for, in UTF-16 units.
const REACH: usize = 2000;

/// For each function, given by its line and column from 0 and its name, the column of that name.
pub fn columns_of_names(script: &str, functions: &[((u32, u32), &str)]) -> Vec<Option<u32>> {
    let mut order = Vec::from_iter(functions.iter().map(|(position, _)| *position).zip(0..));
    let (mut columns, mut lines) = (vec![None; functions.len()], (0..).zip(script.split('\n')));
    order.sort_unstable();
    for on_one_line in order.chunk_by(|a, b| a.0.0 == b.0.0) {
        let Some((_, line)) = lines.find(|(number, _)| *number == on_one_line[0].0.0) else { break };
        let units = Vec::from_iter(line.encode_utf16().take(on_one_line[on_one_line.len() - 1].0.1 as usize));
        for &((_, column), at) in on_one_line {
            let (end, name) = (column as usize, functions[at].1);
            let Some(before) = units.get(end.saturating_sub(REACH)..end).map(String::from_utf16_lossy) else {
                continue;
            };
            columns[at] =
                start_of(name, &before).map(|start| column - before[start..].encode_utf16().count() as u32);
        }
    }
    columns
}

pub fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || "_$#".contains(letter)
}

/// Takes `function u`, a method `u`, `u = async function*`, `u: ` and `class u { constructor`.
fn start_of(name: &str, before: &str) -> Option<usize> {
    let ending = |text: &str| {
        text.strip_suffix(name).filter(|rest| !name.is_empty() && !rest.ends_with(is_in_name)).map(str::len)
    };
    let text = before.trim_end();
    let assigned = || {
        let rest = ["*", "function", "async"]
            .iter()
            .fold(text, |text, word| text.strip_suffix(word).unwrap_or(text).trim_end());
        ending(rest.strip_suffix(['=', ':'])?.trim_end())
    };
    let class = || {
        let (start, _) = text.strip_suffix("constructor")?.rsplit_once("class")?;
        let rest = text[start.len() + "class".len()..].trim_start();
        let is_own =
            rest.strip_prefix(name).is_some_and(|after| !name.is_empty() && !after.starts_with(is_in_name));
        if is_own {
            Some(text.len() - rest.len())
        } else {
            ending(start.trim_end().strip_suffix('=')?.trim_end())
        }
    };
    ending(text).or_else(assigned).or_else(class)
}

#[cfg(test)]
mod tests {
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
