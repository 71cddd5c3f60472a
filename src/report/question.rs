//! What a question is, and how one that arrives as a name and JSON is answered.

use serde::Serialize;
use serde::de::DeserializeOwned;
use ts_rs::TS;

use super::{each_question, to_json};
use crate::formats::{Opened, Origin};
use crate::memory::Budget;
use crate::profile::Model;
use crate::schema::mismatch;
use crate::{Code, Error, Result};

/// A request for one report. Its fields are all that the report needs beside the profile.
pub trait Question: DeserializeOwned + TS + 'static {
    /// The name that it is asked by.
    const NAME: &str;

    /// It may borrow its texts from the profile.
    type Answer<'a>: Answer;

    /// Whether the samples must first be split by the lines on which they were taken.
    fn needs_lines(&self) -> bool {
        false
    }

    fn answer(self, subject: Subject<'_>) -> Result<Self::Answer<'_>>;
}

/// The profile that a question is about.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub model: &'a Model,
    pub origin: &'a Origin,
}

impl Subject<'_> {
    /// The position of a sample type among a sample's values. Without a name, that of the default one.
    pub fn column(self, sample_type: &Option<String>) -> Result<usize> {
        self.model.tables.column(sample_type.as_deref())
    }
}

/// What a question gives: a [`Binary`], or anything else, which is sent as JSON.
pub trait Answer: TS {
    const IS_BINARY: bool;

    fn into_bytes(self, budget: Budget) -> Result<Vec<u8>>;
}

impl<T: Serialize + TS> Answer for T {
    const IS_BINARY: bool = false;

    fn into_bytes(self, budget: Budget) -> Result<Vec<u8>> {
        to_json(&self, budget)
    }
}

/// An answer whose bytes are handed over as they are.
#[derive(TS)]
#[ts(type = "ArrayBuffer")]
pub struct Binary(pub Vec<u8>);

impl Answer for Binary {
    const IS_BINARY: bool = true;

    fn into_bytes(self, _: Budget) -> Result<Vec<u8>> {
        Ok(self.0)
    }
}

/// Does something for each type of question, as [`each_question`] names them.
pub trait QuestionVisitor {
    fn visit<Q: Question>(&mut self);
}

/// Answers the question of this name. `request` is the JSON of its request.
pub fn ask(profile: &Opened, name: &str, request: &str) -> Result<Vec<u8>> {
    let mut search = Search { name, found: None };
    each_question(&mut search);
    let answer = search.found.ok_or_else(mismatch)?;
    answer(profile, request)
}

/// [`answer_as_bytes`] for one type of question.
type Answerer = fn(&Opened, &str) -> Result<Vec<u8>>;

/// Looks for a question by its name.
struct Search<'a> {
    name: &'a str,
    found: Option<Answerer>,
}

impl QuestionVisitor for Search<'_> {
    fn visit<Q: Question>(&mut self) {
        if Q::NAME == self.name {
            self.found = Some(answer_as_bytes::<Q>);
        }
    }
}

fn answer_as_bytes<Q: Question>(Opened { model, origin }: &Opened, request: &str) -> Result<Vec<u8>> {
    let question: Q = serde_json::from_str(request)
        .map_err(|error| Error::new(Code::InvalidArgument, error.to_string()))?;
    let by_line = if question.needs_lines() { model.with_lines()? } else { None };
    let subject = Subject { model: by_line.as_ref().unwrap_or(model), origin };
    question.answer(subject)?.into_bytes(model.budget())
}
