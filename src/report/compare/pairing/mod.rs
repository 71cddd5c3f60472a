//! Recognises each function in other runs, after it has moved or been renamed. `diff` and `compare` share this.
//!
//! Runs come one at a time, those of the next side first. Each function of a run is paired with one that is
//! already known, or else becomes known. The steps go from the surest to the least sure:
//!
//! 1. An earlier run of the same side had it in the same place.
//! 2. It has the same name in the same file. Several of one name are paired in their order.
//! 3. It has the same name in another file, and nothing else claims either.
//! 4. It has another name in the same file, and the same line, or the same callers and a similar weight.

mod definition;
mod files;
mod order;

use std::hash::BuildHasher;

use serde::Serialize;
use ts_rs::TS;

use self::definition::{Definition, Key, position_in};
use self::files::Files;
use super::run::{Run, Side};
use crate::Result;
use crate::memory::{Budget, HashMap, IndexSet};

/// A function is heavy from this share of its run, callees included. Only heavy ones are paired on a guess.
const HEAVY_SHARE: f64 = 0.01;
/// It must also have this many samples.
const HEAVY_SAMPLES: f64 = 5.0;
/// How many unpaired functions are weighed against one in steps 3 and 4.
const MAX_CANDIDATES: usize = 64;
/// How many of a function's callers are remembered.
const MAX_CALLERS: usize = 8;

/// A function's number, which is the same in every run.
pub type Identity = u32;

/// A function's name, and where it is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, TS)]
pub struct Place {
    pub name: String,
    pub file: String,
    pub line: i64,
}

/// Why two functions that differ in name or file were taken for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Reason {
    Renamed,
    Moved,
    /// Its file has a new hash in its name.
    Rehashed,
}

/// A heavy function that has another name or file on the base side.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, TS)]
pub struct Pair {
    pub base: Place,
    pub next: Place,
    pub reason: Reason,
}

/// The functions of all the runs so far.
pub struct Pairing {
    /// By identity: the function's place in the first run that had it.
    pub places: Vec<Place>,
    pub pairs: IndexSet<Pair>,
    /// By identity.
    known: Vec<Definition>,
    /// The known functions of each file and name.
    namesakes: HashMap<(u64, u64), Vec<Identity>>,
    /// What the runs of the current side have been paired with.
    aliases: HashMap<Key, Identity>,
    side: Side,
    /// Whether steps 3 and 4 are taken.
    follows_renames: bool,
    files: Files,
    hasher: foldhash::quality::RandomState,
    budget: Budget,
}

/// One run while it is being paired. The first three lists have an item for each of its functions.
struct Matching {
    definitions: Vec<Definition>,
    identities: Vec<Option<Identity>>,
    reasons: Vec<Option<Reason>>,
    /// By identity: whether this run has it.
    is_taken: Vec<bool>,
}

impl Matching {
    fn pair(&mut self, position: usize, identity: Identity) {
        self.identities[position] = Some(identity);
        self.is_taken[identity as usize] = true;
    }

    fn unpaired(&self) -> Vec<usize> {
        (0..self.identities.len()).filter(|&position| self.identities[position].is_none()).collect()
    }
}

impl Pairing {
    pub fn new(follows_renames: bool, max_memory: usize) -> Self {
        Self {
            places: Vec::new(),
            pairs: IndexSet::default(),
            known: Vec::new(),
            namesakes: HashMap::default(),
            aliases: HashMap::default(),
            side: Side::Next,
            follows_renames,
            files: Files::default(),
            hasher: Default::default(),
            budget: Budget::new(max_memory),
        }
    }

    /// The identity of each of the run's functions.
    pub fn add(&mut self, run: &Run, side: Side) -> Result<Vec<Identity>> {
        if side != self.side {
            self.side = side;
            self.aliases.clear();
            self.known.iter_mut().for_each(|known| known.is_unclaimed = true);
        }
        let mut matching = self.describe(run)?;
        // Step 1: the same place as in an earlier run of this side.
        for position in 0..matching.definitions.len() {
            if let Some(&identity) = self.aliases.get(&matching.definitions[position].key()) {
                matching.pair(position, identity);
            }
        }
        self.pair_namesakes(&mut matching);
        if self.follows_renames {
            self.pair_moved(&mut matching);
            self.pair_renamed(&mut matching);
        }
        self.remember(run, matching)
    }

    /// Makes a definition of each of a run's functions. None is paired yet.
    fn describe(&mut self, run: &Run) -> Result<Matching> {
        let hash = |text: &str| self.hasher.hash_one(text);
        // A name or a path is read once, however many functions share it.
        let texts = &run.frames.names.texts;
        self.budget.allows(run.functions.len() * size_of::<(Definition, [u64; MAX_CALLERS], Key)>())?;
        let positions: Vec<_> = texts.iter().map(|text| position_in(text)).collect();
        let names: Vec<_> = texts
            .iter()
            .zip(&positions)
            .map(|(text, position)| hash(if position.is_some() { "" } else { text }))
            .collect();

        let mut names_by_file = indexmap::IndexMap::<u32, Vec<u64>, foldhash::fast::RandomState>::default();
        for function in &run.functions {
            names_by_file.entry(function.group.file).or_default().push(names[function.group.name as usize]);
        }
        let paths: Vec<_> = names_by_file.keys().map(|&file| run.frames.names.get(file)).collect();
        let overlap = |position: usize, known: &str| {
            let file = hash(known);
            names_by_file[position].iter().filter(|&&name| self.namesakes.contains_key(&(file, name))).count()
        };
        let settled = self.files.add_run(&paths, &overlap);
        let files: Vec<_> = settled.iter().map(|file| hash(&file.path)).collect();

        let mut definitions = Vec::new();
        let mut reasons = Vec::new();
        for function in &run.functions {
            let file = names_by_file.get_index_of(&function.group.file).unwrap_or_default();
            let position = positions[function.group.name as usize];
            let share = if run.whole > 0.0 { function.cum.abs() / run.whole } else { 0.0 };
            let is_heavy = share >= HEAVY_SHARE && function.cum.abs() >= HEAVY_SAMPLES * run.grain;
            definitions.push(Definition {
                file: files[file],
                name: names[function.group.name as usize],
                line: position.map_or(function.group.line, |(line, _)| line.into()),
                column: position.map(|(_, column)| column),
                share,
                // The runtime's functions, and those of a profile without files, are known by their names alone.
                is_heavy: is_heavy && function.group.file != 0,
                callers: Vec::new(),
                is_unclaimed: false,
            });
            reasons.push(settled[file].is_rehashed.then_some(Reason::Rehashed));
        }
        for (caller, callee) in run.calls() {
            let name = definitions[caller].name;
            let callers = &mut definitions[callee].callers;
            if callers.len() < MAX_CALLERS && !callers.contains(&name) {
                callers.push(name);
            }
        }
        let identities = vec![None; definitions.len()];
        Ok(Matching { definitions, identities, reasons, is_taken: vec![false; self.known.len()] })
    }

    /// Step 2: the same name in the same file.
    fn pair_namesakes(&self, matching: &mut Matching) {
        let mut unpaired = matching.unpaired();
        unpaired.sort_unstable_by_key(|&position| (matching.definitions[position].key(), position));
        let file_and_name = |definition: &Definition| (definition.file, definition.name);
        let definitions = &matching.definitions;
        let mut pairs = Vec::new();
        for group in
            unpaired.chunk_by(|&a, &b| file_and_name(&definitions[a]) == file_and_name(&definitions[b]))
        {
            let Some(namesakes) = self.namesakes.get(&file_and_name(&definitions[group[0]])) else {
                continue;
            };
            let mut free: Vec<_> =
                namesakes.iter().copied().filter(|&id| !matching.is_taken[id as usize]).collect();
            free.sort_by_key(|&identity| self.known[identity as usize].position());
            let new: Vec<_> = group.iter().map(|&position| &definitions[position]).collect();
            let known: Vec<_> = free.iter().map(|&identity| &self.known[identity as usize]).collect();
            for (new_index, known_index) in order::pair_in_order(&new, &known) {
                pairs.push((group[new_index], free[known_index]));
            }
        }
        pairs.into_iter().for_each(|(position, identity)| matching.pair(position, identity));
    }

    /// Step 3: the same name in another file.
    fn pair_moved(&self, matching: &mut Matching) {
        self.pair_heavy(
            matching,
            Reason::Moved,
            |definition| definition.name,
            |new, known| {
                let is_named = new.column.is_none();
                let has_same_role = new.has_the_role_of(known);
                (new.file != known.file && (is_named || has_same_role)).then(|| new.likeness(known))
            },
        );
    }

    /// Step 4: another name in the same file.
    fn pair_renamed(&self, matching: &mut Matching) {
        self.pair_heavy(
            matching,
            Reason::Renamed,
            |definition| definition.file,
            |new, known| {
                let same_line = new.line > 0 && new.line == known.line;
                let has_same_role = new.has_the_role_of(known);
                let signs = u8::from(same_line) + u8::from(has_same_role);
                (new.name != known.name && signs > 0).then(|| f64::from(signs) + new.likeness(known))
            },
        );
    }

    /// Pairs each heavy function that is left, heaviest first, with the best of the known ones that are left and
    /// have the same `common` part. `score` is `None` for two that do not go together.
    fn pair_heavy(
        &self,
        matching: &mut Matching,
        reason: Reason,
        common: fn(&Definition) -> u64,
        score: fn(&Definition, &Definition) -> Option<f64>,
    ) {
        let mut candidates = HashMap::<u64, Vec<Identity>>::default();
        for (identity, known) in (0..).zip(&self.known) {
            if known.is_heavy && known.is_unclaimed && !matching.is_taken[identity as usize] {
                candidates.entry(common(known)).or_default().push(identity);
            }
        }
        let mut heavy = matching.unpaired();
        heavy.retain(|&position| matching.definitions[position].is_heavy);
        heavy.sort_by(|&a, &b| matching.definitions[b].share.total_cmp(&matching.definitions[a].share));
        for position in heavy {
            let new = &matching.definitions[position];
            let free = candidates.get(&common(new)).into_iter().flatten().take(MAX_CANDIDATES);
            let scored = free
                .filter(|&&identity| !matching.is_taken[identity as usize])
                .filter_map(|&identity| Some((score(new, &self.known[identity as usize])?, identity)));
            if let Some((_, identity)) = scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
                matching.pair(position, identity);
                matching.reasons[position] = Some(reason);
            }
        }
    }

    /// Makes the unpaired functions known, and notes the pairs that users should hear of.
    fn remember(&mut self, run: &Run, matching: Matching) -> Result<Vec<Identity>> {
        let Matching { definitions, identities: paired, reasons, .. } = matching;
        for (definition, identity) in definitions.iter().zip(&paired) {
            self.aliases.extend(identity.map(|identity| (definition.key(), identity)));
        }
        let mut identities = Vec::with_capacity(paired.len());
        for (position, definition) in definitions.into_iter().enumerate() {
            let key = definition.key();
            let group = run.functions[position].group;
            let name = run.frames.names.get(group.name);
            let file = run.frames.names.get(group.file);
            let line = definition.line;
            let place = || Place { name: name.into(), file: file.into(), line };
            // Two copies of a package have functions with equal keys, and those are one function.
            let identity = match self.aliases.get(&key).copied() {
                Some(identity) => {
                    let is_news = self.side == Side::Base && definition.is_heavy;
                    if let Some(reason) = reasons[position].filter(|_| is_news) {
                        let pair =
                            Pair { base: place(), next: self.places[identity as usize].clone(), reason };
                        self.budget.intern(&mut self.pairs, pair, 2 * (name.len() + file.len()))?;
                    }
                    let known = &mut self.known[identity as usize];
                    known.is_unclaimed = false;
                    known.is_heavy |= definition.is_heavy;
                    identity
                }
                None => {
                    let identity = self.known.len() as Identity;
                    self.budget.charge(name.len() + file.len() + size_of::<([u64; MAX_CALLERS], Key)>())?;
                    self.namesakes.entry((definition.file, definition.name)).or_default().push(identity);
                    self.budget.push(&mut self.places, place())?;
                    self.budget.push(&mut self.known, definition)?;
                    identity
                }
            };
            self.aliases.insert(key, identity);
            identities.push(identity);
        }
        Ok(identities)
    }
}
