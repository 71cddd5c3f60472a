//! Errors for a name that is absent, with the names that the user may have meant.

use std::borrow::Cow;

use crate::{Code, Error};

/// The most near names that a message suggests.
const MAX_SUGGESTIONS: usize = 5;

/// When no name is near, a message lists them all if there are no more than this.
const MAX_LISTED: usize = 10;

/// A name is near if it is one edit away for every three bytes, up to this many edits.
const MAX_EDITS: usize = 4;

/// Longer names are neither compared nor shown whole, which bounds the time and the message.
const MAX_LENGTH: usize = 200;

/// A name as a message shows it: in quotes, with control characters escaped.
pub fn quote(name: &str) -> String {
    match name.char_indices().nth(MAX_LENGTH) {
        Some((end, _)) => format!("{:?}…", &name[..end]),
        None => format!("{name:?}"),
    }
}

/// The error for a `name` that is not among `candidates`. `what` is the kind of thing, such as "label".
#[cold]
pub fn not_found(what: &str, name: &str, candidates: &mut dyn Iterator<Item = Cow<str>>) -> Error {
    Error::new(Code::NotFound, format!("no {what} {}{}", quote(name), hint(name, candidates)))
}

/// The end of a message about an absent `name`. It lists the nearest candidates, or else all of them if they are few.
pub fn hint(name: &str, candidates: &mut dyn Iterator<Item = Cow<str>>) -> String {
    let wanted = name.to_lowercase();
    // The first distinct candidates: one more than are listed, which tells that there are too many.
    let mut first_few = Vec::new();
    // The best candidates so far, sorted by their distance.
    let mut nearest = Vec::new();
    for candidate in candidates.filter(|candidate| !candidate.is_empty()) {
        if first_few.len() <= MAX_LISTED && !first_few.contains(&candidate) {
            first_few.push(candidate.clone());
        }
        if candidate.len().max(wanted.len()) <= MAX_LENGTH
            && let Some(distance) = distance(&wanted, &candidate.to_lowercase())
        {
            let entry = (distance, candidate);
            if let Err(position) = nearest.binary_search(&entry) {
                nearest.insert(position, entry);
                nearest.truncate(MAX_SUGGESTIONS);
            }
        }
    }

    if !nearest.is_empty() {
        let names = Vec::from_iter(nearest.into_iter().map(|(_, name)| name));
        return format!("; did you mean {}?", quote_all(&names));
    }
    match first_few.len() {
        0 => "; the profile has none".into(),
        1..=MAX_LISTED => format!("; the profile has {}", quote_all(&first_few)),
        _ => String::new(),
    }
}

fn quote_all(names: &[Cow<str>]) -> String {
    Vec::from_iter(names.iter().map(|name| quote(name))).join(", ")
}

/// The number of edits between the two, if it is small or the candidate contains the name.
fn distance(wanted: &str, candidate: &str) -> Option<usize> {
    // Too many names contain any one or two letters.
    if wanted.len() > 2 && candidate.contains(wanted) {
        return Some(candidate.len() - wanted.len());
    }
    // A file is mostly asked for by its own name, without its folders.
    let candidate = match candidate.rsplit_once('/') {
        Some((_, own_name)) if !wanted.contains('/') => own_name,
        _ => candidate,
    };
    let allowed = wanted.len().div_ceil(3).min(MAX_EDITS);
    if wanted.len().abs_diff(candidate.len()) > allowed {
        return None;
    }
    Some(strsim::osa_distance(wanted, candidate)).filter(|&edits| edits <= allowed)
}
