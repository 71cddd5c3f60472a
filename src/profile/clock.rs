//! Tells when each sample's values were measured, whether the timeline or a label holds that time.

use std::ops::Range;

use super::{Model, Moment, MomentPacker, TimeLabels, Track};
use crate::{Result, memory};

const NANOS_PER_MICRO: i64 = 1000;

/// Takes a sample's position, a time, and the part of the sample's values that was measured then.
type Visit<'a> = dyn FnMut(usize, i64, &[i64]) -> Result + 'a;

/// The times of one model, in nanoseconds from its start.
pub struct Clock<'a> {
    model: &'a Model,
    /// For each track, the time that counts as 0, in the track's own microseconds. See [`align_tracks`].
    origins: Vec<i64>,
    labels: TimeLabels,
    /// The timestamp that counts as 0 for the times in labels. It is 0 if no label has one.
    pub(super) start: i64,
    /// How long the profile runs.
    pub length: i64,
}

impl<'a> Clock<'a> {
    /// `None` if no sample has a time.
    pub fn of(model: &'a Model) -> Result<Option<Self>> {
        let labels = TimeLabels::of(&model.tables)?;
        let (origins, mut length) = align_tracks(&model.timeline)?;
        let mut start = 0;
        match labels.range(model, i64::MIN) {
            Some((first, last)) => {
                start = model.start()?.map_or(first, |start| start.min(first));
                length = length.max(last.saturating_sub(start));
            }
            None if model.timeline.is_empty() => return Ok(None),
            None => {}
        }
        Ok(Some(Self { model, origins, labels, start, length }))
    }

    /// The same clock for a selection of the model's samples, which keeps the strings and tracks in their places.
    pub(super) fn for_selection(self, selection: &Model) -> Clock<'_> {
        let Self { origins, labels, start, length, .. } = self;
        Clock { model: selection, origins, labels, start, length }
    }

    /// The same clock for what a filter has made of the model, so that times keep their origin.
    pub fn for_filtered(self, filtered: &Model) -> Result<Clock<'_>> {
        Ok(Clock { labels: TimeLabels::of(&filtered.tables)?, ..self.for_selection(filtered) })
    }

    fn time_of(&self, track_position: usize, moment: Moment) -> i64 {
        let track = &self.model.timeline[track_position];
        let offset = track.start - self.origins[track_position] + track.offset;
        offset.saturating_add(moment.at).saturating_mul(NANOS_PER_MICRO)
    }

    /// Visits every moment of the timeline, and then every sample that has its time in a label.
    pub fn each(&self, visit: &mut Visit) -> Result {
        self.each_moment(visit)?;
        self.each_labelled(visit)
    }

    /// Visits every sample that has its time in a label.
    pub(super) fn each_labelled(&self, visit: &mut Visit) -> Result {
        for (position, sample) in self.model.samples.iter().enumerate() {
            if let Some(timestamp) = self.labels.time_of(sample) {
                let time = timestamp.saturating_sub(self.start).max(0);
                visit(position, time, sample.values)?;
            }
        }
        Ok(())
    }

    /// Visits every moment of the timeline.
    pub fn each_moment(&self, visit: &mut Visit) -> Result {
        (0..self.model.timeline.len())
            .try_for_each(|track_position| self.each_in_track(track_position, visit))
    }

    /// Visits every moment of one track.
    pub(super) fn each_in_track(&self, track_position: usize, visit: &mut Visit) -> Result {
        let track = &self.model.timeline[track_position];
        let mut values = Vec::new();
        for moment in track.moments.iter() {
            let Some(sample) = track.samples[moment.node as usize] else { continue };
            values.clear();
            values.extend(track.weights.iter().map(|weight| weight.value_of(moment)));
            visit(sample as usize, self.time_of(track_position, moment), &values)?;
        }
        Ok(())
    }

    /// The tracks with only their moments in `window`. They start where the window does.
    pub(super) fn tracks_in(&self, window: &Range<i64>) -> Result<Vec<Track>> {
        let mut tracks = Vec::new();
        for (track_position, track) in self.model.timeline.iter().enumerate() {
            let mut packer = MomentPacker::default();
            for moment in track.moments.iter() {
                if window.contains(&self.time_of(track_position, moment)) {
                    packer.push(moment)?;
                }
            }
            let in_track_time =
                |time: i64| (self.origins[track_position] + time / NANOS_PER_MICRO).min(track.end);
            let start = in_track_time(window.start);
            tracks.push(Track {
                start,
                end: in_track_time(window.end),
                offset: track.start + track.offset - start,
                moments: packer.finish()?,
                ..track.clone()
            });
        }
        Ok(tracks)
    }
}

/// Finds each track's origin, and the length in nanoseconds of the longest run.
///
/// Tracks that overlap belong to one run, as the files of a process's threads do, and count from the earliest start
/// among them. Separate runs each count from their own start, and so lie on top of each other.
fn align_tracks(tracks: &[Track]) -> Result<(Vec<i64>, i64)> {
    let mut by_start = memory::collect(tracks.iter().map(|track| track.start).zip(0..tracks.len()))?;
    by_start.sort_unstable();

    let mut origins = memory::filled(0, tracks.len())?;
    let mut longest = 0;
    let mut run_start = 0;
    let mut run_end = i64::MIN;
    for (start, position) in by_start {
        if start >= run_end {
            run_start = start;
        }
        run_end = run_end.max(tracks[position].end);
        origins[position] = run_start;
        longest = longest.max((run_end - run_start).saturating_mul(NANOS_PER_MICRO));
    }
    Ok((origins, longest))
}
