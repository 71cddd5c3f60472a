//! Finds the callers that hold growth which is spread too thinly over their callees to show in any one of them.

use super::run::Call;
use crate::{Result, memory};

const MAX_HOLDERS: usize = 3;

/// A caller must hold this share of the growth that is still unexplained.
const LEAST_SHARE: f64 = 1.0 / 3.0;

/// One run's call tree, by identity.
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
    /// The furthest from the root that it is first met.
    depth: u32,
}

/// Leaves out the samples that end in one of `is_named`, or pass through one of `holders`.
/// Returns what each function holds, and the change of the total.
fn add_up(trees: &[WeightedTree], is_named: &[bool], holders: &[(u32, Held)]) -> Result<(Vec<Held>, f64)> {
    let mut held = memory::filled(Held::default(), is_named.len())?;
    let mut times_on_path = memory::filled(0u32, is_named.len())?;
    let mut change = 0.0;
    for &WeightedTree { calls, weight } in trees {
        // The open nodes, each with the running sum at which it was entered.
        let mut path = Vec::<(u32, f64)>::new();
        let mut sum = 0.0;
        for call in calls.iter().map(Some).chain([None]) {
            let depth = call.map_or(0, |call| call.depth as usize);
            while let Some(&(function, sum_before)) = path.get(depth..).and_then(<[_]>::last) {
                path.pop();
                times_on_path[function as usize] -= 1;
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
            if !is_named[call.function as usize] && !is_under_holder {
                sum += call.flat;
            }
        }
        change += weight * sum;
    }
    Ok((held, change))
}

/// The innermost functions that each hold at least `limit` of the growth that the rows in `is_named` leave over.
pub fn find_holders(trees: &[WeightedTree], is_named: &[bool], limit: f64) -> Result<Vec<(u32, Held)>> {
    let mut holders = Vec::new();
    while holders.len() < MAX_HOLDERS {
        let (held, unexplained) = add_up(trees, is_named, &holders)?;
        let holds_enough = |(_, held): &(u32, Held)| {
            let growth = held.next - held.base;
            // A function that was only wrapped around old work seems to grow by far more than the total did.
            growth >= limit.max(LEAST_SHARE * unexplained) && growth <= 3.0 * unexplained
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
