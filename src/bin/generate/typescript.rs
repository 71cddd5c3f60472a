//! The TypeScript of the Rust types that cross to and from JavaScript as JSON.
//!
//! To add a type, derive `ts_rs::TS` on it and name it in [`rust_types`]. The types of its fields follow by
//! themselves. Its file must be among those that `build.rs` hashes.

use std::collections::BTreeMap;

use pprof_format_native::formats::{self, maple, otlp, v8};
use pprof_format_native::report::{Question, QuestionVisitor, compare, each_question};
use pprof_format_native::{capture, record};
use ts_rs::{Config, TS, TypeVisitor};

use super::NOTICE;

/// The text of `js/generated/rust-types.d.ts`.
pub fn rust_types() -> String {
    let mut types = Declarations::new();
    each_question(&mut types);
    types.add::<compare::Subtraction>();
    types.add::<compare::GateSettings>();
    types.add::<compare::Comparison>();
    types.add::<capture::ExportRequest>();
    types.add::<capture::Window>();
    types.add::<formats::OpenOptions>();
    types.add::<maple::DecodeRequest>();
    types.add::<otlp::FromOtlpRequest>();
    types.add::<otlp::ToOtlpRequest>();
    types.add::<record::DirectPlan>();
    types.add::<record::HeapValue>();
    types.add::<record::JournalPlan>();
    types.add::<record::MergeRequest>();
    types.add::<v8::AccountRequest>();
    types.add::<v8::CpuAnalysis>();
    types.add::<v8::CpuConversion>();
    types.add::<v8::Excerpt>();
    types.add::<v8::ExcerptRequest>();
    types.add::<v8::HeapConversion>();
    types.add::<v8::SpreadRequest>();
    types.finish()
}

/// Gathers the declarations of some types, and of all that they refer to.
struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
    /// The members of the interface `Questions`, by the question's name.
    questions: BTreeMap<&'static str, String>,
}

impl Declarations {
    fn new() -> Self {
        // `JSON.parse` makes no bigints. A field that needs all 64 bits is a `Big`, or says `#[ts(type = ..)]`.
        let config = Config::new().with_large_int("number");
        Self { config, by_name: BTreeMap::new(), questions: BTreeMap::new() }
    }

    fn add<T: TS + ?Sized + 'static>(&mut self) {
        // Only a derived type has a path. The others, such as `Vec`, are built into TypeScript.
        if T::output_path().is_some() {
            let name = T::ident(&self.config);
            let declaration = format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&self.config));
            match self.by_name.insert(name.clone(), declaration.clone()) {
                None => T::visit_dependencies(self),
                Some(known) => assert!(known == declaration, "two types are named {name}: rename one"),
            }
        }
        T::visit_generics(self);
    }

    fn finish(self) -> String {
        let mut out = String::new();
        emit!(out, "{NOTICE}\n");
        emit!(out, "/** What each question to a reader takes, and what it gives. */");
        emit!(out, "export interface Questions {{");
        for (name, types) in &self.questions {
            emit!(out, "  {name}: {types}");
        }
        emit!(out, "}}");
        for declaration in self.by_name.values() {
            out.push('\n');
            out.push_str(&lay_out(declaration));
        }
        out
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + ?Sized + 'static>(&mut self) {
        self.add::<T>();
    }
}

impl QuestionVisitor for Declarations {
    fn visit<Q: Question>(&mut self) {
        self.add::<Q>();
        self.add::<Q::Answer<'static>>();
        let request = Q::name(&self.config);
        let answer = Q::Answer::name(&self.config);
        let earlier = self.questions.insert(Q::NAME, format!("{{ request: {request}; answer: {answer} }}"));
        assert!(earlier.is_none(), "two questions are named {}", Q::NAME);
    }
}

/// Puts each field and each comment on a line of its own. ts-rs runs them together.
fn lay_out(declaration: &str) -> String {
    let mut lines = Lines::default();
    let mut rest = declaration.trim_end_matches(';');
    while let Some(character) = rest.chars().next() {
        if let Some((comment, after)) = rest.strip_prefix("/**").and_then(|inside| inside.split_once("*/")) {
            lines.comment(comment);
            rest = after;
        } else {
            lines.code(character);
            rest = &rest[character.len_utf8()..];
        }
    }
    lines.end_line();
    lines.finished
}

/// Text that is indented by the brackets that are open.
#[derive(Default)]
struct Lines {
    finished: String,
    current: String,
    open_brackets: Vec<char>,
}

impl Lines {
    fn code(&mut self, character: char) {
        match character {
            '{' => {
                self.current.push('{');
                self.end_line();
                self.open_brackets.push('{');
            }
            '}' => {
                self.end_line();
                self.open_brackets.pop();
                self.current.push('}');
            }
            ',' if self.open_brackets.last() == Some(&'{') => self.end_line(),
            '[' | '<' => {
                self.open_brackets.push(character);
                self.current.push(character);
            }
            ']' | '>' => {
                self.open_brackets.pop();
                self.current.push(character);
            }
            _ => self.current.push(character),
        }
    }

    fn comment(&mut self, comment: &str) {
        self.end_line();
        let sentences = comment.trim().lines().map(|line| line.trim().trim_start_matches('*').trim());
        let sentences: Vec<_> = sentences.collect();
        if let [only] = sentences[..] {
            return self.write(&format!("/** {only} */"));
        }
        self.write("/**");
        for sentence in sentences {
            self.write(format!(" * {sentence}").trim_end());
        }
        self.write(" */");
    }

    fn end_line(&mut self) {
        let line = std::mem::take(&mut self.current);
        if !line.trim().is_empty() {
            self.write(line.trim());
        }
    }

    fn write(&mut self, line: &str) {
        let depth = self.open_brackets.iter().filter(|&&bracket| bracket == '{').count();
        emit!(self.finished, "{}{line}", "  ".repeat(depth));
    }
}

#[test]
fn lays_out_one_field_to_a_line() {
    let declaration =
        "export type Row = { \n/**\n * A name, or none.\n */\nname: string, at: [number, number], };";
    let expected =
        "export type Row = {\n  /** A name, or none. */\n  name: string\n  at: [number, number]\n}\n";
    assert_eq!(lay_out(declaration), expected);
}
