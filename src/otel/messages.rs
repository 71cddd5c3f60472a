//! The messages of OTLP profiles. Every index points into a table of `ProfilesDictionary`.

use crate::schema::kind::{bytes, double, fixed64, int32, int64, string, uint32, uint64};

crate::schema::messages! {
    package otel, listed by each_otel_message;

    /// An attribute's value. At most one field is set.
    AnyValue oneof {
        1 string_value: string,
        2 bool_value: bool,
        3 int_value: int64,
        4 double_value: double,
        5 array_value: ArrayValue,
        6 kvlist_value: KeyValueList,
        7 bytes_value: bytes,
        8 string_value_strindex: int32,
    }

    /// A list as an attribute's value.
    ArrayValue {
        1 values: [AnyValue],
    }

    /// A map as an attribute's value.
    KeyValueList {
        1 values: [KeyValue],
    }

    /// An attribute of a resource or a scope.
    KeyValue {
        /// Set this or `keyStrindex`.
        1 key: string,
        2 value: AnyValue,
        3 key_strindex: int32,
    }

    /// The library that recorded the profiles.
    InstrumentationScope {
        1 name: string,
        2 version: string,
        3 attributes: [KeyValue],
        4 dropped_attributes_count: uint32,
    }

    /// Names the attributes of a resource that describe one entity.
    EntityRef {
        1 schema_url: string,
        2 r#type: string,
        3 id_keys: [string],
        4 description_keys: [string],
    }

    /// What was profiled, such as a service.
    Resource {
        1 attributes: [KeyValue],
        2 dropped_attributes_count: uint32,
        3 entity_refs: [EntityRef],
    }

    /// The tables that all profiles of a request share. Entry 0 of each is its zero value and means "none".
    ProfilesDictionary {
        1 mapping_table: {Mapping},
        2 location_table: {Location},
        3 function_table: {Function},
        4 link_table: {Link},
        5 string_table: {string},
        6 attribute_table: {KeyValueAndUnit},
        7 stack_table: {Stack},
    }

    /// Profiles and their dictionary.
    ProfilesData {
        1 resource_profiles: [ResourceProfiles],
        2 dictionary: ProfilesDictionary,
    }

    /// The profiles of one resource.
    ResourceProfiles {
        1 resource: Resource,
        2 scope_profiles: [ScopeProfiles],
        3 schema_url: string,
    }

    /// The profiles that one library recorded.
    ScopeProfiles {
        1 scope: InstrumentationScope,
        2 profiles: [Profile],
        3 schema_url: string,
    }

    /// The samples of one sample type.
    Profile {
        1 sample_type: ValueType,
        2 samples: [Sample],
        /// When the profile starts.
        3 time_unix_nano: fixed64,
        4 duration_nano: uint64,
        5 period_type: ValueType,
        /// The distance between samples, in `periodType`.
        6 period: int64,
        /// 16 bytes, or empty.
        7 profile_id: bytes,
        8 dropped_attributes_count: uint32,
        9 original_payload_format: string,
        10 original_payload: bytes,
        11 attribute_indices: [int32],
    }

    /// The span that a sample was taken in.
    Link {
        /// 16 bytes.
        1 trace_id: bytes,
        /// 8 bytes.
        2 span_id: bytes,
    }

    /// What a value measures, such as `cpu` in `nanoseconds`.
    ValueType {
        1 type_strindex: int32,
        2 unit_strindex: int32,
    }

    /// What was observed on one stack, with one set of attributes and one link.
    Sample {
        1 stack_index: int32,
        2 attribute_indices: [int32],
        3 link_index: int32,
        /// One per observation. Without them, each timestamp counts as 1.
        4 values: [int64],
        /// One per observation, or none.
        5 timestamps_unix_nano: [fixed64],
    }

    /// A binary, and where it was loaded.
    Mapping {
        1 memory_start: uint64,
        2 memory_limit: uint64,
        3 file_offset: uint64,
        4 filename_strindex: int32,
        5 attribute_indices: [int32],
    }

    /// A call stack.
    Stack {
        /// Leaf first.
        1 location_indices: [int32],
    }

    /// One entry of a stack.
    Location {
        1 mapping_index: int32,
        2 address: uint64,
        /// The innermost inlined function first.
        3 lines: [Line],
        4 attribute_indices: [int32],
    }

    /// A position in a function's source.
    Line {
        1 function_index: int32,
        /// From 1; 0 if unknown.
        2 line: int64,
        /// From 1; 0 if unknown.
        3 column: int64,
    }

    /// A function in the source.
    Function {
        1 name_strindex: int32,
        2 system_name_strindex: int32,
        3 filename_strindex: int32,
        4 start_line: int64,
    }

    /// An attribute in the dictionary.
    KeyValueAndUnit {
        1 key_strindex: int32,
        2 value: AnyValue,
        3 unit_strindex: int32,
    }

    /// A collector's answer to an export.
    ExportProfilesServiceResponse {
        /// Absent when everything was accepted.
        1 partial_success: ExportProfilesPartialSuccess,
    }

    /// What a collector refused, and why.
    ExportProfilesPartialSuccess {
        1 rejected_profiles: int64,
        2 error_message: string,
    }
}

/// The body of an export. It has the fields of `ProfilesData`.
pub type ExportProfilesServiceRequest = ProfilesData;
