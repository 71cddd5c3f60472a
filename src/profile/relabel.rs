//! Adds labels to every sample, and comments to a profile.

use super::Model;
use crate::pprof::Label;
use crate::{Result, memory};

impl Model {
    pub fn commented(mut self, comments: &[String]) -> Result<Self> {
        for comment in comments {
            let tables = self.tables_mut()?;
            let index = tables.append(comment);
            tables.profile.comment.push(index);
        }
        Ok(self)
    }

    /// A key that the profile has already is left as it is.
    pub fn labelled(mut self, pairs: &[(String, String)]) -> Result<Self> {
        if pairs.is_empty() {
            return Ok(self);
        }
        let known = self.label_keys();
        let pairs = Vec::from_iter(
            pairs.iter().filter(|(key, text)| !text.is_empty() && !known.contains(&key.into())),
        );
        let (mut budget, tables) = (self.budget(), self.tables_mut()?);
        let label = |(key, text): &(String, String)| Label {
            key: tables.append(key),
            str: tables.append(text),
            ..Label::default()
        };
        let added = Vec::from_iter(pairs.into_iter().map(label));
        let mut labels = budget.list(self.samples.labels().len() + added.len() * self.samples.len())?;
        let ends = memory::collect(self.samples.iter().map(|sample| {
            labels.extend(sample.labels.iter().chain(&added).cloned());
            labels.len()
        }))?;
        self.samples.set_labels(labels, &ends);
        Ok(self)
    }
}
