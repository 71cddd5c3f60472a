//! Works out when a profile began. The time in its header may be its end instead, or may be missing.

use super::tables::DD_TRACE_KEY;
use super::{Model, Sample, Tables};
use crate::Result;
use crate::pprof::Label;

/// The label that holds the time at which one of dd-trace's samples ends.
pub const END_TIME_KEY: &str = "end_timestamp_ns";

/// The labels that hold a sample's time: dd-trace's, and ours for OTLP's and for a recording's.
pub const TIME_KEYS: [&str; 2] = [END_TIME_KEY, "timestamp_ns"];

const SECOND: i64 = 1_000_000_000;

/// The earliest time that is taken for a date. One in 1970 is a count from some other moment, such as the
/// machine's start.
const FIRST_DATE: i64 = 365 * 24 * 3600 * SECOND;

/// How far before the header's start a sample may lie and still move that start. A live object of a heap
/// profile can be days older than the profile.
const LONGEST_HEAD_START: i64 = 600 * SECOND;

/// Tells the labels that hold a sample's time from the others.
pub struct TimeLabels {
    /// For each string, whether it is one of [`TIME_KEYS`].
    is_key: Vec<bool>,
}

impl TimeLabels {
    pub fn of(tables: &Tables) -> Result<Self> {
        Ok(Self { is_key: tables.strings_among(&TIME_KEYS)? })
    }

    /// The time that this label holds, if it holds one.
    pub fn time_in(&self, label: &Label) -> Option<i64> {
        let is_number = label.str == 0 && label.num != 0;
        (self.is_key[label.key as usize] && is_number).then_some(label.num)
    }

    /// The time in the first of the sample's labels that holds one.
    pub fn time_of(&self, sample: Sample) -> Option<i64> {
        sample.labels.iter().find_map(|label| self.time_in(label))
    }

    /// The first and the last of the model's times that are not before `earliest`.
    pub fn range(&self, model: &Model, earliest: i64) -> Option<(i64, i64)> {
        if !self.is_key.contains(&true) {
            return None;
        }
        let times = model.samples.iter().filter_map(|sample| self.time_of(sample));
        let ranges = times.filter(|&time| time >= earliest).map(|time| (time, time));
        ranges.reduce(|(first, last), (time, _)| (first.min(time), last.max(time)))
    }
}

impl Model {
    /// When the recording began, in nanoseconds since 1970. `None` if nothing tells.
    pub fn start(&self) -> Result<Option<i64>> {
        if self.known_start.is_some() {
            return Ok(self.known_start);
        }
        let labels = TimeLabels::of(&self.tables)?;
        let first_time_from = |earliest| labels.range(self, earliest).map(|(first, _)| first);
        let header = &self.tables.profile;
        if header.time_nanos <= 0 {
            return Ok(first_time_from(FIRST_DATE));
        }
        let mut start = header.time_nanos;
        if self.is_stamped_at_end()? {
            start -= header.duration_nanos;
        }
        let earliest_plausible = (start - LONGEST_HEAD_START).max(1);
        if let Some(first) = first_time_from(earliest_plausible) {
            start = start.min(first);
        }
        Ok(Some(start))
    }

    /// Whether the header's time is when the period ended, as dd-trace writes it.
    pub fn is_stamped_at_end(&self) -> Result<bool> {
        let time = self.tables.profile.time_nanos;
        let duration = self.tables.profile.duration_nanos;
        if duration <= 0 || time <= duration {
            return Ok(false);
        }
        // Datadog's other profilers have the same label for times and stamp the start, so the times decide.
        Ok(match TimeLabels::of(&self.tables)?.range(self, time - duration) {
            // The samples begin before the header's time, and run past it by a tenth of the period at most.
            Some((first, last)) => first < time && last - time <= duration / 10,
            None => self.label_keys().iter().any(|key| key == DD_TRACE_KEY),
        })
    }

    /// Gives a start to a profile that has none, on the assumption that its recording ended when it was saved.
    pub fn saved_at(mut self, time_nanos: i64) -> Result<Self> {
        if self.tables.profile.time_nanos <= 0 && self.start()?.is_none() {
            let start = time_nanos.saturating_sub(self.tables.profile.duration_nanos.max(0));
            self.known_start = (start >= FIRST_DATE).then_some(start);
        }
        Ok(self)
    }

    /// The same recording as if it had begun at `time_nanos`, if that is given. Its samples' times move with it.
    pub fn dated(mut self, time_nanos: Option<i64>) -> Result<Self> {
        let Some(new_start) = time_nanos else { return Ok(self) };
        if let Some(old_start) = self.start()?
            && new_start > 0
        {
            let labels = TimeLabels::of(&self.tables)?;
            for label in self.samples.labels_mut() {
                if let Some(time) = labels.time_in(label)
                    && time >= old_start
                {
                    label.num = new_start.saturating_add(time - old_start);
                }
            }
        }
        self.tables_mut()?.profile.time_nanos = new_start;
        self.known_start = (new_start > 0).then_some(new_start);
        Ok(self)
    }

    /// Stamps the header with the end of the period, as dd-trace does.
    pub fn stamp_at_end(&mut self) -> Result {
        self.known_start = Some(self.tables.profile.time_nanos).filter(|&start| start > 0);
        if let Some(start) = self.known_start {
            let header = &mut self.tables_mut()?.profile;
            header.time_nanos = start.saturating_add(header.duration_nanos);
        }
        Ok(())
    }
}
