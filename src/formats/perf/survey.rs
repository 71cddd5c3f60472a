//! What holds for the text as a whole, found before any sample is converted.

use super::entries::{Entry, Shape, entries};
use crate::{Code, Error, Result};

/// The most kinds of event in one file. Each may be a sample type, which costs every sample a value.
const MAX_EVENTS: usize = 64;

/// The distance in lines between two call chains whose samples have no header. perf leaves two blank lines
/// there.
const USUAL_DISTANCE: usize = 3;

pub struct Survey<'a> {
    pub shape: Shape,
    /// The name of each kind of event, and whether it has periods.
    pub events: Vec<(&'a str, bool)>,
    /// The first and last time, if every sample has one.
    pub window: Option<(i64, i64)>,
}

impl<'a> Survey<'a> {
    pub fn of(text: &'a str) -> Result<Self> {
        let mut survey = Self { shape: Shape::UNKNOWN, events: Vec::new(), window: Some((i64::MAX, 0)) };
        let mut headers = 0;
        let mut breaks = Breaks::new();
        for entry in entries(text, Shape::UNKNOWN) {
            breaks.add(&entry);
            let Entry::Sample(header) = entry else { continue };
            headers += 1;
            let layout = &mut survey.shape.layout;
            layout.has_ids &= !header.pid.is_empty();
            layout.has_modes &= !header.mode.is_empty();
            survey.add_event(header.event, header.period.is_some())?;
            survey.window = match (survey.window, header.time) {
                (Some((first, last)), Some(time)) => Some((time.min(first), time.max(last))),
                _ => None,
            };
        }
        // Decide whether the samples have no headers. A stray line before a call chain passes for one, so a few
        // such lines do not count against it.
        if headers == 0 || breaks.count > headers {
            survey.shape.distance_of_chains = Some(breaks.distance());
            survey.events = vec![("", false)];
            survey.window = None;
        }
        Ok(survey)
    }

    fn add_event(&mut self, name: &'a str, has_periods: bool) -> Result {
        if self.events.iter().any(|(known, _)| *known == name) {
            return Ok(());
        }
        if self.events.len() == MAX_EVENTS {
            let cause = format!("there are more than {MAX_EVENTS} kinds of event");
            return Err(Error::new(Code::TooLarge, cause));
        }
        self.events.push((name, has_periods));
        Ok(())
    }
}

/// The blank lines between frames that have no header between them.
struct Breaks {
    /// How many are as long as perf makes them.
    count: usize,
    /// The least number of lines from one frame to the next. It is 2 where an editor has doubled line ends.
    least_distance: usize,
    /// Whether the latest entry was a frame.
    is_in_chain: bool,
}

impl Breaks {
    fn new() -> Self {
        Self { count: 0, least_distance: USUAL_DISTANCE, is_in_chain: false }
    }

    fn add(&mut self, entry: &Entry) {
        if let Entry::Frame(frame) = entry
            && self.is_in_chain
        {
            self.count += usize::from(frame.distance >= USUAL_DISTANCE);
            self.least_distance = self.least_distance.min(frame.distance);
        }
        self.is_in_chain = matches!(entry, Entry::Frame(_));
    }

    /// The distance that divides two call chains. It is less than usual where blank lines were squeezed.
    fn distance(&self) -> usize {
        if self.count > 0 { USUAL_DISTANCE } else { self.least_distance + 1 }
    }
}
