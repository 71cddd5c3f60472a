//! What JavaScript must know of the reader's questions while it runs.

use pprof_format_native::report::{Answer, Question, QuestionVisitor, each_question};

use super::NOTICE;

/// The text of `js/generated/questions.js`.
pub fn binary_answers() -> String {
    let mut names = BinaryAnswers(Vec::new());
    each_question(&mut names);

    let mut out = String::new();
    emit!(out, "{NOTICE}\n'use strict'\n");
    emit!(out, "/** The questions whose answers are bytes. All others are answered in JSON. */");
    emit!(out, "const BINARY_ANSWERS = ['{}']\n", names.0.join("', '"));
    emit!(out, "module.exports = {{ BINARY_ANSWERS }}");
    out
}

/// Gathers the names of the questions whose answers are bytes.
struct BinaryAnswers(Vec<&'static str>);

impl QuestionVisitor for BinaryAnswers {
    fn visit<Q: Question>(&mut self) {
        if Q::Answer::IS_BINARY {
            self.0.push(Q::NAME);
        }
    }
}
