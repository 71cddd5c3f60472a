//! Records one thread with the direct engine.
//!
//! Its steps run in V8's interrupts, so that a thread which never yields writes its journal too. No JavaScript may run
//! there, which is why this is not left to the JavaScript that drives the engine elsewhere.

mod heap;
mod time;

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Deserialize;
use ts_rs::TS;

use super::SharedWriter;
use crate::Result;
use crate::capture::direct::{Alarm, CollectionCallback, InterruptCallback, Isolate, Strings};

// The bounds on the time between two writes of the journal, in microseconds.
const SHORTEST_PAUSE: i64 = 10_000;
const LONGEST_PAUSE: i64 = 250_000;

/// Times are in microseconds on the journal's clock.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct DirectPlan {
    pub heap: bool,
    pub now: i64,
    pub from: i64,
    pub until: Option<i64>,
}

/// What V8 is to call. Each must lead to the recorder's method of the same name.
pub struct Callbacks {
    pub step: InterruptCallback,
    pub before_collection: CollectionCallback,
}

/// The journal's clock.
#[derive(Clone, Copy)]
struct Clock {
    start: Instant,
    start_time: i64,
}

impl Clock {
    fn now(self) -> i64 {
        self.start_time + self.start.elapsed().as_micros() as i64
    }

    /// The longest time to sample before the journal is written again. It is short in a young process, so that even one
    /// which is killed at once leaves a profile.
    fn longest_pause(self) -> i64 {
        ((self.now() - self.start_time) / 4).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)
    }
}

/// What a subject works with in one call.
#[derive(Clone, Copy)]
struct Context<'a> {
    journal: &'a SharedWriter,
    strings: &'a dyn Strings,
    clock: Clock,
}

/// What is recorded: time, or the heap.
trait Subject {
    /// Does the next piece of work, and returns the microseconds until the one after.
    fn step(&mut self, context: Context) -> Result<i64>;

    /// Writes all that has not been written.
    fn finish(&mut self, context: Context) -> Result;

    fn before_collection(&mut self, _: Context) -> Result {
        Ok(())
    }
}

pub struct DirectRecorder {
    alarm: Alarm,
    subject: Box<dyn Subject>,
    journal: Arc<SharedWriter>,
    clock: Clock,
    until: i64,
}

impl DirectRecorder {
    pub fn start(
        isolate: Isolate,
        journal: Arc<SharedWriter>,
        plan: &DirectPlan,
        callbacks: Callbacks,
        strings: &dyn Strings,
    ) -> Result<Self> {
        let clock = Clock { start: Instant::now(), start_time: plan.now };
        let alarm = Alarm::new(isolate, callbacks.step)?;
        let context = Context { journal: &journal, strings, clock };
        let subject: Box<dyn Subject> = if plan.heap {
            Box::new(heap::HeapSubject::start(isolate, plan.from, callbacks.before_collection, context)?)
        } else {
            Box::new(time::TimeSubject::start(isolate, context)?)
        };
        let recorder = Self { alarm, subject, journal, clock, until: plan.until.unwrap_or(i64::MAX) };
        recorder.set_alarm(SHORTEST_PAUSE);
        Ok(recorder)
    }

    fn set_alarm(&self, wait: i64) {
        let wait = wait.min(self.until - self.clock.now()).max(0);
        self.alarm.set(Duration::from_micros(wait as u64));
    }

    /// Returns whether the recording goes on. If it does not, call [`Self::finish`].
    pub fn step(&mut self, strings: &dyn Strings) -> bool {
        if self.clock.now() >= self.until || !self.journal.lock().is_wanted() {
            return false;
        }
        match self.subject.step(Context { journal: &self.journal, strings, clock: self.clock }) {
            Ok(wait) => self.set_alarm(wait),
            Err(error) => self.fail(&error.to_string()),
        }
        true
    }

    pub fn before_collection(&mut self, strings: &dyn Strings) {
        let context = Context { journal: &self.journal, strings, clock: self.clock };
        if let Err(error) = self.subject.before_collection(context) {
            self.fail(&error.to_string());
        }
    }

    /// Ends the journal now, and the recording at the next step. V8 must not lose a callback while it calls them.
    pub fn fail(&self, reason: &str) {
        self.journal.lock().end(Some(reason.to_owned()));
        self.set_alarm(0);
    }

    pub fn finish(mut self, strings: &dyn Strings) {
        if self.journal.lock().is_wanted() {
            let outcome = self.subject.finish(Context { journal: &self.journal, strings, clock: self.clock });
            self.journal.lock().end(outcome.err().map(|error| error.to_string()));
        }
    }
}
