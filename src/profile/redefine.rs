//! Gives functions the names and places that they have in another version of the program.

use super::ids::Ids;
use super::{FrameGroups, LineShare, Model, Tables};
use crate::Result;
use crate::memory::{self, Budget};
use crate::pprof::Function;

/// What a definition is called in the other version, and how far it has moved.
#[derive(Clone, Debug)]
pub struct Redefinition {
    pub name: String,
    pub file: String,
    pub lines_down: i64,
}

impl Redefinition {
    /// Where a line of the definition is in the other version. A line that is unknown stays so.
    fn move_line(&self, line: i64) -> i64 {
        if line > 0 { line.saturating_add(self.lines_down).max(1) } else { line }
    }

    /// The function that takes the place of `old`. Its strings are added to `tables`.
    fn apply(&self, old: &Function, id: u64, tables: &mut Tables) -> Function {
        let name = tables.append(&self.name);
        Function {
            id,
            name,
            system_name: if old.system_name == old.name { name } else { old.system_name },
            filename: tables.append(&self.file),
            start_line: self.move_line(old.start_line),
        }
    }
}

impl Model {
    /// A copy with some definitions changed. `definitions` are this model's, and `changes` has an entry for each.
    pub fn redefined(&self, definitions: &FrameGroups, changes: &[Option<Redefinition>]) -> Result<Self> {
        let mut model = self.copy()?;
        let budget = &mut self.budget();
        redefine_functions(model.tables_mut()?, definitions, changes, budget)?;

        for mut share in std::mem::take(&mut model.line_shares).iter() {
            let leaf = model.samples.get(share.sample as usize).stack[0];
            let innermost = definitions.of(leaf)[0];
            if let Some(change) = &changes[innermost as usize] {
                let line = change.move_line(share.line.into()).try_into().unwrap_or(share.line);
                share = LineShare { line, ..share };
            }
            model.line_shares.push(share, budget)?;
        }
        Ok(model)
    }
}

/// Adds a function for each changed definition, and points that definition's lines at it.
fn redefine_functions(
    tables: &mut Tables,
    definitions: &FrameGroups,
    changes: &[Option<Redefinition>],
    budget: &mut Budget,
) -> Result {
    let mut functions = std::mem::take(&mut tables.profile.function);
    let mut locations = std::mem::take(&mut tables.profile.location);
    // Functions are numbered anew, so that there are free ids for those that are added.
    for (function, id) in functions.iter_mut().zip(1..) {
        function.id = id;
    }

    // For each definition, the id of the function that was added for it.
    let mut added_ids = memory::filled(None, changes.len())?;
    for (location, position) in locations.iter_mut().zip(0..) {
        for (line, &definition) in location.line.iter_mut().zip(definitions.of(position)) {
            let Some(old_position) = tables.function_ids.position(line.function_id) else { continue };
            let Some(change) = &changes[definition as usize] else {
                line.function_id = u64::from(old_position) + 1;
                continue;
            };
            line.line = change.move_line(line.line);
            line.function_id = match added_ids[definition as usize] {
                Some(id) => id,
                None => {
                    let id = functions.len() as u64 + 1;
                    budget.charge(change.name.len() + change.file.len())?;
                    let function = change.apply(&functions[old_position as usize], id, tables);
                    budget.push(&mut functions, function)?;
                    added_ids[definition as usize] = Some(id);
                    id
                }
            };
        }
    }
    tables.function_ids = Ids::Sequential(functions.len() as u64);
    tables.profile.function = functions;
    tables.profile.location = locations;
    Ok(())
}
