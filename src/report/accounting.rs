//! Books each node's cost to a function in a report, and to the call that led there.
//!
//! A sample counts once for each distinct record, link and owner between its last cut and its leaf. A cut is
//! project code called directly by a package: its cost is not charged to anything above it.

use crate::formats::v8::{Class, Cost, Costs, Place, Places, Tree};
use crate::memory::{self, IndexSet, filled, intern};
use crate::{Code, Error, Result};

/// How deep calls between packages may nest. Each record lists the packages that lead to it, so the cost is the
/// square of this. V8 itself records only 255 frames.
const MAX_REPORT_DEPTH: u32 = 1024;

/// What a callee is to its caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// Project code, or code of the package whose report the caller is in.
    Intern,
    /// Code of another package.
    Extern,
    /// The runtime.
    LangInternal,
}

/// A package as reached from another report. Report 0 is the project's, and report `n` is at `n - 1` in
/// [`Accounts::reports`].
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

/// The calls from one record to another. Both are positions in [`Accounts::records`].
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

/// The costs of a record, a link or an owner.
#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    /// Of the samples that end in it.
    pub own: Cost,
    /// Of the samples that pass through it.
    pub aggregated: Cost,
    /// While the tree is walked and this is on the path, the cut that it was entered under.
    open_under: Option<u32>,
}

impl Summary {
    /// Charges a node's costs, and leaves in `saved` what `open_under` must be restored to.
    /// Returns whether this was not yet on the path, and so was charged for the whole subtree.
    fn enter(&mut self, own: Cost, subtree: Cost, cut: u32, saved: &mut Option<u32>) -> bool {
        self.own += own;
        *saved = self.open_under.replace(cut);
        let is_outermost = *saved != Some(cut);
        if is_outermost {
            self.aggregated += subtree;
        }
        is_outermost
    }
}

/// The result of [`account`].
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
    /// Whether there is no project code at or above it.
    is_headless: bool,
    /// What `open_under` was for its record, link and owner.
    saved: [Option<u32>; 3],
}

/// The accounts while they are being made, with the keys by which records and links are found again.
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
    // By node: its cost with that of its descendants, down to the next cuts.
    let subtree = tree.aggregate(&costs.nodes, is_cut)?;

    let mut ledger = Ledger::default();
    ledger.accounts.owners = blank_owners(places.packages.len())?;

    let mut path = Vec::<Step>::new();
    for node in tree.order() {
        while let Some(step) = path.pop_if(|step| Some(step.node) != tree.parent(node)) {
            ledger.leave(&step);
        }
        let (mut step, relation) =
            ledger.step(node, place(node), path.last()).map_err(|error| at_node(error, tree, node))?;
        if is_cut(node) {
            step.cut = node as u32;
        } else if let Some(caller) = path.last()
            && caller.class != Class::LangInternal
            && caller.record != step.record
        {
            step.link = Some(ledger.link(caller.record, step.record, relation)?);
        }
        ledger.enter(&mut step, costs.nodes[node], subtree[node]);
        memory::push(&mut path, step)?;
    }

    let mut accounts = ledger.accounts;
    rank_owners(&mut accounts)?;
    Ok(accounts)
}

/// Says where calls nest too deeply. Any other error is returned as it is.
fn at_node(error: Error, tree: &Tree, node: usize) -> Error {
    match error.code() {
        Code::TooDeep => Error::new(Code::TooDeep, format!("{} at node {}", error.cause(), tree.ids[node])),
        _ => error,
    }
}

/// The project, the runtime and each package, with no cost yet. Each is at its [`owner_index`].
fn blank_owners(package_count: usize) -> Result<Vec<Owner>> {
    let owner = |class| Owner { class, summary: Summary::default() };
    let mut owners = filled(owner(Class::Project), package_count + 2)?;
    for class in (0..package_count as u32).map(Class::Module).chain([Class::LangInternal]) {
        owners[owner_index(class)] = owner(class);
    }
    Ok(owners)
}

/// Drops the packages that have no record, and puts the owners in their final order.
fn rank_owners(accounts: &mut Accounts) -> Result {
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
    Ok(())
}

/// An owner's position while the tree is walked.
fn owner_index(class: Class) -> usize {
    match class {
        Class::Project => 0,
        Class::LangInternal => 1,
        Class::Module(package) => 2 + package as usize,
    }
}

impl Ledger {
    /// Finds a node's report and its record there, and what the node is to its caller.
    fn step(&mut self, node: usize, place: Place, caller: Option<&Step>) -> Result<(Step, Relation)> {
        let current = caller.map_or(0, |step| step.report);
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
                let position =
                    intern(&mut self.accounts.reports, Report { parent: current, package, depth })?;
                (position + 1, Relation::Extern)
            }
        };
        // Two copies of one version of a package are one package, so the full path is not compared.
        let record = intern(&mut self.record_keys, (report, Place { path: 0, ..place }))?;
        if record as usize == self.accounts.records.len() {
            let new = Record { report, place, summary: Summary::default(), calls: Default::default() };
            memory::push(&mut self.accounts.records, new)?;
        }
        let cut = caller.map_or(0, |step| step.cut);
        let is_headless = caller.is_none_or(|step| step.is_headless) && place.class != Class::Project;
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

    fn enter(&mut self, step: &mut Step, own: Cost, subtree: Cost) {
        let accounts = &mut self.accounts;
        let [for_record, for_link, for_owner] = &mut step.saved;
        accounts.total += own;
        accounts.records[step.record as usize].summary.enter(own, subtree, step.cut, for_record);
        accounts.owners[owner_index(step.class)].summary.enter(own, subtree, step.cut, for_owner);
        if let Some(link) = step.link.map(|link| &mut accounts.links[link as usize])
            && link.summary.enter(own, subtree, step.cut, for_link)
        {
            accounts.records[link.caller as usize].calls[link.relation as usize] += subtree;
        }
        if step.is_headless {
            match step.class {
                Class::LangInternal => accounts.headless_lang_internal += own,
                _ => accounts.headless_extern += own,
            }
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
