//! Chooses the labels that the page offers in menus.

use crate::profile::{Model, TIME_KEYS, TURN_KEY};
use crate::report::labels::DistinctLabels;
use crate::{Result, memory};

/// The keys that end in one of these, or in one of `TIME_KEYS`, never get a menu.
const ID_KEYS: [&str; 6] = ["span id", "span_id", "trace id", "trace_id", "pprof::base", TURN_KEY];

/// How one label key is used.
#[derive(Clone, Copy, Default)]
struct KeyUsage {
    labels: usize,
    distinct_values: usize,
}

impl KeyUsage {
    /// A menu is of no use if it is very long, or if its values seldom repeat, as with ids.
    fn is_worth_a_menu(self) -> bool {
        let Self { labels, distinct_values } = self;
        let is_too_long = distinct_values > 1000;
        let seldom_repeats = distinct_values > 50 && 4 * distinct_values > labels;
        let never_repeats = distinct_values > 8 && distinct_values == labels;
        !(is_too_long || seldom_repeats || never_repeats)
    }
}

/// For each label of each sample, its position in `distinct` if its key is worth a menu.
pub fn menu_labels<'a>(model: &'a Model, distinct: &mut DistinctLabels<'a>) -> Result<Vec<Option<u32>>> {
    let is_id_key = |key: &[u8]| ID_KEYS.iter().chain(&TIME_KEYS).any(|end| key.ends_with(end.as_bytes()));
    let is_id = memory::collect(model.tables.profile.string_table.iter().map(|text| is_id_key(text)))?;

    let mut usages = Vec::<KeyUsage>::new();
    let mut positions = memory::filled(None, model.samples.labels().len())?;
    for (label, slot) in model.samples.labels().iter().zip(&mut positions) {
        if label.is_empty() || is_id[label.key as usize] {
            continue;
        }
        let count_before = distinct.count();
        let position = distinct.add(label)?;
        usages.resize(distinct.names.texts.len(), KeyUsage::default());
        let usage = &mut usages[distinct.key(position)];
        usage.labels += 1;
        usage.distinct_values += usize::from(position == count_before);
        *slot = Some(position as u32);
    }
    for slot in &mut positions {
        *slot = slot.filter(|&position| usages[distinct.key(position as usize)].is_worth_a_menu());
    }
    Ok(positions)
}
