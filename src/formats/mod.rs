//! Recognises and opens any kind of profile.
