//! Errors for a name that is absent, with the names that the user may have meant.

use std::borrow::Cow;

use crate::{Code, Error};

const MAX_SUGGESTIONS: usize = 5;

/// Longer names are neither compared nor shown whole, which bounds the time and the message.
const MAX_LENGTH: usize = 200;

/// In quotes, with control characters escaped.
pub fn quote(name: &str) -> String {
    match name.char_indices().nth(MAX_LENGTH) {
        Some((end, _)) => format!("{:?}…", &name[..end]),
        None => format!("{name:?}"),
    }
}

#[cold]
pub fn not_found(what: &str, name: &str, candidates: &mut dyn Iterator<Item = Cow<str>>) -> Error {
    Error::new(Code::NotFound, format!("no {what} {}{}", quote(name), hint(name, candidates)))
}

/// Ends a message. It lists the nearest candidates, or all when they are few.
pub fn hint(name: &str, candidates: &mut dyn Iterator<Item = Cow<str>>) -> String {
    let wanted = name.to_lowercase();
    let (mut first, mut nearest) = (Vec::new(), Vec::new());
    for candidate in candidates.filter(|candidate| !candidate.is_empty()) {
        if first.len() <= 2 * MAX_SUGGESTIONS && !first.contains(&candidate) {
            first.push(candidate.clone());
        }
        if candidate.len().max(wanted.len()) <= MAX_LENGTH
            && let Some(distance) = distance(&wanted, &candidate.to_lowercase())
        {
            let entry = (distance, candidate);
            if let Err(at) = nearest.binary_search(&entry) {
                nearest.insert(at, entry);
                nearest.truncate(MAX_SUGGESTIONS);
            }
        }
    }
    let list = |names: Vec<Cow<str>>| names.iter().map(|name| quote(name)).collect::<Vec<_>>().join(", ");
    match first.len() {
        _ if !nearest.is_empty() => {
            format!("; did you mean {}?", list(nearest.into_iter().map(|(_, name)| name).collect()))
        }
        0 => "; the profile has none".into(),
        count if count <= 2 * MAX_SUGGESTIONS => format!("; the profile has {}", list(first)),
        _ => String::new(),
    }
}

/// The number of edits between the two, if it is small or the candidate contains the name.
fn distance(wanted: &str, candidate: &str) -> Option<usize> {
    if wanted.len() > 2 && candidate.contains(wanted) {
        return Some(candidate.len() - wanted.len());
    }
    // A file is mostly asked for by its own name.
    let candidate = candidate.rsplit('/').next().filter(|_| !wanted.contains('/')).unwrap_or(candidate);
    let allowed = wanted.len().div_ceil(3).min(4);
    if wanted.len().abs_diff(candidate.len()) > allowed {
        return None;
    }
    Some(strsim::osa_distance(wanted, candidate)).filter(|&edits| edits <= allowed)
}
