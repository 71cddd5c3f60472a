//! The table of names that a report's rows refer to.
//!
//! Reports group and compare by positions in this table, so a long name is read once however often it is used.

use std::borrow::Cow;

use super::{Model, Owner, Tables};
use crate::Result;
use crate::memory::{self, Budget, IndexSet};

/// How a name follows from one of the profile's strings.
#[derive(Clone, Copy)]
pub(super) enum Form {
    /// The string itself.
    Whole,
    /// The package that owns the file at this path.
    Package,
    /// The last part of a binary's path, in brackets.
    Binary,
}

const FORM_COUNT: usize = 3;

/// Distinct texts, each known by its position. The one at 0 is empty.
pub struct Names<'a> {
    pub texts: IndexSet<Cow<'a, str>>,
    tables: &'a Tables,
    /// The names that were derived so far, by string index and then by form.
    derived: Vec<[Option<u32>; FORM_COUNT]>,
    pub(super) budget: Budget,
}

impl<'a> Names<'a> {
    pub fn new(model: &'a Model) -> Result<Self> {
        Ok(Self {
            texts: IndexSet::from_iter(["".into()]),
            tables: &model.tables,
            derived: memory::filled([None; FORM_COUNT], model.tables.profile.string_table.len())?,
            budget: model.budget(),
        })
    }

    /// The position of `text`, which is added if it is new.
    pub fn add(&mut self, text: Cow<'a, str>) -> Result<u32> {
        let owned_bytes = if let Cow::Owned(text) = &text { text.len() } else { 0 };
        self.budget.intern(&mut self.texts, text, owned_bytes)
    }

    pub fn get(&self, name: u32) -> &str {
        &self.texts[name as usize]
    }

    /// The position of the profile's string at `index`.
    pub fn of(&mut self, index: i64) -> Result<u32> {
        self.derive(index, Form::Whole)
    }

    /// The position of one form of the profile's string at `index`.
    pub(super) fn derive(&mut self, index: i64, form: Form) -> Result<u32> {
        if let Some(known) = self.derived[index as usize][form as usize] {
            return Ok(known);
        }
        let text = self.tables.text(index);
        let name = self.add(match form {
            Form::Whole => text,
            Form::Package => Owner::of(&text).name().into(),
            Form::Binary => match text.rsplit(['/', '\\']).find(|part| !part.is_empty()) {
                Some(base_name) => format!("[{base_name}]").into(),
                None => "<unknown>".into(),
            },
        })?;
        self.derived[index as usize][form as usize] = Some(name);
        Ok(name)
    }
}
