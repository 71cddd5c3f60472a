//! Gives functions the names and places that they have in another version of the program.

use super::ids::Ids;
use super::{FrameGroups, Model, Sample};
use crate::pprof::Function;
use crate::{Result, memory};

/// What a definition is called in the other version, and how far it has moved.
#[derive(Clone, Debug)]
pub struct Redefinition {
    pub name: String,
    pub file: String,
    pub lines_down: i64,
}

/// A line that is unknown stays so.
fn moved(line: i64, lines_down: i64) -> i64 {
    if line > 0 { line.saturating_add(lines_down).max(1) } else { line }
}

impl Model {
    /// `changes` has an entry for each of `definitions`, which are this model's.
    pub fn redefined(&self, definitions: &FrameGroups, changes: &[Option<Redefinition>]) -> Result<Self> {
        let mut model = self.copy()?;
        let mut budget = self.budget();
        let tables = model.tables_mut()?;
        let mut functions = std::mem::take(&mut tables.profile.function);
        let mut locations = std::mem::take(&mut tables.profile.location);
        // Functions are numbered anew, so that there are free ids for those that are added.
        functions.iter_mut().zip(1..).for_each(|(function, id)| function.id = id);
        let mut new_ids = memory::filled(None, changes.len())?;

        for (location, position) in locations.iter_mut().zip(0..) {
            for (line, &definition) in location.line.iter_mut().zip(definitions.of(position)) {
                let Some(old_position) = tables.function_ids.position(line.function_id) else { continue };
                line.function_id = u64::from(old_position) + 1;
                let Some(change) = &changes[definition as usize] else { continue };
                line.line = moved(line.line, change.lines_down);
                if new_ids[definition as usize].is_none() {
                    let old = &functions[old_position as usize];
                    budget.charge(change.name.len() + change.file.len())?;
                    let name = tables.append(&change.name);
                    let function = Function {
                        id: functions.len() as u64 + 1,
                        name,
                        system_name: if old.system_name == old.name { name } else { old.system_name },
                        filename: tables.append(&change.file),
                        start_line: moved(old.start_line, change.lines_down),
                    };
                    new_ids[definition as usize] = Some(function.id);
                    budget.push(&mut functions, function)?;
                }
                line.function_id = new_ids[definition as usize].unwrap_or(line.function_id);
            }
        }
        tables.function_ids = Ids::Sequential(functions.len() as u64);
        tables.profile.function = functions;
        tables.profile.location = locations;

        for tick in std::mem::take(&mut model.ticks).iter() {
            let [sample, line] = [tick.stack[0], tick.stack[1]];
            let leaf = definitions.of(model.samples.get(sample as usize).stack[0])[0];
            let lines_down = changes[leaf as usize].as_ref().map_or(0, |change| change.lines_down);
            let line = moved(line.into(), lines_down).try_into().unwrap_or(line);
            model.ticks.push(Sample { stack: &[sample, line], ..tick }, &mut budget)?;
        }
        Ok(model)
    }
}
