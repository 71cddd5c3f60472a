//! Cuts a model's tables down to what its samples reach, so that a filtered profile can be shared.

use std::sync::Arc;

use super::ids::Ids;
use super::{Model, Tables, UNPLACED};
use crate::pprof::{Function, Mapping, Profile, ValueType};
use crate::{Result, memory};

/// Gives the strings that are asked for new indexes, in the order in which they are asked for.
struct Strings<'a> {
    old: &'a Tables,
    /// By old index. 0 until the string is asked for.
    new_indexes: Vec<i64>,
    table: Vec<bytes::Bytes>,
}

impl<'a> Strings<'a> {
    fn new(old: &'a Tables) -> Result<Self> {
        let count = old.profile.string_table.len();
        let mut table = memory::with_capacity(count + 1)?;
        table.push(bytes::Bytes::new());
        Ok(Self { old, new_indexes: memory::filled(0, count)?, table })
    }

    /// An index outside the table becomes 0. Only a field that nothing reads can have one.
    #[inline]
    fn keep(&mut self, index: i64) -> i64 {
        let Some(new_index) = self.new_indexes.get_mut(index as usize).filter(|_| index != 0) else {
            return 0;
        };
        if *new_index == 0 {
            *new_index = self.table.len() as i64;
            self.table.push(self.old.profile.string_table[index as usize].clone());
        }
        *new_index
    }

    fn keep_type(&mut self, kind: &ValueType) -> ValueType {
        ValueType { r#type: self.keep(kind.r#type), unit: self.keep(kind.unit) }
    }
}

/// The items that are marked.
fn marked<'a, T>(items: &'a [T], is_marked: &'a [bool]) -> impl Iterator<Item = &'a T> {
    items.iter().zip(is_marked).filter(|(_, is_marked)| **is_marked).map(|(item, _)| item)
}

impl Model {
    /// The same samples, with no location, function, mapping or string that they do not use. Ids stay as they were.
    pub(super) fn only_what_is_reached(mut self) -> Result<Self> {
        let old = self.tables.clone();
        memory::ensure_available(old.size)?;

        let mut uses_location = memory::filled(false, old.profile.location.len())?;
        self.samples.frames().iter().for_each(|&position| uses_location[position as usize] = true);
        let mut uses_function = memory::filled(false, old.profile.function.len())?;
        let mut uses_mapping = memory::filled(false, old.profile.mapping.len())?;
        for location in marked(&old.profile.location, &uses_location) {
            if let Some(position) = old.mapping_ids.position(location.mapping_id) {
                uses_mapping[position as usize] = true;
            }
            for position in
                location.line.iter().filter_map(|line| old.function_ids.position(line.function_id))
            {
                uses_function[position as usize] = true;
            }
        }

        let files: memory::IndexSet<_> = marked(&old.profile.function, &uses_function)
            .map(|function| old.text(function.filename))
            .collect();
        let is_about_a_kept_file =
            |note: &str| note.match_indices(" in ").any(|(end, _)| files.contains(&note[..end]));
        self.tick_notes.retain(|note| is_about_a_kept_file(note));
        let comments = old.profile.comment.iter().filter(|&&comment| {
            let text = old.text(comment);
            !text.ends_with(UNPLACED) || is_about_a_kept_file(&text)
        });

        let mut strings = Strings::new(&old)?;
        let sample_types = old.sample_types.iter().map(|kind| strings.keep_type(kind)).collect();
        let mut profile = Profile {
            location: marked(&old.profile.location, &uses_location).cloned().collect(),
            function: marked(&old.profile.function, &uses_function)
                .map(|function| Function {
                    name: strings.keep(function.name),
                    system_name: strings.keep(function.system_name),
                    filename: strings.keep(function.filename),
                    ..function.clone()
                })
                .collect(),
            mapping: marked(&old.profile.mapping, &uses_mapping)
                .map(|mapping| Mapping {
                    filename: strings.keep(mapping.filename),
                    build_id: strings.keep(mapping.build_id),
                    ..mapping.clone()
                })
                .collect(),
            comment: comments.map(|&comment| strings.keep(comment)).collect(),
            period_type: old.profile.period_type.as_ref().map(|kind| strings.keep_type(kind)),
            drop_frames: strings.keep(old.profile.drop_frames),
            keep_frames: strings.keep(old.profile.keep_frames),
            default_sample_type: strings.keep(old.profile.default_sample_type),
            doc_url: strings.keep(old.profile.doc_url),
            time_nanos: old.profile.time_nanos,
            duration_nanos: old.profile.duration_nanos,
            period: old.profile.period,
            ..Profile::default()
        };

        let mut kept_so_far = 0;
        let new_positions = memory::collect(uses_location.iter().map(|&is_used| {
            kept_so_far += u32::from(is_used);
            kept_so_far.saturating_sub(1)
        }))?;
        let (frames, labels) = self.samples.frames_and_labels_mut();
        frames.iter_mut().for_each(|position| *position = new_positions[*position as usize]);
        for label in labels {
            label.key = strings.keep(label.key);
            label.str = strings.keep(label.str);
            label.num_unit = strings.keep(label.num_unit);
        }
        profile.string_table = strings.table;

        self.leaves.take();
        self.tables = Arc::new(Tables {
            sample_types,
            size: old.size,
            mapping_ids: Ids::of_valid(profile.mapping.iter().map(|item| item.id))?,
            location_ids: Ids::of_valid(profile.location.iter().map(|item| item.id))?,
            function_ids: Ids::of_valid(profile.function.iter().map(|item| item.id))?,
            names: Default::default(),
            profile,
        });
        Ok(self)
    }
}
