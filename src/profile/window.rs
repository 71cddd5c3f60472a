//! When each sample's values were measured, and the part of a profile between two times.

use super::samples::share;
use super::{Model, Moment, MomentLog, Sample, TimeLabels, Track};
use crate::{Code, Error, Result, memory};

/// Times are in nanoseconds from the profile's start.
pub struct Clock<'a> {
    model: &'a Model,
    /// For each track, the start of the earliest that it overlaps, as the files of one run's threads do.
    origins: Vec<i64>,
    labels: TimeLabels,
    /// What timestamps count from.
    start: i64,
    pub length: i64,
}

impl<'a> Clock<'a> {
    /// `None` if no sample has a time.
    pub fn of(model: &'a Model) -> Result<Option<Self>> {
        let tracks = &model.timeline;
        let labels = TimeLabels::of(&model.tables)?;
        let mut clock =
            Self { model, origins: memory::filled(0, tracks.len())?, labels, start: 0, length: 0 };
        let mut order = memory::collect(tracks.iter().map(|track| track.start).zip(0..tracks.len()))?;
        order.sort_unstable();
        let (mut origin, mut reached) = (0, i64::MIN);
        for (start, at) in order {
            origin = if start < reached { origin } else { start };
            reached = reached.max(tracks[at].end);
            clock.origins[at] = origin;
            clock.length = clock.length.max((reached - origin).saturating_mul(1000));
        }
        let range = clock.labels.range(model, i64::MIN);
        if let Some((first, last)) = range {
            clock.start = model.start()?.map_or(first, |start| start.min(first));
            clock.length = clock.length.max(last.saturating_sub(clock.start));
        }
        Ok((range.is_some() || !tracks.is_empty()).then_some(clock))
    }

    fn time_of(&self, track: usize, moment: Moment) -> i64 {
        let Track { start, offset, .. } = self.model.timeline[track];
        (start - self.origins[track] + offset).saturating_add(moment.at).saturating_mul(1000)
    }

    /// Gives `visit` a sample's position, a time, and the part of its values that was measured then.
    pub fn each(&self, visit: &mut dyn FnMut(usize, i64, &[i64]) -> Result) -> Result {
        self.each_moment(visit)?;
        for (position, sample) in self.model.samples.iter().enumerate() {
            if let Some(time) = self.labels.time_of(sample) {
                visit(position, time.saturating_sub(self.start).max(0), sample.values)?;
            }
        }
        Ok(())
    }

    /// The part of [`Self::each`] that comes from the timeline, and not from labels.
    pub fn each_moment(&self, visit: &mut dyn FnMut(usize, i64, &[i64]) -> Result) -> Result {
        let mut values = Vec::new();
        for (at, track) in self.model.timeline.iter().enumerate() {
            for moment in track.moments.iter() {
                let Some(sample) = track.samples[moment.node as usize] else { continue };
                values.clear();
                values.extend(
                    track
                        .weights
                        .iter()
                        .map(|it| it.each.saturating_add(it.per_amount.saturating_mul(moment.amount))),
                );
                visit(sample as usize, self.time_of(at, moment), &values)?;
            }
        }
        Ok(())
    }

    /// The tracks with only their moments in `window`, which they then count from.
    fn tracks_in(&self, window: &std::ops::Range<i64>) -> Result<Vec<Track>> {
        let cut = |(at, track): (usize, &Track)| {
            let mut log = MomentLog::default();
            track
                .moments
                .iter()
                .filter(|&moment| window.contains(&self.time_of(at, moment)))
                .try_for_each(|moment| log.push(moment))?;
            let [start, end] =
                [window.start, window.end].map(|time| (self.origins[at] + time / 1000).min(track.end));
            Ok(Track {
                start,
                end,
                offset: track.start + track.offset - start,
                moments: log.finish()?,
                ..track.clone()
            })
        };
        self.model.timeline.iter().enumerate().map(cut).collect()
    }
}

impl Model {
    /// What `kept`, a selection of this model's samples, has from `since` up to `until`. Also whether some
    /// values were left out for having no time.
    pub(super) fn between(&self, since: i64, until: i64, kept: &Self) -> Result<(Self, bool)> {
        let clock = Clock::of(self)?.ok_or_else(|| {
            let cause = "the samples have no times, so no window can be chosen; those of V8 CPU profiles, traces and perf have, \
                         and those of pprof and OTLP if they carry timestamps";
            Error::new(Code::NotFound, cause)
        })?;
        kept.within(Clock { model: kept, ..clock }, since, until)
    }

    fn within(&self, clock: Clock, since: i64, until: i64) -> Result<(Self, bool)> {
        let (width, budget) = (self.tables.sample_types.len().max(1), &mut self.budget());
        budget.charge(3 * size_of::<i64>() * width * self.samples.len())?;
        let mut inside = memory::filled(0i64, width * self.samples.len())?;
        let mut timed = memory::copy(&inside)?;
        clock.each(&mut |sample, time, values| {
            for (at, &value) in (sample * width..).zip(values) {
                timed[at] = timed[at].saturating_add(value);
                inside[at] =
                    inside[at].saturating_add(if (since..until).contains(&time) { value } else { 0 });
            }
            Ok(())
        })?;
        let has_untimed =
            self.samples.iter().zip(timed.chunks(width)).any(|(sample, timed)| sample.values != timed);
        let has_value = |values: &&[i64]| values.iter().any(|&value| value != 0);
        let mut part = self.select(&|at, _| has_value(&&inside[at * width..][..width]))?;
        let inside = Vec::from_iter(inside.chunks(width).filter(has_value).flatten().copied());
        // A tick has no time, so a sample's lines keep the proportions that they have in the whole profile.
        let mut shared = memory::filled(0i64, inside.len())?;
        for tick in std::mem::take(&mut part.ticks).iter() {
            let (first, wholes) =
                (tick.stack[0] as usize * width, part.samples.get(tick.stack[0] as usize).values);
            let scaled = (first..).zip(tick.values).zip(wholes).map(|((at, &value), &whole)| {
                let (before, after) = (shared[at], shared[at].saturating_add(value));
                shared[at] = after;
                if whole == 0 {
                    0
                } else {
                    share(inside[at], after, whole).saturating_sub(share(inside[at], before, whole))
                }
            });
            part.ticks.push(Sample { values: &Vec::from_iter(scaled), ..tick }, budget)?;
        }
        part.samples.set_values(inside);
        let (start, length) = (clock.start, clock.length);
        part.timeline = Clock { model: &part, ..clock }.tracks_in(&(since..until))?;
        let header = &mut part.tables_mut()?.profile;
        let length = if self.timeline.is_empty() { header.duration_nanos.max(length) } else { length };
        header.duration_nanos = (length.min(until) - since).max(0);
        let start = if start == 0 { header.time_nanos } else { start };
        header.time_nanos = if start == 0 { 0 } else { start.saturating_add(since) };
        part.known_start = self.known_start.map(|start| start.saturating_add(since));
        Ok((part, has_untimed))
    }
}
