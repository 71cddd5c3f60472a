//! The messages of `profile.proto`. A field called an index is one into `Profile.string_table`.

use crate::schema::kind::{int64, string, uint64};

crate::schema::messages! {
    package pprof, listed by each_pprof_message;

    /// What a value measures, such as `cpu` in `nanoseconds`.
    ValueType {
        /// A string index.
        1 r#type: int64,
        /// A string index.
        2 unit: int64,
    }

    /// A key with a string or a number, attached to a sample.
    Label {
        /// A string index.
        1 key: int64,
        /// A string index. Set this or `num`.
        2 str: int64,
        3 num: int64,
        /// A string index: the unit of `num`.
        4 num_unit: int64,
    }

    /// One stack and what was measured on it.
    Sample {
        /// Leaf first.
        1 location_id: [uint64],
        /// One value per sample type.
        2 value: [int64],
        3 label: [Label],
    }

    /// A binary, and where it was loaded.
    Mapping {
        /// Unique and not zero.
        1 id: uint64,
        2 memory_start: uint64,
        3 memory_limit: uint64,
        4 file_offset: uint64,
        /// A string index.
        5 filename: int64,
        /// A string index.
        6 build_id: int64,
        7 has_functions: bool,
        8 has_filenames: bool,
        9 has_line_numbers: bool,
        10 has_inline_frames: bool,
    }

    /// A position in a function's source.
    Line {
        1 function_id: uint64,
        /// From 1; 0 if unknown.
        2 line: int64,
        /// From 1; 0 if unknown.
        3 column: int64,
    }

    /// One entry of a stack.
    Location {
        /// Unique and not zero.
        1 id: uint64,
        /// 0 if there is no mapping.
        2 mapping_id: uint64,
        3 address: uint64,
        /// The innermost inlined function first.
        4 line: [Line],
        /// Whether the linker merged several functions at this address.
        5 is_folded: bool,
    }

    /// A function in the source.
    Function {
        /// Unique and not zero.
        1 id: uint64,
        /// A string index.
        2 name: int64,
        /// A string index: the name as the linker knows it.
        3 system_name: int64,
        /// A string index.
        4 filename: int64,
        5 start_line: int64,
    }

    /// A whole profile.
    Profile {
        1 sample_type: [ValueType],
        2 sample: [Sample],
        3 mapping: [Mapping],
        4 location: [Location],
        5 function: [Function],
        /// Entry 0 is the empty string.
        6 string_table: {string},
        /// A string index: a pattern of functions that viewers hide, with their callees.
        7 drop_frames: int64,
        /// A string index: a pattern of functions that `dropFrames` spares.
        8 keep_frames: int64,
        /// Since the Unix epoch.
        9 time_nanos: int64,
        10 duration_nanos: int64,
        11 period_type: ValueType,
        /// The distance between samples, in `periodType`.
        12 period: int64,
        /// String indexes.
        13 comment: [int64],
        /// A string index: the sample type to show first. Without it, the last.
        14 default_sample_type: int64,
        /// A string index.
        15 doc_url: int64,
    }

    /// A profile's strings on their own.
    StringTable {
        6 string_table: {string},
    }
}
