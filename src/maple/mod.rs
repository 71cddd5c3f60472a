//! Maple profiles.
