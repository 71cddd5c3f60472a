//! Results as one run of numbers and a list of strings. `js/v8/table.js` reads them in the same order.

use napi_derive::napi;

use crate::node::Output;
use crate::v8::{Accounts, Class, Cost, Costs, CpuProfile, Energy, Places, Summary};
use crate::{Code, Error, Result, memory};

#[napi(object, object_from_js = false)]
pub struct Table {
    pub numbers: Output<f64>,
    pub strings: Vec<String>,
}

/// The most heap that a number takes: a field, and a box if it is not a small integer.
const HEAP_PER_NUMBER: usize = 28;
const HEAP_PER_STRING: usize = 40;
/// A model's node as an object, with its energy pair and its entries in lists.
const HEAP_PER_NODE: usize = 200;

struct Writer {
    numbers: Vec<f64>,
    strings: Vec<String>,
    /// Where the names of packages start in `strings`. Each is followed by its version and its label.
    packages_at: usize,
}

impl Writer {
    /// Starts with the warnings. `heap` is what JavaScript will need for all but the strings.
    fn new(
        places: Places,
        more: &[&str],
        count: usize,
        heap: usize,
        heap_limit: f64,
    ) -> Result<(Self, usize)> {
        let mut strings: Vec<_> = places.strings.into_iter().collect();
        let packages_at = strings.len();
        for package in places.packages {
            let label = package.to_string();
            strings.extend([package.name, package.version, label]);
        }
        let mut numbers = memory::with_capacity(count + 2)?;
        numbers.extend([places.warnings.len() as f64, strings.len() as f64]);
        strings.extend(places.warnings.into_iter().flat_map(|warning| [warning.file, warning.message]));
        let more_at = strings.len();
        strings.extend(more.iter().map(|&text| text.to_owned()));
        let heap = heap + strings.iter().map(|text| HEAP_PER_STRING + 2 * text.len()).sum::<usize>();
        if heap as f64 > heap_limit {
            let megabytes = heap_limit as usize >> 20;
            let cause = format!(
                "the result would not fit in the {megabytes} MB that the JavaScript heap can hold; \
                 raise --max-old-space-size"
            );
            return Err(Error::new(Code::TooLarge, cause));
        }
        Ok((Self { numbers, strings, packages_at }, more_at))
    }

    fn put(&mut self, numbers: &[f64]) {
        self.numbers.extend_from_slice(numbers);
    }

    fn count(&mut self, count: usize) {
        self.numbers.push(count as f64);
    }

    fn cost(&mut self, Cost { time, energy, .. }: Cost) {
        self.put(&[time as f64, energy.cpu, energy.ram]);
    }

    fn summary(&mut self, summary: &Summary) {
        self.put(&[summary.own.hits as f64]);
        self.cost(summary.own);
        self.cost(summary.aggregated);
    }

    /// The position of a package's name, or -1 for the project and -2 for the runtime.
    fn class(&mut self, class: Class) {
        self.numbers.push(match class {
            Class::Module(package) => (self.packages_at + 3 * package as usize) as f64,
            Class::Project => -1.0,
            Class::LangInternal => -2.0,
        });
    }

    fn finish(self) -> Table {
        Table { numbers: Output(self.numbers), strings: self.strings }
    }
}

pub fn of_accounts(
    accounts: &Accounts,
    profile: &CpuProfile,
    costs: &Costs,
    places: Places,
    heap_limit: f64,
) -> Result<Table> {
    let Accounts { total, reports, records, links, owners, .. } = accounts;
    let count = 20 + 2 * reports.len() + 22 * records.len() + 10 * links.len() + 8 * owners.len();
    let report_lists: usize = reports.iter().map(|report| 8 * report.depth as usize).sum();
    let (mut out, _) = Writer::new(places, &[], count, HEAP_PER_NUMBER * count + report_lists, heap_limit)?;

    let Energy { cpu, ram } = costs.unattributed.unwrap_or_default();
    out.put(&[total.hits as f64, total.time as f64, profile.lead_in() as f64]);
    out.put(&[total.energy.cpu, total.energy.ram, cpu, ram]);
    out.cost(accounts.headless_extern);
    out.cost(accounts.headless_lang_internal);
    out.count(owners.len());
    for owner in owners {
        out.class(owner.class);
        out.summary(&owner.summary);
    }
    out.count(reports.len());
    for report in reports {
        out.put(&[report.parent.into()]);
        out.class(Class::Module(report.package));
    }
    out.count(records.len());
    for record in records {
        let place = record.place;
        out.class(place.class);
        out.put(&[record.report, place.file, place.name, place.line, place.column].map(f64::from));
        out.summary(&record.summary);
        record.calls.iter().for_each(|cost| out.cost(*cost));
    }
    out.count(links.len());
    for link in links {
        out.put(&[link.caller, link.callee, link.relation as u32].map(f64::from));
        out.summary(&link.summary);
    }
    Ok(out.finish())
}

pub fn of_model(profile: &CpuProfile, costs: &Costs, mut places: Places, heap_limit: f64) -> Result<Table> {
    let CpuProfile { frames, tree, samples, times, .. } = profile;
    let list = std::mem::take(&mut places.list);
    let count = 6 + 7 * list.len() + 9 * tree.len() + 2 * samples.len();
    let heap = HEAP_PER_NUMBER * (7 * list.len() + samples.len()) + HEAP_PER_NODE * tree.len();
    let texts: Vec<_> = frames.strings.iter().map(String::as_str).collect();
    let (mut out, texts_at) = Writer::new(places, &texts, count, heap, heap_limit)?;

    out.put(&[profile.start_time as f64, profile.end_time as f64]);
    out.count(list.len());
    for (place, frame) in list.iter().zip(&frames.list) {
        out.class(place.class);
        out.put(&[place.file, place.name, place.line, place.column].map(f64::from));
        out.put(&[frame.url, frame.script_id].map(|text| (texts_at + text as usize) as f64));
    }
    out.count(tree.len());
    out.count(samples.len());
    let aggregated = tree.aggregate(&costs.nodes, |_| false)?;
    let numbers = &mut out.numbers;
    numbers.extend(tree.ids.iter().map(|&id| id as f64));
    numbers.extend(tree.frames.iter().map(|&frame| f64::from(frame)));
    numbers.extend((0..tree.len()).map(|node| tree.parent(node).map_or(-1.0, |parent| parent as f64)));
    numbers.extend(tree.order().map(|node| node as f64));
    numbers.extend(costs.nodes.iter().map(|cost| cost.hits as f64));
    numbers.extend(costs.nodes.iter().chain(&aggregated).map(|cost| cost.time as f64));
    numbers.extend(costs.nodes.iter().flat_map(|cost| [cost.energy.cpu, cost.energy.ram]));
    numbers.extend(samples.iter().map(|&node| f64::from(node)));
    numbers.extend(times.iter().map(|&time| time as f64));
    Ok(out.finish())
}
