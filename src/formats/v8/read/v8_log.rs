//! V8's log from `node --prof`, as `node --prof-process --preprocess` writes it: `code`, and `ticks`.

use std::borrow::Cow;

use super::sampler::median;
use super::stacks::{ROOT_NODE, Stacks};
use crate::formats::json::Json;
use crate::formats::v8::{CpuProfile, Frames, GARBAGE_COLLECTOR, IDLE, LOG, PROGRAM, split_code_name};
use crate::{Error, Result, memory};

/// The microseconds between two ticks, unless V8 is told otherwise.
const DEFAULT_INTERVAL: i64 = 1000;

// What the engine was doing, as V8's `StateTag` numbers it.
const STATE_GC: i64 = 1;
const STATES_IDLE: [i64; 2] = [8, 10];

/// The index of code for an address that V8 could not place.
const UNKNOWN_CODE: i64 = -1;

/// A function as one compiler made it, a built-in, a C++ symbol or a shared library.
#[derive(Default)]
struct CodeEntry<'a> {
    name: Cow<'a, str>,
    r#type: Cow<'a, str>,
    kind: Cow<'a, str>,
    /// Its position among the frames, once a tick has reached it.
    frame: Option<u32>,
}

impl<'a> CodeEntry<'a> {
    fn read(json: &mut Json<'a>) -> Result<Self> {
        let mut code = Self::default();
        json.object(&mut |json, key| match key {
            _ if json.skip_null() => Ok(()),
            "name" => json.string().map(|text| code.name = text),
            "type" => json.string().map(|text| code.r#type = text),
            "kind" => json.string().map(|text| code.kind = text),
            _ => json.skip(),
        })?;
        Ok(code)
    }

    /// Whether it is a frame of the stack. A bytecode handler is only the interpreter running its caller,
    /// and a library stands for code without a symbol. Their time goes to their caller, as in a `.cpuprofile`.
    fn is_shown(&self) -> bool {
        self.kind != "BytecodeHandler" && self.r#type != "SHARED_LIB"
    }

    /// Its position among the frames, to which it is added on first use.
    fn frame(&mut self, frames: &mut Frames) -> Result<u32> {
        if let Some(known) = self.frame {
            return Ok(known);
        }
        let frame = match (&*self.r#type, split_code_name(&self.name)) {
            ("JS", Some((name, script))) => frames.add(name, script.url, "1", (script.line, script.column)),
            _ if self.kind == "RegExp" => frames.add_runtime(&format!("RegExp: {}", self.name)),
            _ => frames.add_runtime(&self.name),
        }?;
        Ok(*self.frame.insert(frame))
    }
}

/// One sample.
#[derive(Default)]
struct Tick {
    time: Option<f64>,
    /// What the engine was doing.
    state: i64,
    /// Indexes of code, from the leaf up.
    stack: Vec<i64>,
}

impl Tick {
    fn read(json: &mut Json) -> Result<Self> {
        let mut tick = Self::default();
        json.object(&mut |json, key| match key {
            "tm" => json.number().map(|time| tick.time = Some(time)),
            "vm" => json.integer().map(|state| tick.state = state),
            "s" => {
                // Each index is followed by an offset into that code.
                let mut is_index = false;
                json.array("s", &mut |json| {
                    is_index = !is_index;
                    if is_index { memory::push(&mut tick.stack, json.integer()?) } else { json.skip() }
                })
            }
            _ => json.skip(),
        })?;
        Ok(tick)
    }

    fn is_idle(&self) -> bool {
        STATES_IDLE.contains(&self.state)
    }

    /// The node for the tick's stack. The states of the engine get the nodes that they have in a
    /// `.cpuprofile`.
    fn node(&self, codes: &mut [CodeEntry], stacks: &mut Stacks) -> Result<u32> {
        if self.is_idle() {
            return stacks.state(IDLE);
        }
        if self.state == STATE_GC {
            return stacks.state(GARBAGE_COLLECTOR);
        }
        let count = codes.len();
        let mut node = ROOT_NODE;
        for &index in self.stack.iter().rev().filter(|&&index| index != UNKNOWN_CODE) {
            let outside = || Error::invalid(format!("code {index} is outside the {count} of \"code\""));
            let code = codes.get_mut(index as usize).ok_or_else(outside)?;
            if code.is_shown() {
                let frame = code.frame(&mut stacks.frames)?;
                node = stacks.call(node, frame, 0)?;
            }
        }
        if node == ROOT_NODE { stacks.state(PROGRAM) } else { Ok(node) }
    }
}

/// Makes the profile. Each parser stands before the value of the member that it is named for.
pub fn read(mut code: Json, mut ticks: Json) -> Result<CpuProfile> {
    let mut codes = Vec::new();
    code.array("code", &mut |json| CodeEntry::read(json).and_then(|entry| json.keep(&mut codes, entry)))?;

    let mut stacks = Stacks::default();
    // Node.js holds the profiler's signal back while it waits, so a wait is a gap that ends in an idle tick.
    // Only the distances to the other ticks tell the interval.
    let mut while_running = Vec::new();
    let mut previous_time = None;
    ticks.array("ticks", &mut |json| {
        let tick = Tick::read(json)?;
        let time = json.required(tick.time, "tm")?;
        if let Some(previous_time) = previous_time
            && !tick.is_idle()
        {
            memory::push(&mut while_running, time - previous_time)?;
        }
        previous_time = Some(time);
        let node = tick.node(&mut codes, &mut stacks)?;
        stacks.add_sample(json, time.round() as i64, node)
    })?;
    let interval = median(while_running).unwrap_or(DEFAULT_INTERVAL);
    let profile = stacks.finish(interval, true)?;
    Ok(CpuProfile { format: LOG.name, ..profile })
}
