//! Respells names so that Pyroscope takes them. It refuses a whole profile for a key such as `thread name`,
//! or a type such as `wall-time`, so those are written as `thread_name` and `wall_time`.

use bytes::Bytes;

use crate::Result;
use crate::memory::{Budget, HashMap, IndexSet};
use crate::otel::AnyValue;
use crate::profile::Model;

/// Pyroscope's limit, in bytes.
const LONGEST_NAME: usize = 1024;

/// Left free in a new name, for the number that tells it from an equal one.
const ROOM_FOR_NUMBER: usize = 24;

/// The label keys and type names of one profile, and what they were changed to.
pub(super) struct Names<'a> {
    model: &'a Model,
    /// The names that were changed, in order of first use.
    originals: IndexSet<Bytes>,
    /// What each of `originals` became.
    replacements: Vec<Bytes>,
    /// Every name in use, and how many others have asked for it. It is filled at the first change.
    taken: HashMap<Bytes, usize>,
}

impl<'a> Names<'a> {
    pub fn of(model: &'a Model) -> Self {
        Self { model, originals: IndexSet::default(), replacements: Vec::new(), taken: HashMap::default() }
    }

    /// How a label's key is written.
    pub fn of_key(&mut self, key: &Bytes, budget: &mut Budget) -> Result<Bytes> {
        self.spell(key, b"_.", budget)
    }

    /// How a type's name is written. It becomes a metric's name, in which a dot is not allowed.
    pub fn of_type(&mut self, name: &Bytes, budget: &mut Budget) -> Result<Bytes> {
        self.spell(name, b"_", budget)
    }

    /// The value of the attribute that undoes the changes, if there were any.
    pub fn originals(&self) -> Option<AnyValue> {
        if self.originals.is_empty() {
            return None;
        }
        let originals = self.originals.iter().cloned().map(AnyValue::text);
        Some(AnyValue::map(self.replacements.iter().cloned().zip(originals)))
    }

    /// The name itself if it is allowed, or else its replacement. `marks` are the characters that are allowed
    /// beside letters and digits.
    fn spell(&mut self, name: &Bytes, marks: &[u8], budget: &mut Budget) -> Result<Bytes> {
        let is_allowed = |byte: &u8| byte.is_ascii_alphanumeric() || marks.contains(byte);
        let starts_well = name.first().is_some_and(|first| !first.is_ascii_digit());
        if starts_well && name.len() <= LONGEST_NAME && name.iter().all(is_allowed) {
            return Ok(name.clone());
        }
        if let Some(known) = self.originals.get_index_of(name) {
            return Ok(self.replacements[known].clone());
        }
        let mut wanted = if starts_well { Vec::new() } else { vec![b'_'] };
        let kept = name.iter().take(LONGEST_NAME - ROOM_FOR_NUMBER);
        wanted.extend(kept.map(|&byte| if byte.is_ascii_alphanumeric() { byte } else { b'_' }));
        let replacement = self.take(wanted.into(), budget)?;
        budget.intern(&mut self.originals, name.clone(), name.len() + replacement.len())?;
        budget.push(&mut self.replacements, replacement.clone())?;
        Ok(replacement)
    }

    /// Reserves a name: `wanted` if it is free, or else the first free one of `wanted_2`, `wanted_3` and so
    /// on.
    fn take(&mut self, wanted: Bytes, budget: &mut Budget) -> Result<Bytes> {
        if self.taken.is_empty() {
            self.take_own_names(budget)?;
        }
        let mut name = wanted.clone();
        while self.taken.contains_key(&name) {
            let askers = self.taken.entry(wanted.clone()).or_default();
            *askers += 1;
            name = [&wanted[..], format!("_{}", *askers + 1).as_bytes()].concat().into();
        }
        budget.insert(&mut self.taken, name.clone(), 0)?;
        Ok(name)
    }

    /// Reserves the names that the profile has already, so that no replacement equals one of them.
    fn take_own_names(&mut self, budget: &mut Budget) -> Result {
        let tables = &self.model.tables;
        let types = tables.sample_types.iter().chain(&tables.profile.period_type);
        let keys = self.model.samples.labels().iter().map(|label| label.key);
        let mut is_name = crate::memory::filled(false, tables.profile.string_table.len())?;
        for index in types.map(|kind| kind.r#type).chain(keys) {
            is_name[index as usize] = true;
        }
        for (text, is_name) in tables.profile.string_table.iter().zip(is_name) {
            if is_name {
                budget.insert(&mut self.taken, text.clone(), 0)?;
            }
        }
        Ok(())
    }
}
