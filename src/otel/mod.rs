//! OpenTelemetry's profiles signal (opentelemetry-proto 1.11.1), and conversion to and from pprof.

mod messages;

pub use messages::*;
