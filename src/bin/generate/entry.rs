//! How the protobuf packages and their fields appear in JavaScript.

use pprof_format_native::schema::{Descriptor, FieldDescriptor, Kind, Package, Shape};
use pprof_format_native::{camel_case, otel, pprof};

/// An entry of the npm package: how a protobuf package appears in JavaScript, beyond what its messages say.
pub struct Entry {
    pub package: &'static Package,
    /// The declarations of its classes, as `js/generated/` imports them.
    pub types_path: &'static str,
    /// `js/types/`, as the declarations import it.
    pub shared_types_path: &'static str,
    /// The exports that are not messages, with which the declarations end.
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
    /// The messages that get a generated class. `StringTable` has a codec, but its class is written by hand.
    pub fn classes(&self) -> impl Iterator<Item = &'static Descriptor> {
        self.package.messages.iter().copied().filter(|message| message.name != "StringTable")
    }
}

/// A class's type in JSDoc, where `Function` always means the built-in one.
pub fn jsdoc_type(class: &str) -> &str {
    if class == "Function" { "InstanceType<typeof Function>" } else { class }
}

/// What a field is in JavaScript.
pub trait InJavaScript {
    fn property(&self) -> String;
    fn is_list(&self) -> bool;
    fn is_string_table(&self) -> bool;
    /// The class of the field's values, if they are messages.
    fn class(&self) -> Option<&'static str>;
}

impl InJavaScript for FieldDescriptor {
    fn property(&self) -> String {
        camel_case(self.name)
    }

    fn is_list(&self) -> bool {
        matches!(self.shape, Shape::List | Shape::Table)
    }

    fn is_string_table(&self) -> bool {
        matches!((self.shape, self.kind), (Shape::Table, Kind::String))
    }

    fn class(&self) -> Option<&'static str> {
        matches!(self.kind, Kind::Message(_)).then(|| self.kind.name())
    }
}

pub const PPROF: Entry = Entry {
    package: &pprof::PACKAGE,
    types_path: "../../index.js",
    shared_types_path: "./js/types",
    other_exports: "export { backend, loadError } from './js/types/codec.js'\n\
                    export * from './js/types/builder.js'\n\
                    export type { EncodeMessage } from './js/types/common.js'\n",
    whole: "Profile",
    alias: None,
    refuses_pprof: &[],
    has_decode_input: false,
};

pub const OTEL: Entry = Entry {
    package: &otel::PACKAGE,
    types_path: "../otel/types.js",
    shared_types_path: "../types",
    other_exports: "export * from '../types/otel-conversion.js'\n",
    whole: "ProfilesData",
    alias: Some("ExportProfilesServiceRequest"),
    refuses_pprof: &["ProfilesData", "ProfilesDictionary", "ResourceProfiles", "ScopeProfiles", "Profile"],
    has_decode_input: true,
};
