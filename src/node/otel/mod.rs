//! The binding of `./otel`.
