//! Pairs the functions of one name in one file, such as all the anonymous ones, with those of another run.

use super::definition::Definition;

/// Longer lists are paired by exact position alone, since the search takes the product of their lengths.
const MAX_ALIGNED: usize = 1000;

/// What each sign that two definitions are one function adds to their gain, as a share of it.
const GAIN_PER_SIGN: f64 = 0.25;
/// Makes two functions that have no value worth pairing too.
const LEAST_GAIN: f64 = 1e-9;
/// How much the smaller of two shares counts beside their sum. Any more would pair the heavy functions with each
/// other when time has moved from one to another.
const WEIGHT_OF_SMALLER_SHARE: f64 = 0.04;

/// How well two definitions go together. It is 0 if they must not be paired.
fn gain(new: &Definition, known: &Definition) -> f64 {
    let same_line = new.line == known.line;
    let same_column = new.column == known.column;
    // Two light callbacks in different places are two callbacks that were each sampled in one run.
    let could_be_one = (same_column && (same_line || known.is_unclaimed)) || (new.is_heavy && known.is_heavy);
    if !could_be_one {
        return 0.0;
    }
    let signs = [same_line, same_column, new.shares_a_caller_with(known)];
    let evidence = 1.0 + GAIN_PER_SIGN * signs.iter().filter(|&&sign| sign).count() as f64;
    (new.share + known.share + LEAST_GAIN) * evidence + WEIGHT_OF_SMALLER_SHARE * new.share.min(known.share)
}

/// Pairs the definitions that are at exactly the same line and column.
fn pair_by_position(new: &[&Definition], known: &[&Definition]) -> Vec<(usize, usize)> {
    let twin = |definition: &Definition| {
        known.binary_search_by_key(&definition.position(), |other| other.position()).ok()
    };
    new.iter().enumerate().filter_map(|(index, definition)| Some((index, twin(definition)?))).collect()
}

/// The best pairing that keeps both lists in their order, as edits do.
/// Both lists are sorted by line and column, and the result has indexes into them.
pub fn pair_in_order(new: &[&Definition], known: &[&Definition]) -> Vec<(usize, usize)> {
    if new.len().max(known.len()) > MAX_ALIGNED {
        return pair_by_position(new, known);
    }
    // `best[i][j]` is the most that the first `i` new and the first `j` known definitions can gain.
    let mut best = vec![vec![0.0f64; known.len() + 1]; new.len() + 1];
    for i in 0..new.len() {
        for j in 0..known.len() {
            best[i + 1][j + 1] =
                (best[i][j] + gain(new[i], known[j])).max(best[i][j + 1]).max(best[i + 1][j]);
        }
    }
    // Walks back from the end, along the choices that gave the best gain.
    let mut pairs = Vec::new();
    let (mut i, mut j) = (new.len(), known.len());
    while i > 0 && j > 0 {
        if best[i][j] == best[i - 1][j] {
            i -= 1;
        } else if best[i][j] == best[i][j - 1] {
            j -= 1;
        } else {
            (i, j) = (i - 1, j - 1);
            pairs.push((i, j));
        }
    }
    pairs
}
