//! What a sample's outermost frames say of the event loop.

use crate::profile::{Model, Owner, Sample, State, States};
use crate::report::places::FunctionPlaces;
use crate::{Result, memory};

/// V8 keeps the innermost 255 frames or so. A stack that is about as deep may have lost its outermost ones.
const DEEPEST_WHOLE_STACK: usize = 250;

/// How a sample's stack came to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Activity {
    /// The event loop was waiting.
    Idle,
    /// No JavaScript was running, as between two callbacks or two microtasks.
    Native,
    /// Node.js was loading or running a module, with none of the user's code further out.
    Loading,
    /// A microtask or a `nextTick`. The loop does not turn before these.
    Job,
    /// The loop had called JavaScript. Both are definitions: the outermost frame, and the outermost that is not the
    /// runtime's.
    Callback { entry: u32, handler: Option<u32> },
    /// The stack does not tell, as during garbage collection.
    Unknown,
}

/// What a function has to do with the event loop.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// It is the project's or a package's.
    User,
    LoadsModules,
    RunsJobs,
    /// It stands outside every callback while async hooks are on.
    Trampoline,
    OtherRuntime,
}

/// The roles of Node's own files, by how their names start.
const ROLES: [(&str, Role); 5] = [
    ("node:internal/main/", Role::LoadsModules),
    ("node:internal/modules/", Role::LoadsModules),
    ("node:internal/bootstrap/", Role::LoadsModules),
    ("node:internal/process/task_queues", Role::RunsJobs),
    ("node:internal/async_hooks", Role::Trampoline),
];

/// The activity of each sample.
pub fn activities(model: &Model, places: &FunctionPlaces) -> Result<Vec<Activity>> {
    let frames = &places.frames;
    let file_of = |definition: u32| frames.names.get(frames.groups[definition as usize].file);
    let runtime = Owner::Runtime.name();
    let role_of =
        |definition: u32| match ROLES.iter().find(|(start, _)| file_of(definition).starts_with(start)) {
            Some(&(_, role)) => role,
            None if places.owner(definition) == runtime => Role::OtherRuntime,
            None => Role::User,
        };
    let mut definitions = 0..frames.groups.len() as u32;
    let roles = memory::collect(definitions.clone().map(role_of))?;
    let is_node = definitions.any(|definition| file_of(definition).starts_with("node:"));
    let states = States::of(model)?;

    let activity_of = |sample: Sample| match states.of_sample(sample) {
        Some(State::Idle) if sample.stack.len() == 1 => Activity::Idle,
        Some(State::Program) if sample.stack.len() == 1 => Activity::Native,
        Some(State::CollectingGarbage) => Activity::Unknown,
        _ if sample.stack.len() > DEEPEST_WHOLE_STACK => Activity::Unknown,
        _ => {
            let inward = sample.stack.iter().rev().flat_map(|&location| frames.of(location).iter().rev());
            of_frames(inward.map(|&definition| (definition, roles[definition as usize])), is_node)
        }
    };
    memory::collect(model.samples.iter().map(activity_of))
}

/// `inward` has the definition and role of each frame, from the outermost on.
fn of_frames(inward: impl Iterator<Item = (u32, Role)>, is_node: bool) -> Activity {
    let (mut entry, mut handler) = (None, None);
    let (mut is_loading, mut is_job) = (false, false);
    for (definition, role) in inward.filter(|&(_, role)| role != Role::Trampoline) {
        entry.get_or_insert(definition);
        is_loading |= role == Role::LoadsModules;
        is_job |= role == Role::RunsJobs;
        if role == Role::User {
            handler = Some(definition);
            break;
        }
    }
    match entry {
        None => Activity::Native,
        Some(_) if is_loading => Activity::Loading,
        // Node.js calls every callback from code of its own. What has no caller at all was resumed by V8.
        Some(_) if is_job || (is_node && entry == handler) => Activity::Job,
        Some(entry) => Activity::Callback { entry, handler },
    }
}
