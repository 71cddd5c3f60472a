//! Makes one profile of those in a trace: names their threads, and counts each moment of a thread once.

use std::borrow::Cow;

use super::trace::ThreadId;
use crate::Result;
use crate::formats::v8::{CpuProfile, TRACE};
use crate::memory::{self, HashMap, IndexSet};
use crate::profile::quote;

/// What the trace's metadata calls each thread.
pub type ThreadNames<'a> = HashMap<ThreadId<'a>, Cow<'a, str>>;

/// There must be at least one profile, and each must have one thread.
pub fn join(mut profiles: Vec<(ThreadId, CpuProfile)>, names: &ThreadNames) -> Result<CpuProfile> {
    name_threads(&mut profiles, names);
    let warning = remove_overlaps(&mut profiles)?;
    let mut joined = CpuProfile::join(memory::collect(profiles.into_iter().map(|(_, profile)| profile))?)?;
    joined.format = TRACE.name;
    joined.warnings.extend(warning);
    Ok(joined)
}

/// A name that is missing or shared gets the thread's ids.
fn name_threads(profiles: &mut [(ThreadId, CpuProfile)], names: &ThreadNames) {
    let name_of =
        |id: &ThreadId| names.get(id).map(|name| format!("{name:.200}")).filter(|it| !it.is_empty());
    let mut bearers = HashMap::<_, IndexSet<_>>::default();
    for (id, _) in profiles.iter() {
        bearers.entry(name_of(id)).or_default().insert(id.clone());
    }
    for (id, profile) in profiles {
        let name = name_of(id);
        let is_shared = bearers[&name].len() > 1;
        profile.threads[0].name = Some(match name {
            Some(name) if !is_shared => name,
            name => format!("{} {:.40}:{:.40}", name.as_deref().unwrap_or("thread"), id.pid, id.tid),
        });
    }
}

/// Two profilers may sample one thread, as tracing and the inspector do. The one that began first counts, and
/// the other only from where that ends. Returns a warning if samples were left out.
fn remove_overlaps(profiles: &mut [(ThreadId, CpuProfile)]) -> Result<Option<String>> {
    let mut in_order = memory::collect(profiles.iter_mut())?;
    in_order.sort_by_key(|(_, profile)| profile.start_time + profile.lead_in());
    let (mut covered_until, mut left_out, mut example) = (HashMap::default(), 0, None);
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
