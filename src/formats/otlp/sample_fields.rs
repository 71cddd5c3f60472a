//! Converts a sample's time and span, which pprof keeps in labels and OTLP in fields.

use super::exporter::Exporter;
use super::labels::hex;
use super::lookup::Lookup;
use crate::Result;
use crate::otel::Link;
use crate::pprof::Label;

// The labels as dd-trace names them.
const DATADOG_TIMESTAMP: &str = "end_timestamp_ns";
const DATADOG_TRACE_ID: &str = "trace id";
const DATADOG_SPAN_ID: &str = "span id";

// The labels for OTLP's fields when dd-trace's conventions are not asked for. The ids are in hex.
const PLAIN_TIMESTAMP: &str = "timestamp_ns";
const PLAIN_TRACE_ID: &str = "trace_id";
const PLAIN_SPAN_ID: &str = "span_id";

const TRACE_ID_HEX_DIGITS: usize = 32;
const SPAN_ID_HEX_DIGITS: usize = 16;

/// The most digits that an id of 128 bits has in decimal.
const MOST_DECIMAL_DIGITS: usize = 39;

impl Exporter<'_> {
    /// Removes the trace and span labels and returns their link, if both are there and are valid ids.
    pub fn take_link(&self, labels: &mut Vec<&Label>) -> Option<Link> {
        // The position of the label with this key, and its id. An id of 0 is not valid.
        let find = |key: &str, read: &dyn Fn(&Label) -> Option<u128>| {
            let position = labels.iter().position(|label| self.tables.bytes(label.key) == key.as_bytes())?;
            let id = read(labels[position]).filter(|&id| id != 0)?;
            Some((position, id))
        };
        let (trace_at, trace) = find(DATADOG_TRACE_ID, &|label| self.dd_trace_id(label))
            .or_else(|| find(PLAIN_TRACE_ID, &|label| self.hex_id(label, TRACE_ID_HEX_DIGITS)))?;
        let (span_at, span) = find(DATADOG_SPAN_ID, &|label| self.dd_trace_id(label))
            .or_else(|| find(PLAIN_SPAN_ID, &|label| self.hex_id(label, SPAN_ID_HEX_DIGITS)))?;
        let span = u64::try_from(span).ok()?;
        // The later one goes first, so that the other keeps its position.
        labels.remove(trace_at.max(span_at));
        labels.remove(trace_at.min(span_at));
        Some(Link {
            trace_id: trace.to_be_bytes().to_vec().into(),
            span_id: span.to_be_bytes().to_vec().into(),
        })
    }

    /// An id of exactly so many hex digits. Any other text is the user's own, and stays a label.
    fn hex_id(&self, label: &Label, digits: usize) -> Option<u128> {
        let text = self.tables.bytes(label.str);
        if text.len() != digits || !text.iter().all(u8::is_ascii_hexdigit) {
            return None;
        }
        u128::from_str_radix(str::from_utf8(text).ok()?, 16).ok()
    }

    /// An id as dd-trace writes it: as a number, as 32 hex digits, or as decimal text.
    fn dd_trace_id(&self, label: &Label) -> Option<u128> {
        if label.str == 0 {
            return Some((label.num as u64).into());
        }
        let text = self.tables.bytes(label.str);
        if text.len() > MOST_DECIMAL_DIGITS {
            return None;
        }
        self.hex_id(label, TRACE_ID_HEX_DIGITS).or_else(|| str::from_utf8(text).ok()?.parse().ok())
    }
}

impl Lookup<'_> {
    pub fn timestamp_label(&mut self, timestamp: u64, datadog: bool) -> Result<Label> {
        let key = self.builder.string(if datadog { DATADOG_TIMESTAMP } else { PLAIN_TIMESTAMP })?;
        Ok(Label { key, num: timestamp as i64, ..Label::default() })
    }

    /// The labels for a link's trace and span. dd-trace has the span as a number.
    pub fn link_labels(&mut self, link: &Link, datadog: bool) -> Result<[Label; 2]> {
        let [trace_key, span_key] =
            if datadog { [DATADOG_TRACE_ID, DATADOG_SPAN_ID] } else { [PLAIN_TRACE_ID, PLAIN_SPAN_ID] };
        let mut trace = Label { key: self.builder.string(trace_key)?, ..Label::default() };
        let mut span = Label { key: self.builder.string(span_key)?, ..Label::default() };
        trace.str = self.builder.string(hex(&link.trace_id))?;
        match link.span_id[..].try_into() {
            Ok(id) if datadog => span.num = i64::from_be_bytes(id),
            _ => span.str = self.builder.string(hex(&link.span_id))?,
        }
        Ok([trace, span])
    }
}
