//! The binding of `./reader`.
