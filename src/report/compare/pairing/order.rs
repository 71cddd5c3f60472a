//! Pairs the functions of one name in one file, such as all the anonymous ones, with those of another run.

use super::Definition;

/// Longer lists are paired by exact position alone, since the search takes the product of their lengths.
const MAX_ALIGNED: usize = 1000;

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
    let evidence = 1.0 + 0.25 * signs.iter().filter(|&&sign| sign).count() as f64;
    // Mostly the sum, and hardly the smaller share: that would pair the heavy ones when time has moved between two.
    (new.share + known.share + 1e-9) * evidence + 0.04 * new.share.min(known.share)
}

/// Edits keep functions in their order. Of the pairings that do, this takes the one that explains the most.
/// Both lists are sorted by position, and the result has positions in them.
pub fn pair_in_order(new: &[&Definition], known: &[&Definition]) -> Vec<(usize, usize)> {
    if new.len().max(known.len()) > MAX_ALIGNED {
        let twin =
            |definition: &Definition| known.binary_search_by_key(&definition.position(), |it| it.position());
        return new
            .iter()
            .enumerate()
            .filter_map(|(at, definition)| Some((at, twin(definition).ok()?)))
            .collect();
    }
    // `best[i][j]` is the most that the first `i` new and the first `j` known definitions can gain.
    let mut best = vec![vec![0.0f64; known.len() + 1]; new.len() + 1];
    for i in 0..new.len() {
        for j in 0..known.len() {
            best[i + 1][j + 1] =
                (best[i][j] + gain(new[i], known[j])).max(best[i][j + 1]).max(best[i + 1][j]);
        }
    }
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
