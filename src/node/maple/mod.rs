//! The binding of `./maple`.
