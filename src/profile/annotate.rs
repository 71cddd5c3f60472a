//! Adds the caller's own comments and labels to a profile.

use super::Model;
use crate::pprof::Label;
use crate::{Result, memory};

impl Model {
    /// The model with these comments after its own.
    pub fn commented(mut self, comments: &[String]) -> Result<Self> {
        for comment in comments {
            self.tables_mut()?.add_comment(comment);
        }
        Ok(self)
    }

    /// The model with a label on every sample for each key and text. A key that it has already is left as it is.
    pub fn labelled(mut self, pairs: &[(String, String)]) -> Result<Self> {
        if pairs.is_empty() {
            return Ok(self);
        }
        let known_keys = self.label_keys();
        let is_new = |(key, text): &&(String, String)| !text.is_empty() && !known_keys.contains(&key.into());
        let new_pairs = Vec::from_iter(pairs.iter().filter(is_new));

        let tables = self.tables_mut()?;
        let mut added = Vec::new();
        for (key, text) in new_pairs {
            added.push(Label { key: tables.append(key), str: tables.append(text), ..Label::default() });
        }

        let label_count = self.samples.labels().len() + added.len() * self.samples.len();
        let mut labels = self.budget().list(label_count)?;
        let mut label_ends = memory::with_capacity(self.samples.len())?;
        for sample in self.samples.iter() {
            labels.extend_from_slice(sample.labels);
            labels.extend_from_slice(&added);
            label_ends.push(labels.len());
        }
        self.samples.set_labels(labels, &label_ends);
        Ok(self)
    }
}
