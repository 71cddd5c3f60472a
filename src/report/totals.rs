//! Sums of a profile's values.

use serde::Deserialize;
use ts_rs::TS;

use super::{Big, Question, Subject};
use crate::Result;
use crate::profile::{State, States};

/// The number of sample records, whatever their values.
#[derive(Deserialize, TS)]
pub struct SampleCountRequest {}

impl Question for SampleCountRequest {
    const NAME: &str = "sampleCount";
    type Answer<'a> = usize;

    fn answer(self, subject: Subject<'_>) -> Result<usize> {
        Ok(subject.model.samples.len())
    }
}

/// The sum of one sample type's values.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TotalRequest {
    #[ts(optional)]
    sample_type: Option<String>,
}

impl Question for TotalRequest {
    const NAME: &str = "total";
    type Answer<'a> = Big;

    fn answer(self, subject: Subject<'_>) -> Result<Big> {
        Ok(Big(subject.model.total(subject.column(&self.sample_type)?)))
    }
}

/// The sum over the samples that are idle, or in another of the engine's states.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct StateTotalRequest {
    state: State,
    #[ts(optional)]
    sample_type: Option<String>,
}

impl Question for StateTotalRequest {
    const NAME: &str = "stateTotal";
    type Answer<'a> = Big;

    fn answer(self, subject: Subject<'_>) -> Result<Big> {
        subject.model.total_in(self.state, subject.column(&self.sample_type)?).map(Big)
    }
}

/// Whether the profile has a frame for idle time.
#[derive(Deserialize, TS)]
pub struct HasIdleRequest {}

impl Question for HasIdleRequest {
    const NAME: &str = "hasIdle";
    type Answer<'a> = bool;

    fn answer(self, subject: Subject<'_>) -> Result<bool> {
        Ok(States::of(subject.model)?.has(State::Idle))
    }
}

/// The total of each sample type.
#[derive(Deserialize, TS)]
pub struct TotalsRequest {}

impl Question for TotalsRequest {
    const NAME: &str = "totals";
    type Answer<'a> = Vec<Big>;

    fn answer(self, subject: Subject<'_>) -> Result<Vec<Big>> {
        let columns = 0..subject.model.tables.sample_types.len();
        Ok(columns.map(|column| Big(subject.model.total(column))).collect())
    }
}

/// What shares are measured against: the base of a difference that marks it, or else the sum without signs.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct WholeRequest {
    #[ts(optional)]
    sample_type: Option<String>,
}

impl Question for WholeRequest {
    const NAME: &str = "whole";
    type Answer<'a> = Big;

    fn answer(self, subject: Subject<'_>) -> Result<Big> {
        Ok(Big(subject.model.whole(subject.column(&self.sample_type)?)))
    }
}

/// The sum over the samples whose innermost function has this name.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SumRequest {
    name: String,
    #[ts(optional)]
    sample_type: Option<String>,
}

impl Question for SumRequest {
    const NAME: &str = "sum";
    type Answer<'a> = Big;

    fn answer(self, subject: Subject<'_>) -> Result<Big> {
        Ok(Big(subject.model.sum_in(&self.name, self.sample_type.as_deref())?.into()))
    }
}
