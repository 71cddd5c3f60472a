//! One stable sort for every type. The standard library's adds 5 to 10 KB to the binary for each.

use std::cmp::Ordering;

use crate::{Result, memory};

/// The position from which each item must come.
#[inline(never)]
fn order(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Result<Vec<usize>> {
    let mut order = memory::collect(0..length)?;
    order.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    Ok(order)
}

pub fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) -> Result {
    let mut order = order(items.len(), &|a, b| compare(&items[a], &items[b]))?;
    for start in 0..items.len() {
        let mut at = start;
        while order[at] != start {
            let from = std::mem::replace(&mut order[at], at);
            items.swap(at, from);
            at = from;
        }
        order[at] = at;
    }
    Ok(())
}

pub fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) -> Result {
    by(items, |a, b| key(a).cmp(&key(b)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn agrees_with_the_standard_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..60 {
            let mut ours = Vec::from_iter((0..length).map(|at| (random.u8(..9), at)));
            let mut theirs = ours.clone();
            super::by_key(&mut ours, |item| item.0).unwrap();
            theirs.sort_by_key(|item| item.0);
            assert_eq!(ours, theirs);
        }
    }
}
