//! Samples the stack in overlapping pieces.

use super::{Context, SHORTEST_PAUSE, Subject};
use crate::capture::Window;
use crate::capture::direct::{CpuProfiler, Isolate, ProfileId, copy_piece};
use crate::record::INTERVAL;
use crate::{Code, Error, Result};

/// V8 may hold a sample back for an interval, so a piece runs on for this long after the next has begun.
const OVERLAP: i64 = 3 * INTERVAL as i64;

/// A process that is killed loses its last piece, so the pieces are as short as this allows: the program runs for this
/// many times as long as it took to write one.
const REST_PER_WRITE: i64 = 100;

pub struct TimeSubject {
    profiler: CpuProfiler,
    /// How many pieces have begun. V8 needs a new title for each.
    count: u64,
    current: Running,
    /// The piece before, while it overlaps.
    ending: Option<(ProfileId, Window)>,
}

#[derive(Clone, Copy)]
struct Running {
    id: ProfileId,
    starting: i64,
    from: i64,
}

fn begin(
    profiler: &mut CpuProfiler,
    number: u64,
    Context { strings, clock, .. }: Context,
) -> Result<Running> {
    let starting = clock.now();
    let id = profiler.start(strings.make(&number.to_string())?);
    let id = id.ok_or_else(|| Error::new(Code::Internal, "V8 did not start a profile"))?;
    Ok(Running { id, starting, from: clock.now() })
}

impl TimeSubject {
    pub fn start(isolate: Isolate, context: Context) -> Result<Self> {
        let mut profiler = CpuProfiler::new(isolate, INTERVAL);
        let current = begin(&mut profiler, 0, context)?;
        Ok(Self { profiler, count: 1, current, ending: None })
    }

    fn write(&mut self, id: ProfileId, window: Window, context: Context) -> Result {
        let profile =
            self.profiler.stop(id).ok_or_else(|| Error::new(Code::Internal, "V8 lost a profile"))?;
        let piece = copy_piece(&profile, true)?;
        context.journal.lock().add_piece(&piece, window)
    }
}

impl Subject for TimeSubject {
    fn step(&mut self, context: Context) -> Result<i64> {
        if let Some((id, window)) = self.ending.take() {
            let start = context.clock.now();
            self.write(id, window, context)?;
            let end = context.clock.now();
            context.journal.lock().mark_interrupt(start..end);
            return Ok((REST_PER_WRITE * (end - start)).clamp(SHORTEST_PAUSE, context.clock.longest_pause()));
        }
        let Running { id, starting, from } = self.current;
        self.current = begin(&mut self.profiler, self.count, context)?;
        self.count += 1;
        let window = Window { starting, from, ending: self.current.starting, until: self.current.from };
        self.ending = Some((id, window));
        Ok(OVERLAP)
    }

    fn finish(&mut self, context: Context) -> Result {
        let Running { id, starting, from } = self.current;
        let until = context.clock.now();
        let last = (id, Window { starting, from, ending: until, until });
        self.ending
            .take()
            .into_iter()
            .chain([last])
            .try_for_each(|(id, window)| self.write(id, window, context))
    }
}
