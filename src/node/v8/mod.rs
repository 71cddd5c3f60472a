//! The binding of `./v8`.
