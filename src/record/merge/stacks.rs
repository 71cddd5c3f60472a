//! Turns the nodes of a recording's threads into stacks of locations, without the recorder's own frames.

use std::path::Path;

use super::MergeRequest;
use super::compiled::ScriptReader;
use super::moments::Moment;
use super::thread::Thread;
use crate::Result;
use crate::capture::{CallTree, Node};
use crate::formats::v8::{Frame, Frames, IDLE, Places, add_locations, path_of_url};
use crate::memory::{self, HashMap};
use crate::profile::{Builder, LineNote, Warning};

/// The name of the frame that stands for all that the recorder does.
const RECORDER: &str = "(recorder)";

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Program,
    /// Of the recorder. All that it calls is the recorder's too.
    Agent,
    /// Of the recorder, around a call of the program's.
    Wrapper,
    /// Where Node.js waits for a child process, whose work has samples of its own.
    ChildWait,
}

pub struct Stacks {
    /// The stacks of all threads, as they are shown.
    tree: CallTree,
    /// For each thread, the node of `tree` that each of its own nodes is shown as.
    shown: Vec<Vec<u32>>,
    recorder_node: u32,
    places: Places,
    /// The location of each frame's start.
    starts: Vec<u32>,
    /// The locations of lines, by frame and line of the script.
    lines: HashMap<(u32, u32), u32>,
    stack: Vec<u32>,
}

impl Stacks {
    pub fn new(builder: &mut Builder, threads: &[Thread], request: &MergeRequest) -> Result<Self> {
        let mut tree = CallTree::new()?;
        let recorder_frame = tree.frames.add_runtime(RECORDER)?;
        let recorder_node = tree.child(CallTree::ROOT, recorder_frame)?;
        let mut shown = Vec::new();
        let mut compiled = ScriptReader::new(Path::new(&request.folder));
        for thread in threads {
            shown.push(show(&thread.tree, &compiled.ids_for(thread)?, &mut tree, recorder_node, request)?);
        }
        let places = Places::in_recording(
            &tree.frames,
            &compiled.scripts,
            &request.options.v8,
            &request.options.limits,
        )?;
        let starts = add_locations(builder, &places, true)?;
        Ok(Self { tree, shown, recorder_node, places, starts, lines: HashMap::default(), stack: Vec::new() })
    }

    fn shown_node(&self, position: usize, node: u32) -> u32 {
        if node == Moment::RECORDER { self.recorder_node } else { self.shown[position][node as usize] }
    }

    /// Whether a node of the thread at `position` is the recorder's own work.
    pub fn is_recorder(&self, position: usize, node: u32) -> bool {
        self.shown_node(position, node) == self.recorder_node
    }

    /// The stack of a node of the thread at `position`, leaf first. `line` is of the leaf's script, or 0.
    pub fn of(&mut self, builder: &mut Builder, position: usize, node: u32, line: u32) -> Result<&[u32]> {
        let node = self.shown_node(position, node);
        self.stack.clear();
        self.stack.extend(self.tree.stack(node).map(|frame| self.starts[frame as usize]));
        let leaf = (self.tree.nodes[node as usize].frame, line);
        if !self.lines.contains_key(&leaf) {
            self.lines.insert(leaf, self.locate(builder, leaf)?);
        }
        self.stack[0] = self.lines[&leaf];
        Ok(&self.stack)
    }

    fn locate(&self, builder: &mut Builder, (frame, line): (u32, u32)) -> Result<u32> {
        let start = self.starts[frame as usize];
        let file = self.places.text(self.places.list[frame as usize].path);
        // A frame without a file is a built-in, and V8 gives it the line of its caller.
        if file.is_empty() {
            return Ok(start);
        }
        match self.places.line_of(frame, line) {
            Some(0) => Ok(start),
            Some(line) => builder.location_on_line(start, line),
            None => {
                builder.line_notes.insert(LineNote::ambiguous(file, &self.places.mapped[&frame].script));
                Ok(start)
            }
        }
    }

    /// The scripts whose source maps could not be used.
    pub fn into_warnings(self) -> Vec<Warning> {
        self.places.warnings
    }
}

fn roles(frames: &Frames, request: &MergeRequest) -> Result<Vec<Role>> {
    let as_in_a_url = |path: &str| path_of_url(path).replace('\\', "/").to_lowercase();
    let agent_folder = as_in_a_url(&request.agent_folder) + "/";
    let wrappers_file = as_in_a_url(&request.wrappers_file);
    memory::collect(frames.list.iter().map(|frame| {
        let (name, url) = (frames.text(frame.name), frames.text(frame.url));
        match as_in_a_url(url) {
            path if path == wrappers_file => Role::Wrapper,
            path if path.starts_with(&agent_folder) => Role::Agent,
            _ if name == "spawnSync" && url == "node:internal/child_process" && !request.heap => {
                Role::ChildWait
            }
            _ => Role::Program,
        }
    }))
}

/// Adds a thread's stacks to `shown`, and returns the node that each of its own is shown as. The frames of a script
/// that was compiled in memory get its id from `script_ids`.
fn show(
    own: &CallTree,
    script_ids: &HashMap<u32, String>,
    shown: &mut CallTree,
    recorder_node: u32,
    request: &MergeRequest,
) -> Result<Vec<u32>> {
    let roles = roles(&own.frames, request)?;
    let idle_frame = shown.frames.add_runtime(IDLE)?;
    // For each node: what its callees are put under, and what its own samples are shown as.
    let mut callers = memory::filled(CallTree::ROOT, own.nodes.len())?;
    let mut leaves = memory::filled(CallTree::ROOT, own.nodes.len())?;
    for (position, &Node { parent, frame }) in own.nodes.iter().enumerate().skip(1) {
        let caller = callers[parent as usize];
        let role = if caller == recorder_node { Role::Agent } else { roles[frame as usize] };
        let caller_role = roles[own.nodes[parent as usize].frame as usize];
        let is_native = own.frames.text(own.frames.list[frame as usize].url).is_empty();
        (callers[position], leaves[position]) = match role {
            Role::Agent => (recorder_node, recorder_node),
            Role::Wrapper => (caller, recorder_node),
            Role::Program if caller_role == Role::ChildWait && is_native => (caller, leaves[parent as usize]),
            Role::Program | Role::ChildWait => {
                let Frame { name, url, line, column, .. } = own.frames.list[frame as usize];
                let frame = match script_ids.get(&url) {
                    Some(id) => {
                        shown.frames.add(own.frames.text(name), own.frames.text(url), id, (line, column))?
                    }
                    None => shown.copy_frame(&own.frames, frame)?,
                };
                let node = shown.child(caller, frame)?;
                (node, if role == Role::ChildWait { shown.child(node, idle_frame)? } else { node })
            }
        };
    }
    Ok(leaves)
}
