//! Finds the callers that hold growth which is spread too thinly over their callees to show in any one of them.

use super::run::Call;
use crate::{Result, memory};

/// The most callers that are reported.
const MAX_HOLDERS: usize = 3;

/// A caller must hold this share of the growth that is still unexplained.
const LEAST_SHARE: f64 = 1.0 / 3.0;

/// It may hold at most this many times that growth. A function that was only wrapped around old work seems to
/// grow by far more than the total did.
const GREATEST_SHARE: f64 = 3.0;

/// One run's call tree, in which functions are known by their identities.
pub struct WeightedTree<'a> {
    pub calls: &'a [Call],
    /// What its values count for in the mean of its side. It is negative for the base.
    pub weight: f64,
}

/// What the samples that pass through a function add up to.
#[derive(Clone, Copy, Default)]
pub struct Held {
    pub base: f64,
    pub next: f64,
    /// The greatest depth at which a stack first enters the function.
    depth: u32,
}

/// Returns what each function holds, and the change of the total. Growth that is already explained is left out:
/// the samples that end in a function that `has_regressed`, or pass through one of `holders`.
fn add_up(
    trees: &[WeightedTree],
    has_regressed: &[bool],
    holders: &[(u32, Held)],
) -> Result<(Vec<Held>, f64)> {
    let mut held = memory::filled(Held::default(), has_regressed.len())?;
    let mut times_on_path = memory::filled(0u32, has_regressed.len())?;
    let mut change = 0.0;
    for &WeightedTree { calls, weight } in trees {
        // The open nodes, each with the running sum at which it was entered.
        let mut path = Vec::<(u32, f64)>::new();
        let mut sum = 0.0;
        // The `None` at the end closes the nodes that are still open.
        for call in calls.iter().map(Some).chain([None]) {
            let depth = call.map_or(0, |call| call.depth as usize);
            while path.len() > depth
                && let Some((function, sum_before)) = path.pop()
            {
                times_on_path[function as usize] -= 1;
                // A recursive function counts only at its outermost call.
                if times_on_path[function as usize] == 0 {
                    let held = &mut held[function as usize];
                    let side = if weight < 0.0 { &mut held.base } else { &mut held.next };
                    *side += weight.abs() * (sum - sum_before);
                    held.depth = held.depth.max(path.len() as u32);
                }
            }
            let Some(call) = call else { break };
            memory::push(&mut path, (call.function, sum))?;
            times_on_path[call.function as usize] += 1;
            let is_under_holder = holders.iter().any(|&(holder, _)| times_on_path[holder as usize] > 0);
            if !has_regressed[call.function as usize] && !is_under_holder {
                sum += call.flat;
            }
        }
        change += weight * sum;
    }
    Ok((held, change))
}

/// The innermost functions that each hold at least `limit` of the growth that the regressed rows leave over.
pub fn find_holders(trees: &[WeightedTree], has_regressed: &[bool], limit: f64) -> Result<Vec<(u32, Held)>> {
    let mut holders = Vec::new();
    while holders.len() < MAX_HOLDERS {
        let (held, unexplained) = add_up(trees, has_regressed, &holders)?;
        let holds_enough = |(_, held): &(u32, Held)| {
            let growth = held.next - held.base;
            growth >= limit.max(LEAST_SHARE * unexplained) && growth <= GREATEST_SHARE * unexplained
        };
        // Sums that differ only by rounding are equal, so that depth decides.
        let size = |held: &Held| (held.base + held.next) as f32;
        let innermost = (0..)
            .zip(held)
            .filter(holds_enough)
            .min_by(|(_, a), (_, b)| size(a).total_cmp(&size(b)).then(b.depth.cmp(&a.depth)));
        match innermost {
            Some(holder) if unexplained >= limit && unexplained > 0.0 => holders.push(holder),
            _ => break,
        }
    }
    Ok(holders)
}
