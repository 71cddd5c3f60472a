//! V8 profiles.
