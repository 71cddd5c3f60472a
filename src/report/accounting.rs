//! Books each node's cost to a function in a report, and to the call that led there.
//!
//! A sample counts once for each distinct record, link and owner between its last cut and its leaf. A cut is
//! project code called directly by a package: its cost is not charged to anything above it.

use crate::formats::v8::{Class, Cost, Costs, Place, Places, Tree};
use crate::memory::{self, IndexSet, filled, intern};
use crate::{Code, Error, Result};

/// Each record lists the packages that lead to it, so nesting costs its square. V8 records 255 frames.
const MAX_REPORT_DEPTH: u32 = 1024;

/// What a callee is to its caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Intern,
    Extern,
    LangInternal,
}

/// A package as reached from another report. Report 0 is the project's, and report `n` is at `n - 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Report {
    pub parent: u32,
    pub package: u32,
    pub depth: u32,
}

/// One function in one report.
#[derive(Clone, Debug)]
pub struct Record {
    pub report: u32,
    pub place: Place,
    pub summary: Summary,
    /// The aggregated cost of its outgoing links, by `Relation`.
    pub calls: [Cost; 3],
}

#[derive(Clone, Debug)]
pub struct Link {
    pub caller: u32,
    pub callee: u32,
    pub relation: Relation,
    pub summary: Summary,
}

/// The project, a package or the runtime, over all reports.
#[derive(Clone, Debug)]
pub struct Owner {
    pub class: Class,
    pub summary: Summary,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    pub own: Cost,
    pub aggregated: Cost,
    /// During the walk: the cut under which this is on the path.
    open_under: Option<u32>,
}

impl Summary {
    /// Returns whether this was not yet on the path, and so was charged for the whole subtree.
    fn enter(&mut self, own: Cost, kept: Cost, cut: u32, saved: &mut Option<u32>) -> bool {
        self.own += own;
        *saved = self.open_under.replace(cut);
        let is_outermost = *saved != Some(cut);
        if is_outermost {
            self.aggregated += kept;
        }
        is_outermost
    }
}

#[derive(Clone, Debug, Default)]
pub struct Accounts {
    pub total: Cost,
    pub reports: IndexSet<Report>,
    /// In the order of first visit, as are the links.
    pub records: Vec<Record>,
    pub links: Vec<Link>,
    /// The project, the packages from most self time to least, and the runtime.
    pub owners: Vec<Owner>,
    /// The self cost of packages with no project code above them.
    pub headless_extern: Cost,
    /// The same for the runtime.
    pub headless_lang_internal: Cost,
}

/// A node on the path from the root.
struct Step {
    node: usize,
    class: Class,
    report: u32,
    record: u32,
    link: Option<u32>,
    /// The nearest cut at or above it, or else the root.
    cut: u32,
    is_headless: bool,
    /// What `open_under` was for its record, link and owner.
    saved: [Option<u32>; 3],
}

#[derive(Default)]
struct Ledger {
    accounts: Accounts,
    record_keys: IndexSet<(u32, Place)>,
    link_keys: IndexSet<(u32, u32)>,
}

pub fn account(tree: &Tree, costs: &Costs, places: &Places) -> Result<Accounts> {
    let place = |node: usize| places.list[tree.frames[node] as usize];
    let is_cut = |node: usize| {
        let is_module = |parent| matches!(place(parent).class, Class::Module(_));
        place(node).class == Class::Project && tree.parent(node).is_some_and(is_module)
    };
    let kept = tree.aggregate(&costs.nodes, is_cut)?;

    let mut ledger = Ledger::default();
    let owner = |class| Owner { class, summary: Summary::default() };
    let owners = &mut ledger.accounts.owners;
    *owners = filled(owner(Class::Project), places.packages.len() + 2)?;
    for class in (0..places.packages.len() as u32).map(Class::Module).chain([Class::LangInternal]) {
        owners[owner_index(class)] = owner(class);
    }

    let mut path = Vec::<Step>::new();
    for node in tree.order() {
        while let Some(step) = path.pop_if(|step| Some(step.node) != tree.parent(node)) {
            ledger.leave(&step);
        }
        let too_deep = |error: Error| match error.code() {
            Code::TooDeep => {
                Error::new(Code::TooDeep, format!("{} at node {}", error.cause(), tree.ids[node]))
            }
            _ => error,
        };
        let (mut step, relation) = ledger.step(node, place(node), path.last()).map_err(too_deep)?;
        if is_cut(node) {
            step.cut = node as u32;
        } else if let Some(caller) = path.last()
            && caller.class != Class::LangInternal
            && caller.record != step.record
        {
            step.link = Some(ledger.link(caller.record, step.record, relation)?);
        }
        ledger.enter(&mut step, costs.nodes[node], kept[node]);
        memory::push(&mut path, step)?;
    }

    let mut accounts = ledger.accounts;
    // A bundle's package is unused once source maps have moved all its functions elsewhere.
    let mut is_used = filled(false, accounts.owners.len())?;
    accounts.records.iter().for_each(|record| is_used[owner_index(record.place.class)] = true);
    accounts
        .owners
        .retain(|owner| !matches!(owner.class, Class::Module(_)) || is_used[owner_index(owner.class)]);
    accounts.owners.sort_unstable_by_key(|owner| match owner.class {
        Class::Project => (i64::MIN, 0),
        Class::Module(package) => (-owner.summary.own.time, package),
        Class::LangInternal => (i64::MAX, 0),
    });
    Ok(accounts)
}

fn owner_index(class: Class) -> usize {
    match class {
        Class::Project => 0,
        Class::LangInternal => 1,
        Class::Module(package) => 2 + package as usize,
    }
}

impl Ledger {
    /// Makes a node's transition: finds its report, and its record there.
    fn step(&mut self, node: usize, place: Place, caller: Option<&Step>) -> Result<(Step, Relation)> {
        let (current, cut, is_headless) =
            caller.map_or((0, 0, true), |step| (step.report, step.cut, step.is_headless));
        let nested = current.checked_sub(1).map(|index| self.accounts.reports[index as usize]);
        let (report, relation) = match place.class {
            Class::LangInternal => (current, Relation::LangInternal),
            Class::Project => (0, Relation::Intern),
            Class::Module(package) if nested.is_some_and(|report| report.package == package) => {
                (current, Relation::Intern)
            }
            Class::Module(package) => {
                let depth = nested.map_or(1, |report| report.depth + 1);
                if depth > MAX_REPORT_DEPTH {
                    let cause = format!("calls between packages nest more than {MAX_REPORT_DEPTH} deep");
                    return Err(Error::new(Code::TooDeep, cause));
                }
                (
                    intern(&mut self.accounts.reports, Report { parent: current, package, depth })? + 1,
                    Relation::Extern,
                )
            }
        };
        // Two copies of one version of a package are one package, so the full path is not compared.
        let record = intern(&mut self.record_keys, (report, Place { path: 0, ..place }))?;
        if record as usize == self.accounts.records.len() {
            let new = Record { report, place, summary: Summary::default(), calls: Default::default() };
            memory::push(&mut self.accounts.records, new)?;
        }
        let is_headless = is_headless && place.class != Class::Project;
        let step =
            Step { node, class: place.class, report, record, link: None, cut, is_headless, saved: [None; 3] };
        Ok((step, relation))
    }

    fn link(&mut self, caller: u32, callee: u32, relation: Relation) -> Result<u32> {
        let link = intern(&mut self.link_keys, (caller, callee))?;
        if link as usize == self.accounts.links.len() {
            memory::push(
                &mut self.accounts.links,
                Link { caller, callee, relation, summary: Summary::default() },
            )?;
        }
        Ok(link)
    }

    fn enter(&mut self, step: &mut Step, own: Cost, kept: Cost) {
        let accounts = &mut self.accounts;
        let [for_record, for_link, for_owner] = &mut step.saved;
        accounts.total += own;
        accounts.records[step.record as usize].summary.enter(own, kept, step.cut, for_record);
        accounts.owners[owner_index(step.class)].summary.enter(own, kept, step.cut, for_owner);
        if let Some(link) = step.link.map(|link| &mut accounts.links[link as usize])
            && link.summary.enter(own, kept, step.cut, for_link)
        {
            accounts.records[link.caller as usize].calls[link.relation as usize] += kept;
        }
        match step.class {
            _ if !step.is_headless => {}
            Class::LangInternal => accounts.headless_lang_internal += own,
            _ => accounts.headless_extern += own,
        }
    }

    fn leave(&mut self, step: &Step) {
        let [for_record, for_link, for_owner] = step.saved;
        self.accounts.records[step.record as usize].summary.open_under = for_record;
        self.accounts.owners[owner_index(step.class)].summary.open_under = for_owner;
        if let Some(link) = step.link {
            self.accounts.links[link as usize].summary.open_under = for_link;
        }
    }
}
