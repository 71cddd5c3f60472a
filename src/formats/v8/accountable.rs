//! Reads what `account` is given: V8's own files, or any profile of wall time that is pprof or is already open.

use std::sync::Arc;

use serde::Deserialize;
use ts_rs::TS;

use super::from_model::CostTree;
use super::profile::unpack_json;
use super::{
    Cost, Costs, CpuAnalysis, CpuInput, CpuProfile, Document, Frames, IDLE, Places, ReadOptions, Tree,
    relocate,
};
use crate::formats::look::is_text;
use crate::formats::{OpenOptions, Opened, Origin, Source, open, pprof};
use crate::profile::{Merger, Problems, Role, Warning};
use crate::{Code, Error, Result};

/// All that `account` is asked.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AccountRequest {
    #[serde(flatten)]
    pub analysis: CpuAnalysis,
    /// Whether idle time is booked.
    pub keeps_idle: bool,
}

/// A call tree, with the cost of each node and the place of each frame. Times are in microseconds.
pub struct Accountable {
    pub tree: Tree,
    pub costs: Costs,
    pub places: Places,
    /// The time before each thread's first sample.
    pub lead_in: i64,
    /// The time of the idle nodes, whether or not `costs` has it.
    pub idle_time: i64,
}

/// One source, once it is read.
enum Part {
    V8(Box<CpuProfile>),
    Model(Arc<Opened>),
}

impl AccountRequest {
    pub fn read(&self, sources: &[&Source]) -> Result<Accountable> {
        let input = &self.analysis.input;
        let (profiles, measurements) = input.split(sources);
        let read_part = |(index, source): (usize, &&Source)| {
            Part::read(source, input).map_err(|error| input.in_source(error, index))
        };
        let parts = profiles.iter().enumerate().map(read_part).collect::<Result<Vec<_>>>()?;

        if parts.iter().any(|part| matches!(part, Part::Model(_))) {
            if measurements.is_some() {
                let cause = "energy can be accounted only in V8's own files, whose samples are on the clock of the \
                             measurements; record with `node --cpu-prof`";
                return Err(Error::new(Code::Incompatible, cause));
            }
            return self.of_models(parts, profiles);
        }
        let profile = CpuProfile::join(parts.into_iter().filter_map(Part::into_v8).collect())?;
        let costs = profile.costs(input.metrics(measurements)?.as_ref())?;
        let places = profile.places(&input.options, &input.limits)?;
        let lead_in = profile.lead_in();
        Ok(self.with_idle_settled(&profile.frames, Accountable::new(profile.tree, costs, places, lead_in)))
    }

    fn of_models(&self, parts: Vec<Part>, sources: &[&Source]) -> Result<Accountable> {
        let CpuInput { options, limits, .. } = &self.analysis.input;
        let mut messages = Vec::new();
        for (part, source) in parts.iter().zip(sources) {
            // A reader has told its own warnings.
            if let Part::Model(opened) = part
                && !matches!(source, Source::Opened(_))
            {
                messages.extend_from_slice(&opened.origin.warnings);
            }
        }
        let CostTree { frames, tree, costs } = if let [Part::Model(only)] = &parts[..] {
            CostTree::of(&only.model)?
        } else {
            let mut merger = Merger::new(limits.max_memory);
            for (index, part) in parts.into_iter().enumerate() {
                let added = match part {
                    Part::Model(opened) => merger.add(&opened.model, Role::Add),
                    Part::V8(profile) => {
                        merger.add(&profile.to_model(None, options, limits, false)?, Role::Add)
                    }
                };
                added.map_err(|error| error.within_item("source", index))?;
            }
            CostTree::of(&merger.finish()?)?
        };

        let file_of = |source: &&Source| match source {
            Source::File { path, .. } => Some(path.clone()),
            _ => None,
        };
        let files = Vec::from_iter(sources.iter().filter_map(file_of));
        // A model's frames have been through their source maps already.
        let unmapped = ReadOptions { source_maps: false, ..options.clone() };
        let mut places = Places::find(&frames, &files, &unmapped, limits)?;
        places.warnings.extend(messages.into_iter().map(|message| Warning { file: String::new(), message }));
        let costs = Costs { nodes: costs, unattributed: None };
        Ok(self.with_idle_settled(&frames, Accountable::new(tree, costs, places, 0)))
    }

    /// Adds up the idle time, and takes it out of the costs unless it is wanted. Its energy is then nobody's.
    fn with_idle_settled(&self, frames: &Frames, mut accountable: Accountable) -> Accountable {
        let Costs { nodes, unattributed } = &mut accountable.costs;
        for (cost, &frame) in nodes.iter_mut().zip(&accountable.tree.frames) {
            let frame = frames.list[frame as usize];
            if frames.text(frame.name) != IDLE || !frames.text(frame.url).is_empty() {
                continue;
            }
            accountable.idle_time += cost.time;
            if !self.keeps_idle {
                *unattributed.get_or_insert_default() += cost.energy;
                *cost = Cost::default();
            }
        }
        accountable
    }
}

impl Accountable {
    fn new(tree: Tree, costs: Costs, places: Places, lead_in: i64) -> Self {
        Self { tree, costs, places, lead_in, idle_time: 0 }
    }
}

impl Part {
    fn read(source: &Source, CpuInput { limits, options, .. }: &CpuInput) -> Result<Self> {
        let document = match source {
            Source::Opened(_) | Source::Built(..) => {
                let options =
                    OpenOptions { limits: limits.clone(), v8: options.clone(), ..OpenOptions::default() };
                return open(source, &options).map(Self::Model);
            }
            Source::Inspected { .. } => Document::of(source, limits)?,
            // The bytes are looked at here, since a pipe can be read only once.
            Source::File { .. } | Source::Bytes(_) => {
                let bytes = unpack_json(source, limits)?;
                if !is_text(&bytes) && pprof::starts_well(&bytes) {
                    let mut model = pprof::read(&bytes, limits.max_memory, &mut Problems::up_to(1))?;
                    let origin =
                        Origin { warnings: relocate(&mut model, options, limits)?, ..Origin::default() };
                    return Ok(Self::Model(Arc::new(Opened { model, origin })));
                }
                Document::parse(&bytes, limits.max_memory)?.read_from(source)
            }
        };
        document.into_cpu().map(|profile| Self::V8(Box::new(profile)))
    }

    fn into_v8(self) -> Option<CpuProfile> {
        match self {
            Self::V8(profile) => Some(*profile),
            Self::Model(_) => None,
        }
    }
}
