//! The calls of `./v8`, which take profiles as V8 wrote them and perhaps their measurements of energy.

use serde::Deserialize;
use ts_rs::TS;

use super::{Alignment, Costs, CpuProfile, Document, Metrics, Places, ReadOptions};
use crate::formats::{Amendments, Limits, Source};
use crate::profile::Model;
use crate::{Error, Result};

/// How to read the CPU profiles of one run. The sources are those profiles, and then perhaps their measurements.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct CpuInput {
    pub limits: Limits,
    pub options: ReadOptions,
    /// A name for each profile, where they were given as a list.
    pub threads: Vec<String>,
    /// Present if the last source holds measurements.
    pub energy: Option<Alignment>,
}

impl CpuInput {
    /// Reads the profiles as one, and their measurements.
    fn read(&self, sources: &[&Source]) -> Result<(CpuProfile, Option<Metrics>)> {
        let (profiles, measurements) = self.split(sources);
        let threads = profiles.iter().enumerate().map(|(index, source)| self.read_thread(source, index));
        let profile = CpuProfile::join(threads.collect::<Result<_>>()?)?;
        Ok((profile, self.metrics(measurements)?))
    }

    /// The sources that are profiles, and the one that holds measurements.
    pub(super) fn split<'s, 'a>(
        &self,
        sources: &'s [&'s Source<'a>],
    ) -> (&'s [&'s Source<'a>], Option<&'s Source<'a>>) {
        let (profiles, rest) = sources.split_at(sources.len() - usize::from(self.energy.is_some()));
        (profiles, rest.first().copied())
    }

    pub(super) fn metrics(&self, measurements: Option<&Source>) -> Result<Option<Metrics>> {
        let Some((source, alignment)) = measurements.zip(self.energy) else { return Ok(None) };
        Ok(Some(Metrics::parse(&source.unpacked(&self.limits)?)?.aligned(alignment)))
    }

    /// Says which source an error is about, where they were given as a list.
    pub(super) fn in_source(&self, error: Error, index: usize) -> Error {
        if self.threads.is_empty() { error } else { error.within_item("source", index) }
    }

    fn read_thread(&self, source: &Source, index: usize) -> Result<CpuProfile> {
        let name = self.threads.get(index);
        let locate = |error| self.in_source(error, index);
        let mut profile = Document::of(source, &self.limits).and_then(Document::into_cpu).map_err(locate)?;
        for thread in profile.threads.iter_mut().filter(|thread| thread.name.is_none()) {
            thread.name = name.cloned();
        }
        Ok(profile)
    }

    /// Reads the profiles, and finds the cost of each node and the place of each frame.
    pub fn analyse(&self, sources: &[&Source]) -> Result<(CpuProfile, Costs, Places)> {
        let (profile, metrics) = self.read(sources)?;
        let costs = profile.costs(metrics.as_ref())?;
        let places = profile.places(&self.options, &self.limits)?;
        Ok((profile, costs, places))
    }
}

/// All that `fromCpuProfile` is asked.
#[derive(Deserialize, TS)]
pub struct CpuConversion {
    #[serde(flatten)]
    pub input: CpuInput,
    pub amendments: Amendments,
}

impl CpuConversion {
    pub fn run(&self, sources: &[&Source]) -> Result<Model> {
        let (profile, metrics) = self.input.read(sources)?;
        let CpuInput { options, limits, .. } = &self.input;
        self.amendments.apply(profile.to_model(metrics.as_ref(), options, limits, self.amendments.lines)?)
    }
}

/// All that `fromHeapProfile` is asked.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct HeapConversion {
    pub limits: Limits,
    pub options: ReadOptions,
    /// When the profile was taken.
    #[ts(type = "bigint", optional)]
    pub time_nanos: Option<i64>,
}

impl HeapConversion {
    pub fn run(&self, source: &Source) -> Result<Model> {
        let profile = Document::of(source, &self.limits)?.into_heap()?;
        profile.to_model(&self.options, &self.limits, false)?.dated(self.time_nanos)
    }
}

/// All that `CpuModel` is asked.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CpuAnalysis {
    #[serde(flatten)]
    pub input: CpuInput,
    /// The limit on the result once it is JavaScript objects.
    pub heap_limit: usize,
}

/// All that is asked when measurements are spread over a `CpuModel` that JavaScript holds.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SpreadRequest {
    pub limits: Limits,
    pub alignment: Alignment,
    /// The profile's `startTime`.
    pub start_time: i64,
    pub node_count: usize,
}
