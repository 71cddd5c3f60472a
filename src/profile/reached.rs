//! Cuts a model's tables down to what its samples reach, so that a filtered profile can be shared.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::ids::Ids;
use super::{LineNote, Model, Samples, Tables};
use crate::Result;
use crate::memory::{self, IndexSet};
use crate::pprof::{Function, Mapping, Profile, ValueType};

impl Model {
    /// The samples at these positions, and only what they use.
    pub fn part(&self, positions: Range<usize>) -> Result<Self> {
        self.select(&|position, _| positions.contains(&position))?.only_what_is_reached()
    }

    /// The same samples, with no location, function, mapping or string that they do not use. Ids stay as they were.
    pub(super) fn only_what_is_reached(mut self) -> Result<Self> {
        let old = self.tables.clone();
        memory::ensure_available(old.size)?;
        let reached = Reached::by(&self.samples, &old)?;
        let dropped_comments = self.drop_notes_of_other_files(&reached);

        let mut strings = KeptStrings::new(&old)?;
        let sample_types = old.sample_types.iter().map(|kind| strings.keep_type(kind)).collect();
        let mut profile = reached.copy_profile(&old, &dropped_comments, &mut strings);

        let new_positions = reached.new_location_positions()?;
        for position in self.samples.frames_mut() {
            *position = new_positions[*position as usize];
        }
        for label in self.samples.labels_mut() {
            label.key = strings.keep(label.key);
            label.str = strings.keep(label.str);
            label.num_unit = strings.keep(label.num_unit);
        }
        profile.string_table = strings.table;

        self.leaves.take();
        self.tables = Arc::new(Tables {
            sample_types,
            size: old.size,
            mapping_ids: Ids::of_valid(profile.mapping.iter().map(|mapping| mapping.id))?,
            location_ids: Ids::of_valid(profile.location.iter().map(|location| location.id))?,
            function_ids: Ids::of_valid(profile.function.iter().map(|function| function.id))?,
            name_index: OnceLock::new(),
            profile,
        });
        Ok(self)
    }

    /// Drops the line notes about files that are not reached, since they name those files. Returns the comments that
    /// must go with them.
    fn drop_notes_of_other_files(&mut self, reached: &Reached) -> IndexSet<String> {
        let files = self.tables.files_of(marked(&self.tables.profile.function, &reached.functions));
        let is_reached = |note: &LineNote| note.file.as_deref().is_some_and(|file| files.contains(file));
        self.pending_line_notes.retain(is_reached);

        self.stored_line_notes.extract_if(.., |note| !is_reached(note)).map(|note| note.message).collect()
    }
}

/// For each position in three of the tables, whether a sample leads to it.
struct Reached {
    locations: Vec<bool>,
    functions: Vec<bool>,
    mappings: Vec<bool>,
}

impl Reached {
    fn by(samples: &Samples, tables: &Tables) -> Result<Self> {
        let profile = &tables.profile;
        let mut locations = memory::filled(false, profile.location.len())?;
        for &position in samples.frames() {
            locations[position as usize] = true;
        }
        let mut functions = memory::filled(false, profile.function.len())?;
        let mut mappings = memory::filled(false, profile.mapping.len())?;
        for location in marked(&profile.location, &locations) {
            if let Some(position) = tables.mapping_ids.position(location.mapping_id) {
                mappings[position as usize] = true;
            }
            for line in &location.line {
                if let Some(position) = tables.function_ids.position(line.function_id) {
                    functions[position as usize] = true;
                }
            }
        }
        Ok(Self { locations, functions, mappings })
    }

    /// For each location that is reached, its position once the others are gone.
    fn new_location_positions(&self) -> Result<Vec<u32>> {
        let mut kept_so_far = 0;
        memory::collect(self.locations.iter().map(|&is_reached| {
            let position = kept_so_far;
            kept_so_far += u32::from(is_reached);
            position
        }))
    }

    /// The header and the reached items of `tables`. The string table is left empty, as `strings` is still growing.
    fn copy_profile(
        &self,
        tables: &Tables,
        dropped_comments: &IndexSet<String>,
        strings: &mut KeptStrings,
    ) -> Profile {
        let old = &tables.profile;
        let is_dropped = |text: Cow<str>| dropped_comments.contains(&*text);
        let comments = old.comment.iter().filter(|&&comment| !is_dropped(tables.text(comment)));
        Profile {
            location: marked(&old.location, &self.locations).cloned().collect(),
            function: marked(&old.function, &self.functions)
                .map(|function| strings.keep_function(function))
                .collect(),
            mapping: marked(&old.mapping, &self.mappings)
                .map(|mapping| strings.keep_mapping(mapping))
                .collect(),
            comment: comments.map(|&comment| strings.keep(comment)).collect(),
            period_type: old.period_type.as_ref().map(|kind| strings.keep_type(kind)),
            drop_frames: strings.keep(old.drop_frames),
            keep_frames: strings.keep(old.keep_frames),
            default_sample_type: strings.keep(old.default_sample_type),
            doc_url: strings.keep(old.doc_url),
            time_nanos: old.time_nanos,
            duration_nanos: old.duration_nanos,
            period: old.period,
            ..Profile::default()
        }
    }
}

/// The items whose entry in `is_marked` is true.
fn marked<'a, T>(items: &'a [T], is_marked: &'a [bool]) -> impl Iterator<Item = &'a T> {
    items.iter().zip(is_marked).filter(|(_, is_marked)| **is_marked).map(|(item, _)| item)
}

/// A new string table, which gains each string of the old one when it is first asked for.
struct KeptStrings<'a> {
    old: &'a Tables,
    /// The new index for each old one. It is 0 until the string is asked for.
    new_indexes: Vec<i64>,
    table: Vec<bytes::Bytes>,
}

impl<'a> KeptStrings<'a> {
    fn new(old: &'a Tables) -> Result<Self> {
        let count = old.profile.string_table.len();
        let mut table = memory::with_capacity(count + 1)?;
        table.push(bytes::Bytes::new());
        Ok(Self { old, new_indexes: memory::filled(0, count)?, table })
    }

    /// The string's new index. An index outside the table becomes 0; only a field that nothing reads can have one.
    #[inline]
    fn keep(&mut self, index: i64) -> i64 {
        let Some(new_index) = self.new_indexes.get_mut(index as usize) else { return 0 };
        if *new_index == 0 && index != 0 {
            *new_index = self.table.len() as i64;
            self.table.push(self.old.profile.string_table[index as usize].clone());
        }
        *new_index
    }

    fn keep_type(&mut self, kind: &ValueType) -> ValueType {
        ValueType { r#type: self.keep(kind.r#type), unit: self.keep(kind.unit) }
    }

    fn keep_function(&mut self, function: &Function) -> Function {
        Function {
            name: self.keep(function.name),
            system_name: self.keep(function.system_name),
            filename: self.keep(function.filename),
            ..function.clone()
        }
    }

    fn keep_mapping(&mut self, mapping: &Mapping) -> Mapping {
        Mapping {
            filename: self.keep(mapping.filename),
            build_id: self.keep(mapping.build_id),
            ..mapping.clone()
        }
    }
}
