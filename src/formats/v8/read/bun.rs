//! Bun's `.cpuprofile`. It has V8's layout, but comes from JavaScriptCore's profiler and means other things.

use super::cpu::Nodes;
use super::sampler::{Waits, median};
use crate::Result;
use crate::formats::v8::{Frame, Frames, GARBAGE_COLLECTOR, IDLE, PROGRAM};
use crate::memory::{self, HashMap, IndexSet, intern_text};

/// The year 2001, in microseconds since 1970. V8 counts from when the machine started, and never gets here.
const EARLIEST_DATE: i64 = 1_000_000_000_000_000;

/// Whether Bun wrote it: its times are dates, and it has none of the frames that V8 invents.
pub fn is_from_bun(start_time: i64, frames: &Frames) -> bool {
    let is_invented = |frame: &Frame| {
        frame.line == 0 && [IDLE, PROGRAM, GARBAGE_COLLECTOR].contains(&frames.text(frame.name))
    };
    start_time >= EARLIEST_DATE && !frames.list.iter().any(is_invented)
}

/// Makes the nodes mean what V8's do. `deltas` are the times between samples. Returns how to find the idle
/// time, if the program ever waited.
pub fn translate(
    nodes: &mut Nodes,
    frames: &mut Frames,
    deltas: &[f64],
    warnings: &mut Vec<String>,
) -> Result<Option<Waits>> {
    if has_running_positions(nodes, frames) {
        move_lines_to_ticks(nodes, frames)?;
        let warning = "this release of Bun does not say where functions start, so each starts on the first \
                       line that was sampled, and those of one name in one file count as one";
        warnings.push(warning.into());
    }
    give_built_ins_to_the_runtime(nodes, frames)?;

    let Some(interval) = sampling_interval(deltas)? else { return Ok(None) };
    let waits = deltas.iter().filter(|&&delta| Waits::is_wait(interval, delta.round() as i64)).count();
    if waits == 0 {
        return Ok(None);
    }
    warnings.push(format!(
        "Bun takes no samples while it waits, so gaps of more than twice {interval} µs count as {IDLE}; \
         this profile has {waits}"
    ));
    let idle_id = nodes.add_under_root(frames.add_runtime(IDLE)?)?;
    Ok(Some(Waits { interval, idle_id }))
}

/// Estimates the sampling interval, which the file does not state. In a program that mostly waits, most
/// deltas are waits, so only those near the shortest count.
fn sampling_interval(deltas: &[f64]) -> Result<Option<i64>> {
    let positive = deltas.iter().copied().filter(|&delta| delta > 0.0);
    let shortest = positive.clone().fold(f64::INFINITY, f64::min);
    let mut while_running = memory::with_capacity(deltas.len())?;
    while_running.extend(positive.filter(|&delta| delta <= 2.0 * shortest));
    Ok(median(while_running))
}

/// Takes the script from built-ins such as `map`, which have none in V8. In Bun they have a script of their
/// own and no URL. So has code from `eval`, which is told apart by a frame called `(program)` in its script.
fn give_built_ins_to_the_runtime(nodes: &mut Nodes, frames: &mut Frames) -> Result {
    let programs = frames.list.iter().filter(|frame| frames.text(frame.name) == PROGRAM);
    let evaluated: IndexSet<u32> = programs.map(|frame| frame.script_id).collect();
    let no_url = intern_text(&mut frames.strings, "")?;
    let no_script = intern_text(&mut frames.strings, "0")?;
    nodes.rewrite_frames(frames, |frame| {
        let is_built_in = frame.url == no_url && !evaluated.contains(&frame.script_id);
        if is_built_in { Frame { script_id: no_script, line: 0, column: 0, ..frame } } else { frame }
    })
}

/// Whether a frame holds the position that was running, counted from 1, as in Bun's first releases with a
/// profiler. Those have no ticks, and their built-ins, which start their scripts, are never on line 0.
fn has_running_positions(nodes: &Nodes, frames: &Frames) -> bool {
    let is_built_in = |frame: &Frame| frames.text(frame.url).is_empty() && frame.line > 0;
    // Lines were read as counting from 0, so the file's line 0 is 1 here.
    let is_on_line_0 = |frame: &Frame| frame.line == 1;
    !nodes.has_ticks() && frames.list.iter().any(is_built_in) && !frames.list.iter().any(is_on_line_0)
}

/// Gives all frames of a named function one position, and keeps the line of each as a tick.
fn move_lines_to_ticks(nodes: &mut Nodes, frames: &mut Frames) -> Result {
    // They were read as counting from 0.
    nodes.rewrite_frames(frames, |frame| Frame {
        line: frame.line.saturating_sub(1),
        column: frame.column.saturating_sub(1),
        ..frame
    })?;
    nodes.tick_on_own_lines(frames)?;

    // The first line of each named function that was sampled.
    let mut starts = HashMap::default();
    for frame in frames.list.iter().filter(|frame| frame.line > 0 && !frames.text(frame.name).is_empty()) {
        let start = starts.entry((frame.name, frame.url, frame.script_id)).or_insert(frame.line);
        *start = frame.line.min(*start);
    }
    nodes.rewrite_frames(frames, |frame| match starts.get(&(frame.name, frame.url, frame.script_id)) {
        Some(&line) => Frame { line, column: 0, ..frame },
        None => frame,
    })
}
