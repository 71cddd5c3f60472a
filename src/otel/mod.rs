//! The messages of OpenTelemetry's profiles signal (opentelemetry-proto 1.11.1).

mod messages;

pub use messages::*;
