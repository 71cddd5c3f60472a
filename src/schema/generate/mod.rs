//! Writes the JavaScript and TypeScript that follow from the declarations.

/// Appends formatted text and a newline.
macro_rules! emit {
    ($out:expr, $($format:tt)*) => {{
        $out.push_str(&format!($($format)*));
        $out.push('\n');
    }};
}

mod classes;
mod declarations;
mod tables;
mod tape;

use super::{Descriptor, FieldDescriptor, Kind, Package, Shape};
use crate::error::camel_case;

pub use classes::classes;
pub use declarations::declarations;
pub use tables::{constants, layout_hash, schema};

const NOTICE: &str = "// Generated from the declarations in Rust by `npm run generate`. Do not edit.";

/// How a package appears in JavaScript, beyond what its messages say.
pub struct Entry {
    pub package: &'static Package,
    /// The declarations of its classes, as `js/generated/` imports them.
    pub types_path: &'static str,
    /// `js/types/`, as the declarations import it.
    pub shared_types_path: &'static str,
    /// Ends the declarations: the exports that are not messages.
    pub other_exports: &'static str,
    /// The message that is a whole file. It has the compressing and asynchronous methods.
    pub whole: &'static str,
    /// A subclass of `whole` with the same fields.
    pub alias: Option<&'static str>,
    /// Messages that a pprof `Profile` is easily mistaken for.
    pub refuses_pprof: &'static [&'static str],
    /// Whether sub-messages decode to plain input objects, as in `pprof-format/otel`.
    pub has_decode_input: bool,
}

impl Entry {
    /// `StringTable` has a codec but its class is written by hand.
    fn classes(&self) -> impl Iterator<Item = &'static Descriptor> {
        self.package.messages.iter().copied().filter(|message| message.name != "StringTable")
    }
}

/// A class's type in JSDoc, where `Function` always means the built-in one.
fn jsdoc_type(class: &str) -> &str {
    if class == "Function" { "InstanceType<typeof Function>" } else { class }
}

impl FieldDescriptor {
    fn property(&self) -> String {
        camel_case(self.name)
    }

    fn is_list(&self) -> bool {
        matches!(self.shape, Shape::List | Shape::Table)
    }

    fn is_string_table(&self) -> bool {
        matches!((self.shape, self.kind), (Shape::Table, Kind::String))
    }

    /// The class of the field's values, if they are messages.
    fn class(&self) -> Option<&'static str> {
        matches!(self.kind, Kind::Message(_)).then(|| self.kind.name())
    }
}
