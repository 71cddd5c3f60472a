//! Large results as named columns. A text is a position in `strings`.

use napi_derive::napi;

use crate::formats::v8::{Accountable, Class, Cost, Costs, CpuProfile, Place, Places};
use crate::node::Columns;
use crate::report::accounting::{Accounts, Summary};
use crate::{Result, memory};

/// Adds a column for each name, with one number for each of `$rows`.
macro_rules! columns {
    ($table:expr, $rows:expr, |$row:pat_param| $($name:literal: $number:expr),+) => {{
        $($table.add($name, &mut $rows.map(|$row| $number as f64))?;)+
    }};
}

/// The most heap that a number takes: a field, and a box if it is not a small integer.
const HEAP_PER_NUMBER: usize = 28;
const HEAP_PER_STRING: usize = 40;
/// A model's node as an object, with its energy pair and its entries in lists.
const HEAP_PER_NODE: usize = 200;

#[napi(object, object_from_js = false)]
pub struct Warning {
    pub file: String,
    pub message: String,
}

#[napi(object, object_from_js = false)]
pub struct Package {
    pub name: String,
    pub version: String,
    pub label: String,
}

#[napi(object, object_from_js = false)]
pub struct Texts {
    pub strings: Vec<String>,
    pub packages: Vec<Package>,
    pub warnings: Vec<Warning>,
}

#[napi(object, object_from_js = false)]
pub struct AccountTable {
    pub texts: Texts,
    pub totals: Columns,
    pub headless: Columns,
    pub owners: Columns,
    pub reports: Columns,
    pub records: Columns,
    pub links: Columns,
}

#[napi(object, object_from_js = false)]
pub struct NodeTable {
    pub texts: Texts,
    pub start_time: i64,
    pub end_time: i64,
    pub locations: Columns,
    pub nodes: Columns,
    pub samples: Columns,
}

/// `heap` is what JavaScript will need for all but the strings.
fn texts(places: Places, more: &[&String], heap: usize, heap_limit: usize) -> Result<Texts> {
    let strings: Vec<_> = places.strings.into_iter().chain(more.iter().map(|&text| text.clone())).collect();
    if heap + strings.iter().map(|text| HEAP_PER_STRING + 2 * text.len()).sum::<usize>() > heap_limit {
        return Err(memory::past_heap("the result", heap_limit, ""));
    }
    let packages = places.packages.into_iter().map(|it| Package {
        label: it.to_string(),
        name: it.name,
        version: it.version,
    });
    let warnings = places.warnings.into_iter().map(|it| Warning { file: it.file, message: it.message });
    Ok(Texts { strings, packages: packages.collect(), warnings: warnings.collect() })
}

/// A position in `packages`, or -1 for the project and -2 for the runtime.
fn owner(class: Class) -> i64 {
    match class {
        Class::Module(package) => package.into(),
        Class::Project => -1,
        Class::LangInternal => -2,
    }
}

fn add_places(table: &mut Columns, places: impl ExactSizeIterator<Item = Place> + Clone) -> Result {
    columns!(table, places.clone(), |it| "owner": owner(it.class), "file": it.file, "name": it.name, "line": it.line, "column": it.column);
    Ok(())
}

/// A column of each measure for each prefix. `cost` takes a row and the position of a prefix.
fn add_costs(
    table: &mut Columns,
    prefixes: &[&str],
    count: usize,
    cost: &dyn Fn(usize, usize) -> Cost,
) -> Result {
    for (measure, name) in ["CPUTime", "CPUEnergyConsumption", "RAMEnergyConsumption"].into_iter().enumerate()
    {
        let pick = |Cost { time, energy, .. }| [time as f64, energy.cpu, energy.ram][measure];
        for (kind, prefix) in prefixes.iter().enumerate() {
            table.add(&format!("{prefix}{name}"), &mut (0..count).map(|at| pick(cost(at, kind))))?;
        }
    }
    Ok(())
}

fn usage<'a>(count: usize, summary: &dyn Fn(usize) -> &'a Summary) -> Result<Columns> {
    let mut table = Columns::default();
    columns!(table, 0..count, |at| "profilerHits": summary(at).own.hits);
    add_costs(&mut table, &["self", "aggregated"], count, &|at, kind| {
        [summary(at).own, summary(at).aggregated][kind]
    })?;
    Ok(table)
}

pub fn of_accounts(all: &Accounts, profile: Accountable, heap_limit: usize) -> Result<AccountTable> {
    let Accountable { costs, places, lead_in, idle_time, .. } = profile;
    let [mut totals, mut headless, mut reports] = <[Columns; 3]>::default();
    let (total, left) = (all.total, costs.unattributed.unwrap_or_default());
    columns!(totals, 0..1, |_| "profilerHits": total.hits, "cpuTime": total.time);
    columns!(totals, 0..1, |_| "leadInTime": lead_in, "idleTime": idle_time);
    columns!(totals, 0..1, |_| "cpuEnergy": total.energy.cpu, "ramEnergy": total.energy.ram);
    columns!(totals, 0..1, |_| "unattributedCpuEnergy": left.cpu, "unattributedRamEnergy": left.ram);
    add_costs(&mut headless, &["extern", "langInternal"], 1, &|_, kind| {
        [all.headless_extern, all.headless_lang_internal][kind]
    })?;
    columns!(reports, all.reports.iter(), |it| "parent": it.parent, "package": it.package);

    let mut owners = usage(all.owners.len(), &|at| &all.owners[at].summary)?;
    columns!(owners, all.owners.iter(), |it| "owner": owner(it.class));
    let mut links = usage(all.links.len(), &|at| &all.links[at].summary)?;
    columns!(links, all.links.iter(), |it| "caller": it.caller, "callee": it.callee, "kind": it.relation as u32);
    let mut records = usage(all.records.len(), &|at| &all.records[at].summary)?;
    columns!(records, all.records.iter(), |it| "report": it.report);
    add_places(&mut records, all.records.iter().map(|record| record.place))?;
    let relations = ["intern", "extern", "langInternal"];
    add_costs(&mut records, &relations, all.records.len(), &|at, relation| all.records[at].calls[relation])?;

    let numbers: usize = [&owners, &reports, &records, &links]
        .iter()
        .flat_map(|table| &table.0)
        .map(|(_, column)| column.0.len())
        .sum();
    let report_lists: usize =
        all.reports.iter().map(|report| size_of::<usize>() * report.depth as usize).sum();
    let texts = texts(places, &[], HEAP_PER_NUMBER * numbers + report_lists, heap_limit)?;
    Ok(AccountTable { texts, totals, headless, owners, reports, records, links })
}

pub fn of_nodes(profile: &CpuProfile, costs: &Costs, places: Places, heap_limit: usize) -> Result<NodeTable> {
    let (CpuProfile { frames, tree, start_time, end_time, .. }, first) =
        (profile, places.strings.len() as u32);
    let [mut locations, mut nodes, mut samples] = <[Columns; 3]>::default();
    add_places(&mut locations, places.list.iter().copied())?;
    columns!(locations, frames.list.iter(), |it| "url": first + it.url, "scriptId": first + it.script_id);

    let aggregated = tree.aggregate(&costs.nodes, |_| false)?;
    columns!(nodes, 0..tree.len(), |at| "id": tree.ids[at], "location": tree.frames[at], "hits": costs.nodes[at].hits);
    columns!(nodes, 0..tree.len(), |at| "parent": tree.parent(at).map_or(-1, |parent| parent as i64));
    columns!(nodes, 0..tree.len(), |at| "selfTime": costs.nodes[at].time, "aggregatedTime": aggregated[at].time);
    columns!(nodes, tree.order(), |node| "order": node);
    let energy = |at: usize| [costs.nodes[at / 2].energy.cpu, costs.nodes[at / 2].energy.ram][at % 2];
    nodes.add("energies", &mut (0..2 * tree.len()).map(energy))?;
    let spans = profile.spans()?;
    let number = |at: usize| {
        let span = spans[at / 4];
        [span.node.into(), span.start, span.end, span.is_idle.into()][at % 4] as f64
    };
    samples.add("spans", &mut (0..4 * spans.len()).map(number))?;

    let heap =
        HEAP_PER_NUMBER * (locations.0.len() * places.list.len() + spans.len()) + HEAP_PER_NODE * tree.len();
    let texts = texts(places, &Vec::from_iter(&frames.strings), heap, heap_limit)?;
    Ok(NodeTable { texts, start_time: *start_time, end_time: *end_time, locations, nodes, samples })
}
