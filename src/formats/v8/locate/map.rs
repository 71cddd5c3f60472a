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

/// Index maps within index maps.
const MAX_NESTING: usize = 4;

/// A line and a column, from 0.
pub type Offset = (u32, u32);

/// A section, and one of its sources.
pub type SourceId = (u32, u32);

/// For each generated line that has code, the one original line that it holds. Sorted.
pub type Lines = Arc<[(u32, Option<(SourceId, u32)>)]>;

pub struct Map<'a> {
    sections: &'a [(Offset, SourceMap<'a>)],
    tables: Vec<Vec<&'a [Token]>>,
}

fn shift((line, column): Offset, by: Offset) -> Offset {
    (line.saturating_add(by.0), if line == 0 { column.saturating_add(by.1) } else { column })
}

/// The offset and text of each section, or `None` if it is no index map.
fn sections_of(text: &str) -> crate::Result<Option<Vec<(Offset, &str)>>> {
    let mut sections = None;
    Json::new(text, &[]).member("sections", &mut |json| {
        let sections = sections.insert(Vec::new());
        json.array("sections", &mut |json| {
            let (mut offset, mut map) = ((0, 0), "");
            json.object(&mut |json, key| match key {
                "offset" => json.object(&mut |json, key| match key {
                    "line" => json.number().map(|line| offset.0 = line as u32),
                    "column" => json.number().map(|column| offset.1 = column as u32),
                    _ => json.skip(),
                }),
                "map" => json.postpone().map(|start| map = &text[start.position()..json.position()]),
                _ => json.skip(),
            })?;
            memory::push(sections, (offset, map))
        })
    })?;
    Ok(sections)
}

fn gather<'a>(
    text: &'a str,
    at: Offset,
    depth: usize,
    all: &mut Vec<(Offset, SourceMap<'a>)>,
) -> io::Result<()> {
    // The parser's message can quote the file, which may be anything that this process can read.
    let error = match SourceMap::from_json_string(text) {
        Ok(map) => return memory::push(all, (at, map)).map_err(io::Error::other),
        Err(oxc_sourcemap::Error::BadJson(_)) => {
            "it is not a version 3 map with \"mappings\" or \"sections\"".into()
        }
        Err(error) => error.to_string(),
    };
    let sections = sections_of(text)
        .ok()
        .flatten()
        .filter(|_| depth < MAX_NESTING)
        .ok_or_else(|| io::Error::other(error))?;
    sections.into_iter().try_for_each(|(offset, text)| gather(text, shift(offset, at), depth + 1, all))
}

pub fn with_map<T>(bytes: &[u8], use_map: impl FnOnce(&Map) -> T) -> io::Result<T> {
    memory::ensure_available(MAX_EXPANSION * bytes.len()).map_err(io::Error::other)?;
    let (text, mut sections) = (decode_text(bytes).map_err(io::Error::other)?, Vec::new());
    gather(&text, (0, 0), 0, &mut sections)?;
    if !sections.is_sorted_by_key(|(offset, _)| *offset) {
        return Err(io::Error::other("its sections are out of order"));
    }
    Ok(use_map(&Map {
        tables: sections.iter().map(|(_, map)| map.generate_lookup_table()).collect(),
        sections: &sections,
    }))
}

impl Map<'_> {
    /// The section and the token that cover a generated position, and whether the token starts right there.
    fn token(&self, position @ (line, column): Offset) -> Option<(u32, Token, bool)> {
        let section = self.sections.partition_point(|(offset, _)| *offset <= position).checked_sub(1)?;
        let (offset, map) = &self.sections[section];
        let (line, column) = (line - offset.0, if line == offset.0 { column - offset.1 } else { column });
        let token = map.lookup_token_approx(&self.tables[section], line, column)?;
        Some((section as u32, token, token.get_dst_col() == column))
    }

    pub fn original(&self, position: Offset) -> Option<(SourceId, Offset)> {
        let found = self.token(position).and_then(|(section, token, _)| {
            Some(((section, token.get_source_id()?), (token.get_src_line(), token.get_src_col())))
        });
        // A script's top level is at its start, where compilers put a preamble that maps to nothing.
        let is_whole_file =
            position == (0, 0) && matches!(self.sections, [(_, map)] if map.get_sources().len() == 1);
        found.or(is_whole_file.then_some(((0, 0), (0, 0))))
    }

    /// The original of the name that starts at this position.
    pub fn name(&self, position: Offset) -> Option<&str> {
        let (section, token, _) = self.token(position).filter(|(.., is_exact)| *is_exact)?;
        self.sections[section as usize]
            .1
            .get_name(token.get_name_id()?)
            .filter(|name| (1..paths::MAX_PATH).contains(&name.len()))
    }

    pub fn sources(&self) -> impl Iterator<Item = SourceId> {
        (0..).zip(self.sections).flat_map(|(section, (_, map))| {
            (0..map.get_sources().len() as u32).map(move |source| (section, source))
        })
    }

    pub fn url(&self, (section, source): SourceId) -> Option<String> {
        let map = &self.sections[section as usize].1;
        let source = map.get_source(source)?;
        Some(match map.get_source_root() {
            Some(prefix) if (1..paths::MAX_PATH).contains(&prefix.len()) && !paths::has_scheme(source) => {
                format!("{}/{source}", prefix.strip_suffix('/').unwrap_or(prefix))
            }
            _ => source.to_owned(),
        })
    }

    pub fn content(&self, (section, source): SourceId) -> Option<&str> {
        self.sections[section as usize].1.get_source_content(source)
    }

    pub fn lines(&self) -> Lines {
        let mut lines: Vec<(u32, Option<(SourceId, u32)>)> = Vec::new();
        for ((section, (offset, _)), table) in (0..).zip(self.sections).zip(&self.tables) {
            let place = |token: &Token| {
                Some(((section, token.get_source_id()?), token.get_src_line(), token.get_src_col()))
            };
            let mut previous = None;
            for (line, tokens) in (0u32..).zip(table) {
                // esbuild covers a line's indentation with a repeat of the token before.
                let is_repeat =
                    matches!(tokens, [first, _, ..] if first.get_dst_col() == 0 && place(first) == previous);
                for (source, original, _) in tokens[usize::from(is_repeat)..].iter().filter_map(place) {
                    let line = line.saturating_add(offset.0);
                    match lines.last_mut() {
                        Some((last, only)) if *last == line => {
                            *only = only.filter(|it| *it == (source, original))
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
