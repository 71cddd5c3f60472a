//! Makes one profile of those in a trace: names their threads, and counts each moment of a thread once.

use std::borrow::Cow;

use super::event::ThreadId;
use crate::Result;
use crate::formats::v8::{CpuProfile, TRACE};
use crate::memory::{self, HashMap, IndexSet};
use crate::profile::quote;

/// What the trace's metadata calls each thread.
pub type ThreadNames<'a> = HashMap<ThreadId<'a>, Cow<'a, str>>;

/// Joins a trace's profiles. There must be at least one, and each must have one thread.
pub fn join(mut profiles: Vec<(ThreadId, CpuProfile)>, names: &ThreadNames) -> Result<CpuProfile> {
    name_threads(&mut profiles, names);
    let warning = remove_overlaps(&mut profiles)?;
    let mut joined = CpuProfile::join(memory::collect(profiles.into_iter().map(|(_, profile)| profile))?)?;
    joined.format = TRACE.name;
    joined.warnings.extend(warning);
    Ok(joined)
}

/// Names each profile's thread. A name that is missing, or that several threads share, gets the thread's ids.
fn name_threads(profiles: &mut [(ThreadId, CpuProfile)], names: &ThreadNames) {
    let name_of =
        |id: &ThreadId| names.get(id).map(|name| format!("{name:.200}")).filter(|name| !name.is_empty());
    let mut threads_by_name = HashMap::<_, IndexSet<_>>::default();
    for (id, _) in profiles.iter() {
        threads_by_name.entry(name_of(id)).or_default().insert(id.clone());
    }
    for (id, profile) in profiles {
        let name = name_of(id);
        let is_shared = threads_by_name[&name].len() > 1;
        profile.threads[0].name = Some(match name {
            Some(name) if !is_shared => name,
            name => format!("{} {:.40}:{:.40}", name.as_deref().unwrap_or("thread"), id.pid, id.tid),
        });
    }
}

/// Leaves out samples for times that are covered twice, and returns a warning if there were any.
///
/// Two profilers may sample one thread, as tracing and the inspector do. The one that began first counts, and
/// the other only from where that ends.
fn remove_overlaps(profiles: &mut [(ThreadId, CpuProfile)]) -> Result<Option<String>> {
    let mut in_order = memory::collect(profiles.iter_mut())?;
    in_order.sort_by_key(|(_, profile)| profile.start_time + profile.lead_in());
    let mut covered_until = HashMap::default();
    let mut left_out = 0;
    // The name of the first thread that has an overlap.
    let mut example = None;
    for (id, profile) in in_order {
        let first_sample = profile.start_time + profile.lead_in();
        let covered = covered_until.entry(&*id).or_insert(i64::MIN);
        let thread = &mut profile.threads[0];
        if first_sample < *covered {
            left_out += thread.begin_at(*covered)?;
            example = example.or(thread.name.clone());
        }
        *covered = (*covered).max(thread.start_time + thread.length);
    }
    Ok(example.filter(|_| left_out > 0).map(|name| {
        let name = quote(&name);
        format!(
            "left out {left_out} samples for times that another profile of their thread covers, as in {name}"
        )
    }))
}
