//! Turns a model's stacks back into a call tree of V8's kind, so that a recording can be accounted like V8's own files.

use super::{Cost, Frame, Frames, ROOT, Tree};
use crate::memory::{self, IndexSet, intern};
use crate::profile::{Model, Tables, WallTime, share};
use crate::{Code, Error, Result};

const NANOS_PER_MICRO: i64 = 1000;

/// The script id of a frame. Only code from `eval` needs another, and the model has given that code a file.
const NO_SCRIPT: &str = "0";

/// A call tree, with the hits and time of each node.
pub(super) struct CostTree {
    pub frames: Frames,
    pub tree: Tree,
    pub costs: Vec<Cost>,
}

impl CostTree {
    /// The threads share one tree. It fails unless the model measures wall time.
    pub fn of(model: &Model) -> Result<Self> {
        let tables = &model.tables;
        let wall = WallTime::of(tables).ok_or_else(|| {
            Error::new(
                Code::WrongFormat,
                "not a CPU profile: it has no sample type \"wall\" that holds a time",
            )
        })?;
        let hits_column = ["samples", "sample"].iter().find_map(|name| tables.column(Some(name)).ok());
        let mut frames = Frames::default();
        let root_frame = frames.add_runtime(ROOT)?;
        let frames_of_functions = add_frames(tables, &mut frames)?;

        // The parent and the frame of each node but the root. Node `n` is at position `n - 1`.
        let mut calls = IndexSet::default();
        let budget = &mut model.budget();
        let mut costs = vec![Cost::default()];
        let mut nanos_so_far = 0i64;
        for sample in model.by_stack()?.iter() {
            let locations = sample.stack.iter().map(|&location| &tables.profile.location[location as usize]);
            let functions = locations.flat_map(|location| &location.line).map(|line| line.function_id);
            let mut node = 0;
            for function in functions.filter_map(|id| tables.function_ids.position(id)).rev() {
                node = 1 + budget.intern(&mut calls, (node, frames_of_functions[function as usize]), 0)?;
                if node as usize == costs.len() {
                    budget.push(&mut costs, Cost::default())?;
                }
            }

            let nanos = wall.among(sample.values);
            let hits = u32::try_from(hits_column.map_or(0, |column| sample.values[column]));
            let (Ok(hits), Some(nanos_after), 0..) = (hits, nanos_so_far.checked_add(nanos), nanos) else {
                return Err(Error::invalid(
                    "a sample's value is negative, as in a difference, or is too large",
                ));
            };
            // Rounding the running total, and not each sample, keeps the sum right.
            let time = share(nanos_after, 1, NANOS_PER_MICRO) - share(nanos_so_far, 1, NANOS_PER_MICRO);
            nanos_so_far = nanos_after;
            costs[node as usize] += Cost { hits: hits.into(), time, ..Cost::default() };
        }

        let ids = memory::collect((0..costs.len()).map(|node| node as i64 + 1))?;
        let mut node_frames = memory::with_capacity(costs.len())?;
        node_frames.push(root_frame);
        node_frames.extend(calls.iter().map(|&(_, frame)| frame));
        let edges =
            memory::collect(calls.iter().enumerate().map(|(at, &(parent, _))| (parent, at as u32 + 1)))?;
        Ok(Self { frames, tree: Tree::new(ids, node_frames, &edges)?, costs })
    }
}

/// Adds a frame for each of the profile's functions, and returns their positions.
fn add_frames(tables: &Tables, frames: &mut Frames) -> Result<Vec<u32>> {
    // Many functions may share one long name or path, which is then read only once.
    let mut known_texts = memory::filled(None, tables.profile.string_table.len())?;
    let script_id = memory::intern_text(&mut frames.strings, NO_SCRIPT)?;
    let mut positions = memory::with_capacity(tables.profile.function.len())?;
    for (function, (line, column)) in tables.profile.function.iter().zip(starts(tables)?) {
        let mut text = |index: i64| match &mut known_texts[index as usize] {
            Some(known) => Ok(*known),
            unknown => {
                memory::intern_text(&mut frames.strings, &tables.text(index)).map(|at| *unknown.insert(at))
            }
        };
        let (name, url) = (text(function.known_as())?, text(function.filename)?);
        positions.push(intern(&mut frames.list, Frame { name, url, script_id, line, column })?);
    }
    Ok(positions)
}

/// The line and column at which each function starts; 0 if unknown.
///
/// pprof's function has no column, and dd-trace gives it no line either. Its earliest location then tells.
fn starts(tables: &Tables) -> Result<Vec<(u32, u32)>> {
    let functions = &tables.profile.function;
    let to_u32 = |number: i64| u32::try_from(number).unwrap_or(0);
    let mut starts = memory::collect(functions.iter().map(|function| (to_u32(function.start_line), 0)))?;
    for line in tables.profile.location.iter().flat_map(|location| &location.line) {
        let Some(function) = tables.function_ids.position(line.function_id) else { continue };
        let (start_line, start_column) = &mut starts[function as usize];
        let (line, column) = (to_u32(line.line), to_u32(line.column));
        let is_declared = functions[function as usize].start_line > 0;
        if !is_declared && line > 0 && (*start_line == 0 || line < *start_line) {
            (*start_line, *start_column) = (line, column);
        } else if line == *start_line && *start_column == 0 {
            *start_column = column;
        }
    }
    Ok(starts)
}
