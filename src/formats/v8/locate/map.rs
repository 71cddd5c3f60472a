//! A parsed source map. An index map has a section for each map that it joins, and any other has one.

use std::io;
use std::sync::Arc;

use oxc_sourcemap::{SourceMap, Token};

use super::paths;
use crate::container::decode_text;
use crate::formats::json::Json;
use crate::memory;

/// The library's tables take at most this many bytes for each byte of a map.
const MAX_EXPANSION: usize = 24;

/// How deep index maps may be within index maps.
const MAX_NESTING: usize = 4;

/// A line and a column, from 0.
pub type Offset = (u32, u32);

/// A section, and one of its sources.
pub type SourceId = (u32, u32);

/// A source, and a line in it from 0.
type OriginalLine = (SourceId, u32);

/// Each generated line that has code, in order, with the original line that it holds. That is `None` if it
/// holds several.
pub type Lines = Arc<[(u32, Option<OriginalLine>)]>;

/// The entry of a generated line, or `None` if it has no code.
pub fn line_in(lines: &Lines, line: u32) -> Option<Option<OriginalLine>> {
    let at = lines.binary_search_by_key(&line, |(generated, _)| *generated).ok()?;
    Some(lines[at].1)
}

pub struct Map<'a> {
    /// Where each section starts in the generated script, and its map. Sorted.
    sections: &'a [(Offset, SourceMap<'a>)],
    /// For each section, the tokens of each of its generated lines.
    tables: Vec<Vec<&'a [Token]>>,
}

/// Turns a position in a section into one in the whole script. The section's column moves only its first line.
fn shift((line, column): Offset, (start_line, start_column): Offset) -> Offset {
    let column = if line == 0 { column.saturating_add(start_column) } else { column };
    (line.saturating_add(start_line), column)
}

/// The offset and text of each section, or `None` if it is no index map.
fn sections_of(text: &str) -> crate::Result<Option<Vec<(Offset, &str)>>> {
    let mut sections = None;
    Json::new(text, &[]).member("sections", &mut |json| {
        let sections = sections.insert(Vec::new());
        json.array("sections", &mut |json| {
            let (mut line, mut column) = (0, 0);
            let mut map = "";
            json.object(&mut |json, key| match key {
                "offset" => json.object(&mut |json, key| match key {
                    "line" => json.number().map(|number| line = number as u32),
                    "column" => json.number().map(|number| column = number as u32),
                    _ => json.skip(),
                }),
                "map" => json.postpone().map(|start| map = &text[start.position()..json.position()]),
                _ => json.skip(),
            })?;
            memory::push(sections, ((line, column), map))
        })
    })?;
    Ok(sections)
}

/// Parses a map that starts at `start` in the script, and adds it to `parsed`. Of an index map it adds each
/// section.
fn parse_into<'a>(
    text: &'a str,
    start: Offset,
    depth: usize,
    parsed: &mut Vec<(Offset, SourceMap<'a>)>,
) -> io::Result<()> {
    let cause = match SourceMap::from_json_string(text) {
        Ok(map) => return memory::push(parsed, (start, map)).map_err(io::Error::other),
        // The parser's message can quote the file, which may be anything that this process can read.
        Err(oxc_sourcemap::Error::BadJson(_)) => {
            "it is not a version 3 map with \"mappings\" or \"sections\"".into()
        }
        Err(error) => error.to_string(),
    };
    let sections = match sections_of(text) {
        Ok(Some(sections)) if depth < MAX_NESTING => sections,
        _ => return Err(io::Error::other(cause)),
    };
    for (offset, text) in sections {
        parse_into(text, shift(offset, start), depth + 1, parsed)?;
    }
    Ok(())
}

/// Parses a map and lends it to `use_map`. It cannot be returned, since it borrows from the decoded text.
pub fn with_map<T>(bytes: &[u8], use_map: impl FnOnce(&Map) -> T) -> io::Result<T> {
    with_sections(bytes, |sections| use_map(&Map::of(&sections)))
}

fn with_sections<T>(bytes: &[u8], use_sections: impl FnOnce(Vec<(Offset, SourceMap)>) -> T) -> io::Result<T> {
    memory::ensure_available(MAX_EXPANSION * bytes.len()).map_err(io::Error::other)?;
    let text = decode_text(bytes).map_err(io::Error::other)?;
    let mut sections = Vec::new();
    parse_into(&text, (0, 0), 0, &mut sections)?;
    if !sections.is_sorted_by_key(|(offset, _)| *offset) {
        return Err(io::Error::other("its sections are out of order"));
    }
    Ok(use_sections(sections))
}

/// A map that can be kept. It lacks the texts of its sources, which are most of a map.
pub struct OwnedMap {
    sections: Vec<(Offset, SourceMap<'static>)>,
    pub lines: Lines,
}

impl OwnedMap {
    pub fn parse(bytes: &[u8]) -> io::Result<Self> {
        with_sections(bytes, |sections| {
            let lines = Map::of(&sections).lines();
            let own = |(offset, mut map): (Offset, SourceMap)| {
                map.set_source_contents(Vec::new());
                (offset, map.into_owned())
            };
            Self { sections: sections.into_iter().map(own).collect(), lines }
        })
    }

    pub fn view(&self) -> Map<'_> {
        Map::of(&self.sections)
    }
}

impl<'a> Map<'a> {
    fn of(sections: &'a [(Offset, SourceMap<'a>)]) -> Self {
        Self { sections, tables: sections.iter().map(|(_, map)| map.generate_lookup_table()).collect() }
    }

    /// The section and the token that cover a generated position, and whether the token starts right there.
    fn token(&self, position @ (line, column): Offset) -> Option<(u32, Token, bool)> {
        let section = self.sections.partition_point(|(offset, _)| *offset <= position).checked_sub(1)?;
        let ((start_line, start_column), map) = &self.sections[section];
        let line = line - start_line;
        let column = if line == 0 { column - start_column } else { column };
        let token = map.lookup_token_approx(&self.tables[section], line, column)?;
        Some((section as u32, token, token.get_dst_col() == column))
    }

    /// The source and the position in it that a generated position comes from.
    pub fn original(&self, position: Offset) -> Option<(SourceId, Offset)> {
        let found = self.token(position).and_then(|(section, token, _)| {
            let source = (section, token.get_source_id()?);
            Some((source, (token.get_src_line(), token.get_src_col())))
        });
        // A script's top level is at its start, where compilers put a preamble that maps to nothing.
        let has_one_source = matches!(self.sections, [(_, map)] if map.get_sources().len() == 1);
        if found.is_none() && position == (0, 0) && has_one_source {
            let only_source = (0, 0);
            return Some((only_source, position));
        }
        found
    }

    /// Whether one of the map's tokens starts right at this position.
    pub fn has_token_at(&self, position: Offset) -> bool {
        self.token(position).is_some_and(|(.., is_exact)| is_exact)
    }

    /// The original of the name that starts at this position.
    pub fn name(&self, position: Offset) -> Option<&str> {
        let (section, token, _) = self.token(position).filter(|(.., is_exact)| *is_exact)?;
        let name = self.section(section).get_name(token.get_name_id()?)?;
        has_sane_length(name).then_some(name)
    }

    pub fn sources(&self) -> impl Iterator<Item = SourceId> {
        (0..).zip(self.sections).flat_map(|(section, (_, map))| {
            (0..map.get_sources().len() as u32).map(move |source| (section, source))
        })
    }

    /// A source's URL, under the map's `sourceRoot`.
    pub fn url(&self, (section, source): SourceId) -> Option<String> {
        let map = self.section(section);
        let source = map.get_source(source)?;
        Some(match map.get_source_root() {
            Some(prefix) if has_sane_length(prefix) && !paths::has_scheme(source) => {
                format!("{}/{source}", prefix.strip_suffix('/').unwrap_or(prefix))
            }
            _ => source.to_owned(),
        })
    }

    /// A source's text, if the map embeds it.
    pub fn content(&self, (section, source): SourceId) -> Option<&str> {
        self.section(section).get_source_content(source)
    }

    fn section(&self, section: u32) -> &SourceMap<'_> {
        let (_, map) = &self.sections[section as usize];
        map
    }

    pub fn lines(&self) -> Lines {
        self.lines_by(|first, other| (first == other).then_some(first))
    }

    /// The same for a script that is known not to be minified. A line that holds several original ones is then one
    /// statement, and counts as its first.
    pub fn lines_of_statements(&self) -> Lines {
        self.lines_by(|first, _| Some(first))
    }

    /// `join` gives a generated line's entry, from that so far and the original line of its next token.
    fn lines_by(&self, join: fn(OriginalLine, OriginalLine) -> Option<OriginalLine>) -> Lines {
        let mut lines: Vec<(u32, Option<OriginalLine>)> = Vec::new();
        for (section, (&((start_line, _), _), table)) in (0..).zip(self.sections.iter().zip(&self.tables)) {
            let place = |token: &Token| {
                Some(((section, token.get_source_id()?), token.get_src_line(), token.get_src_col()))
            };
            let mut previous = None;
            for (line, tokens) in (0u32..).zip(table) {
                // esbuild covers a line's indentation with a repeat of the token before.
                let is_repeat =
                    matches!(tokens, [first, _, ..] if first.get_dst_col() == 0 && place(first) == previous);
                let own_tokens = &tokens[usize::from(is_repeat)..];
                for (source, original, _) in own_tokens.iter().filter_map(place) {
                    let line = line.saturating_add(start_line);
                    match lines.last_mut() {
                        Some((last, only)) if *last == line => {
                            *only = only.and_then(|only| join(only, (source, original)))
                        }
                        _ => lines.push((line, Some((source, original)))),
                    }
                }
                previous = tokens.last().map_or(previous, place);
            }
        }
        lines.into()
    }
}

/// Whether a text of the map is fit to be copied many times: it is neither empty nor longer than any path.
fn has_sane_length(text: &str) -> bool {
    (1..paths::MAX_PATH).contains(&text.len())
}
