//! Samples the heap: what is allocated, and what stays alive.

use super::{Context, Subject};
use crate::capture::direct::{CollectionCallback, CollectionWatch, HeapLedger, Isolate};
use crate::record::{HEAP_INTERVAL, HeapValue};
use crate::{Code, Error, Result};

/// The most frames of a stack. It is the inspector's limit.
const DEPTH: u16 = 128;

/// Telling what is alive takes a full collection. The program runs for this many times as long before the next.
const REST_PER_COLLECTION: i64 = 20;

pub struct HeapSubject {
    isolate: Isolate,
    callback: CollectionCallback,
    /// When sampling is to begin.
    from: i64,
    /// Present while V8's sampler is ours.
    sampling: Option<(HeapLedger, CollectionWatch)>,
}

impl HeapSubject {
    pub fn start(
        isolate: Isolate,
        from: i64,
        callback: CollectionCallback,
        context: Context,
    ) -> Result<Self> {
        let mut subject = Self { isolate, callback, from, sampling: None };
        subject.begin_if_due(context)?;
        Ok(subject)
    }

    fn begin_if_due(&mut self, context: Context) -> Result {
        if context.clock.now() < self.from {
            return Ok(());
        }
        let ledger = HeapLedger::new(HEAP_INTERVAL)?;
        if !self.isolate.start_heap_sampler(HEAP_INTERVAL.into(), DEPTH) {
            return Err(Error::new(Code::Incompatible, "another profiler is sampling the heap"));
        }
        self.sampling = Some((ledger, self.isolate.before_collections(self.callback)));
        Ok(())
    }

    fn write(&mut self, Context { journal, strings, .. }: Context) -> Result {
        let Some((ledger, _)) = &mut self.sampling else { return Ok(()) };
        // A collection that a step causes cannot call back into the recorder.
        ledger.update(self.isolate, strings)?;
        self.isolate.collect_garbage();
        ledger.update(self.isolate, strings)?;
        for (value, bytes) in
            [(HeapValue::Allocated, &ledger.allocated), (HeapValue::InUse, &ledger.uncollected)]
        {
            journal.lock().set_heap(value, ledger.tree(), (0..).zip(bytes.iter().copied()))?;
        }
        Ok(())
    }
}

impl Subject for HeapSubject {
    fn step(&mut self, context: Context) -> Result<i64> {
        let start = context.clock.now();
        if self.sampling.is_none() {
            self.begin_if_due(context)?;
            return Ok(if self.sampling.is_none() {
                self.from - start
            } else {
                context.clock.longest_pause()
            });
        }
        self.write(context)?;
        Ok(context.clock.longest_pause().max(REST_PER_COLLECTION * (context.clock.now() - start)))
    }

    fn finish(&mut self, context: Context) -> Result {
        self.write(context)
    }

    fn before_collection(&mut self, context: Context) -> Result {
        self.sampling.as_mut().map_or(Ok(()), |(ledger, _)| ledger.update(self.isolate, context.strings))
    }
}

impl Drop for HeapSubject {
    fn drop(&mut self) {
        // V8 crashes if an isolate ends while its heap is being sampled.
        if self.sampling.take().is_some() {
            self.isolate.stop_heap_sampler();
        }
    }
}
