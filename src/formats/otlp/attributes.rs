//! The attributes that carry what pprof has and OTLP has no field for, and short ways to make values.

use bytes::Bytes;

use crate::otel::{AnyValue, ArrayValue, KeyValue, KeyValueList};

// From OpenTelemetry's semantic conventions.
pub const SERVICE_NAME: &str = "service.name";
pub const SAMPLE_TYPE_ORDER: &str = "pprof.scope.sample_type_order";
pub const DEFAULT_SAMPLE_TYPE: &str = "pprof.scope.default_sample_type";
pub const COMMENT: &str = "pprof.profile.comment";
pub const DOC_URL: &str = "pprof.profile.doc_url";
pub const DROP_FRAMES: &str = "pprof.profile.drop_frames";
pub const KEEP_FRAMES: &str = "pprof.profile.keep_frames";
pub const IS_FOLDED: &str = "pprof.location.is_folded";
pub const MAPPING_FLAGS: [&str; 4] = [
    "pprof.mapping.has_functions",
    "pprof.mapping.has_filenames",
    "pprof.mapping.has_line_numbers",
    "pprof.mapping.has_inline_frames",
];
pub const GNU_BUILD_ID: &str = "process.executable.build_id.gnu";
pub const GO_BUILD_ID: &str = "process.executable.build_id.go";
pub const HASH_BUILD_ID: &str = "process.executable.build_id.htlhash";

// The rest are this package's own.

/// A list of a profile's mappings, for when their order of use does not tell pprof's order. pprof's first
/// mapping is the main binary even if no sample is in it, while a dictionary has no order and may lose unused
/// entries.
pub const MAPPINGS: &str = "pprof_format_native.profile.mappings";
/// The keys of each entry of `MAPPINGS`, beside the mapping's own attributes.
pub const MAPPING_RANGE: [&str; 3] = ["memory_start", "memory_limit", "file_offset"];
pub const MAPPING_FILENAME: &str = "filename";

/// Marks a sample that has a timestamp only because the others have one.
pub const UNTIMED: &str = "pprof_format_native.sample.untimed";

/// A map from each name that was changed for the receivers to the name that it had.
pub const ORIGINAL_NAMES: &str = "pprof_format_native.scope.original_names";

/// The keys of a number that has its own unit, inside an array whose units differ.
pub const VALUE: &str = "value";
pub const UNIT: &str = "unit";

impl AnyValue {
    pub(super) fn text(text: Bytes) -> Self {
        Self { string_value: Some(text), ..Self::default() }
    }

    /// A text by its index in the dictionary.
    pub(super) fn text_at(index: i32) -> Self {
        Self { string_value_strindex: Some(index), ..Self::default() }
    }

    pub(super) fn integer(value: i64) -> Self {
        Self { int_value: Some(value), ..Self::default() }
    }

    pub(super) fn yes() -> Self {
        Self { bool_value: Some(true), ..Self::default() }
    }

    pub(super) fn array(values: Vec<Self>) -> Self {
        Self { array_value: Some(ArrayValue { values }), ..Self::default() }
    }

    pub(super) fn map(pairs: impl IntoIterator<Item = (impl Into<Bytes>, Self)>) -> Self {
        let values = pairs.into_iter().map(|(key, value)| KeyValue::new(key, value)).collect();
        Self { kvlist_value: Some(KeyValueList { values }), ..Self::default() }
    }

    /// The bytes that it holds outside its struct, or takes when written out.
    pub(super) fn size(&self) -> usize {
        let items = self.array_value.iter().flat_map(|array| &array.values);
        let entries = self.kvlist_value.iter().flat_map(|map| &map.values).flat_map(|pair| &pair.value);
        let nested: usize = items.chain(entries).map(|item| size_of::<KeyValue>() + item.size()).sum();
        nested + self.string_value.as_ref().map_or(0, Bytes::len)
    }

    /// An array's items, or else the value alone.
    pub(super) fn items(&self) -> &[Self] {
        self.array_value.as_ref().map_or(std::slice::from_ref(self), |array| &array.values)
    }
}

impl KeyValue {
    pub(super) fn new(key: impl Into<Bytes>, value: AnyValue) -> Self {
        Self { key: key.into(), value: Some(value), key_strindex: 0 }
    }
}
