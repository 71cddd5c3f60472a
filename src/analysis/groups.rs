//! Sorts frames or labels into the named groups that become a report's rows.

use std::borrow::Cow;

use super::suggest::not_found;
use super::{Model, Tables};
use crate::Result;
use crate::memory::{self, Budget, HashMap, IndexSet};
use crate::pprof::{Label, Line, Location};

/// What frames are grouped by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum By {
    Function,
    Line,
    File,
    Package,
}

/// Distinct names. A group is known by its position here.
pub(super) struct Names {
    pub set: IndexSet<String>,
    budget: Budget,
}

impl Names {
    fn new(model: &Model) -> Self {
        Self { set: IndexSet::default(), budget: model.budget() }
    }

    pub fn add(&mut self, name: &str) -> Result<u32> {
        // Repeats are charged too, which bounds the time that one long, much used name can take.
        self.budget.charge(name.len())?;
        if let Some(known) = self.set.get_index_of(name) {
            return Ok(known as u32);
        }
        self.budget.charge(192)?;
        Ok(self.set.insert_full(name.to_owned()).0 as u32)
    }

    pub fn find(&self, what: &str, name: &str) -> Result<u32> {
        let absent = || not_found(what, name, &mut self.set.iter().map(Cow::from));
        self.set.get_index_of(name).map(|group| group as u32).ok_or_else(absent)
    }
}

/// The group of every line of every location. A location without lines has one.
pub(super) struct FrameGroups {
    pub names: Names,
    groups: Vec<u32>,
    /// Where each location's groups start, and then where the last one's end.
    starts: Vec<usize>,
}

impl FrameGroups {
    pub fn new(model: &Model, by: By) -> Result<Self> {
        let locations = &model.tables.profile.location;
        let (mut names, mut groups) = (Names::new(model), Vec::new());
        let mut starts = memory::with_capacity(locations.len() + 1)?;
        for location in locations {
            starts.push(groups.len());
            for at in 0..location.line.len().max(1) {
                let name = frame_name(&model.tables, location, location.line.get(at), by, &mut names.budget)?;
                memory::push(&mut groups, names.add(&name)?)?;
            }
        }
        starts.push(groups.len());
        Ok(Self { names, groups, starts })
    }

    /// Innermost first, and never empty.
    #[inline]
    pub fn of(&self, location: u32) -> &[u32] {
        &self.groups[self.starts[location as usize]..self.starts[location as usize + 1]]
    }

    /// Does what [`Self::along`] does, faster.
    #[inline]
    pub fn visit(&self, stack: &[u32], mut visit: impl FnMut(u32)) {
        let is_nothing_inlined = self.groups.len() + 1 == self.starts.len();
        for &location in stack {
            if is_nothing_inlined {
                visit(self.groups[location as usize]);
            } else {
                self.of(location).iter().copied().for_each(&mut visit);
            }
        }
    }

    /// Leaf first.
    #[inline]
    pub fn along<'a>(&'a self, stack: &'a [u32]) -> impl DoubleEndedIterator<Item = u32> + 'a {
        stack.iter().flat_map(|&location| self.of(location)).copied()
    }
}

/// Names a frame as Go's pprof does.
fn frame_name<'a>(
    tables: &'a Tables,
    location: &Location,
    line: Option<&Line>,
    by: By,
    budget: &mut Budget,
) -> Result<Cow<'a, str>> {
    let mut read = |index| budget.charge(tables.bytes(index).len()).map(|()| tables.text(index));
    let function = line.and_then(|line| tables.function(line.function_id));
    let (name, file) = function.map_or((0, 0), |function| (function.name, function.filename));
    let text = match by {
        By::Function => tables.text(name),
        By::File => tables.text(file),
        By::Package => package_of(&read(file)?).into(),
        By::Line => {
            let (name, file) = (tables.text(name), tables.text(file));
            let gap = if name.is_empty() { "" } else { " " };
            match line.map_or(0, |line| line.line) {
                0 if file.is_empty() => name,
                0 => format!("{name}{gap}{file}").into(),
                number => format!("{name}{gap}{file}:{number}").into(),
            }
        }
    };
    if !text.is_empty() {
        return Ok(text);
    }
    let binary = read(tables.mapping_of(location).map_or(0, |mapping| mapping.filename))?;
    Ok(match binary.rsplit(['/', '\\']).find(|part| !part.is_empty()) {
        Some(base_name) => format!("[{base_name}]").into(),
        None => "<unknown>".into(),
    })
}

/// The npm package that a file belongs to: the one after its last `node_modules`.
fn package_of(file: &str) -> String {
    if file.is_empty() || file.starts_with("node:") {
        return "(runtime)".into();
    }
    // From the file's folder upwards, remembering the two folders just below.
    let mut below = (None, None);
    for folder in file.rsplit(['/', '\\']).skip(1) {
        match (folder, below) {
            ("node_modules", (Some(scope), Some(name))) if str::starts_with(scope, '@') => {
                return format!("{scope}/{name}");
            }
            ("node_modules", (Some(name), _)) => return name.into(),
            _ => below = (Some(folder), below.0),
        }
    }
    "(project)".into()
}

/// The values that one label key has. A number reads as `512`, or with its unit as `512 bytes`.
pub(super) struct LabelGroups {
    pub names: Names,
    /// For each string, whether it is the key.
    is_key: Vec<bool>,
    groups: HashMap<Label, u32>,
}

impl LabelGroups {
    pub fn new(model: &Model, key: &str) -> Result<Self> {
        let tables = &model.tables;
        let is_key: Vec<bool> =
            tables.profile.string_table.iter().map(|text| String::from_utf8_lossy(text) == key).collect();
        let (mut names, mut groups) = (Names::new(model), HashMap::default());
        for label in model.samples.labels().iter().filter(|label| is_key[label.key as usize]) {
            if !groups.contains_key(label) {
                let name = match (label.str, label.num_unit) {
                    (0, 0) => label.num.to_string().into(),
                    (0, unit) => format!("{} {}", label.num, tables.text(unit)).into(),
                    (text, _) => tables.text(text),
                };
                names.budget.charge(96)?;
                groups.insert(label.clone(), names.add(&name)?);
            }
        }
        if groups.is_empty() {
            return Err(not_found("label", key, &mut model.label_keys().into_iter()));
        }
        Ok(Self { names, is_key, groups })
    }

    pub fn among<'a>(&'a self, labels: &'a [Label]) -> impl Iterator<Item = u32> + 'a {
        labels.iter().filter(|label| self.is_key[label.key as usize]).map(|label| self.groups[label])
    }
}

impl Model {
    /// Every label key in use, in the order of the string table.
    pub fn label_keys(&self) -> Vec<Cow<'_, str>> {
        let mut is_used = vec![false; self.tables.profile.string_table.len()];
        self.samples.labels().iter().for_each(|label| is_used[label.key as usize] = true);
        let keys = (0..).zip(is_used).filter(|(_, is_used)| *is_used).map(|(key, _)| self.tables.text(key));
        keys.collect::<IndexSet<_>>().into_iter().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::package_of;

    #[test]
    fn finds_the_innermost_package() {
        for (file, package) in [
            ("/app/node_modules/a/node_modules/b/lib/x.js", "b"),
            ("file:///app/node_modules/@scope/name/x.js", "@scope/name"),
            ("/app/node_modules/.pnpm/a@1.0.0/node_modules/a/x.js", "a"),
            (r"C:\app\node_modules\@scope\name\lib\x.js", "@scope/name"),
            ("/app/my_node_modules/a/x.js", "(project)"),
            ("node:internal/timers", "(runtime)"),
            ("", "(runtime)"),
        ] {
            assert_eq!(package_of(file), package, "{file}");
        }
    }
}
