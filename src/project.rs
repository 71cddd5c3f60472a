//! The patterns by which an npm, pnpm or Yarn project lists its workspaces.
//!
//! Nothing here touches the disk. The caller lists the folders that a [`Search`] describes, and asks which match.

use serde::{Deserialize, Serialize};
use yaml_rust2::parser::{Event, Parser};

use crate::{Code, Error, Result};

/// The characters that make a part of a pattern more than a name.
const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

/// Where to look for the workspaces of one pattern. Paths start at the project's root, with `/` between names.
#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Search {
    /// The folder to start in: the pattern up to its first wildcard.
    pub base: String,
    /// How many levels below `base` a match can be. `None` if the pattern has `**`.
    pub max_depth: Option<usize>,
    pub pattern: String,
    /// The negated patterns, without their `!`.
    pub exclusions: Vec<String>,
}

impl Search {
    fn new(pattern: String, exclusions: Vec<String>) -> Self {
        // Package managers take a pattern with an unclosed `{` or `[` for a plain name.
        let is_glob = fast_glob::validate(&pattern).is_ok();
        let parts: Vec<&str> = pattern.split('/').collect();
        let plain_parts = parts.iter().take_while(|part| !(is_glob && part.contains(WILDCARDS))).count();
        let base = parts[..plain_parts].join("/");
        let max_depth = (!pattern.contains("**")).then_some(parts.len() - plain_parts);
        Self { base, max_depth, pattern, exclusions }
    }

    /// Whether the package in `folder` is one of this pattern's workspaces.
    pub fn includes(&self, folder: &str) -> bool {
        matches(&self.pattern, folder) && !self.exclusions.iter().any(|exclusion| matches(exclusion, folder))
    }
}

/// Matches the path of the folder's manifest, so that `docs/**` covers the package in `docs` itself.
fn matches(pattern: &str, folder: &str) -> bool {
    pattern == folder
        || fast_glob::glob_match(format!("/{pattern}/package.json"), format!("/{folder}/package.json"))
}

/// One entry of a list of workspaces.
struct Entry {
    /// Without any leading `!` or `./`, and without a trailing `/`.
    pattern: String,
    is_negated: bool,
}

impl Entry {
    fn parse(text: &str) -> Self {
        let path = text.trim_start_matches('!');
        let negations = text.len() - path.len();
        let parts: Vec<&str> = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
        Self { pattern: parts.join("/"), is_negated: negations % 2 == 1 }
    }
}

/// What becomes of a negated pattern when a later one names something inside it.
#[derive(Clone, Copy, PartialEq)]
enum Negation {
    /// npm's rule.
    IsCancelled,
    /// pnpm's rule.
    Stands,
}

fn searches(list: &[String], negation: Negation) -> Vec<Search> {
    let mut patterns = Vec::new();
    let mut exclusions: Vec<String> = Vec::new();
    for Entry { pattern, is_negated } in list.iter().map(|text| Entry::parse(text)) {
        if is_negated {
            exclusions.push(pattern);
            continue;
        }
        if negation == Negation::IsCancelled {
            exclusions.retain(|exclusion| !matches(exclusion, &pattern));
        }
        patterns.push(pattern);
    }
    patterns.into_iter().map(|pattern| Search::new(pattern, exclusions.clone())).collect()
}

/// The searches for the `workspaces` of a `package.json`.
pub fn manifest_searches(workspaces: &[String]) -> Vec<Search> {
    searches(workspaces, Negation::IsCancelled)
}

/// The searches for the text of a `pnpm-workspace.yaml`.
pub fn pnpm_searches(yaml: &str) -> Result<Vec<Search>> {
    Ok(searches(&listed_packages(yaml)?, Negation::Stands))
}

/// The list under the top-level key `packages`.
///
/// It follows the parser's events, because loading the document would expand its aliases without any limit.
fn listed_packages(yaml: &str) -> Result<Vec<String>> {
    let mut parser = Parser::new_from_str(yaml);
    let mut packages = Vec::new();
    let mut depth = 0;
    let mut is_in_packages = false;
    loop {
        let (event, _) =
            parser.next_token().map_err(|error| Error::new(Code::Malformed, error.to_string()))?;
        match event {
            Event::MappingStart(..) | Event::SequenceStart(..) => depth += 1,
            Event::MappingEnd | Event::SequenceEnd => depth -= 1,
            Event::Scalar(key, ..) if depth == 1 => is_in_packages = key == "packages",
            Event::Scalar(pattern, ..) if depth == 2 && is_in_packages => packages.push(pattern),
            Event::Alias(_) if is_in_packages => {
                return Err(Error::new(Code::Malformed, "packages uses an alias; list the patterns there"));
            }
            Event::StreamEnd => return Ok(packages),
            _ => {}
        }
    }
}
