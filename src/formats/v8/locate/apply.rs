//! Moves the places of a V8 profile to their original files.

use std::sync::Arc;

use super::originals::{Function, Original, Originals};
use super::search::Search;
use super::{Finder, Mapped, folders, hint, in_memory, paths, stale};
use crate::Result;
use crate::memory::IndexSet;
use crate::profile::Warning;

impl<'a> Finder<'a> {
    pub(super) fn apply_source_maps(&mut self, profile_files: &[String]) -> Result {
        let (scripts, mut to_map) = (std::mem::take(&mut self.scripts), std::mem::take(&mut self.to_map));
        to_map.resize(scripts.len(), Vec::new());
        let functions = Vec::from_iter(to_map.iter().map(|places| self.functions_at(places)));
        let found = match &mut self.kept {
            Some(kept) => kept.originals(self.disk, &self.root, &scripts, &functions),
            None => self.search(&scripts, &functions, profile_files)?,
        };
        for ((script, places), originals) in scripts.iter().zip(to_map).zip(found) {
            self.move_places(script, &places, originals)?;
        }

        for ((script, id), places) in std::mem::take(&mut self.in_compiled) {
            let (script, compiled) = (&scripts[script as usize], &self.compiled[self.frames.text(id)]);
            let originals = compiled.originals(self.disk, script, &self.root, &self.functions_at(&places));
            self.move_places(script, &places, originals)?;
        }
        Ok(())
    }

    fn functions_at(&self, places: &[usize]) -> Vec<Function<'a>> {
        places.iter().map(|&place| Function::of(&self.frames.list[place], self.frames)).collect()
    }

    /// What its map says about each script. The folders of source maps come before the path in the profile.
    fn search(
        &mut self,
        scripts: &IndexSet<String>,
        functions: &[Vec<Function>],
        profile_files: &[String],
    ) -> Result<Vec<Originals>> {
        let map_folders = folders::resolve(&self.options.map_folders);
        let profiled = stale::time_of_profile(profile_files);
        let mut search = Search::new(self.disk, &self.reach, &self.root, scripts, functions);
        for (at, found) in folders::match_scripts(self.disk, &map_folders, scripts)?.iter().enumerate() {
            if !functions[at].is_empty() && !search.look_in_folders(at, found) {
                search.look_where_named(at, profiled);
            }
        }
        let found = search.finish();

        let warnings = &mut self.places.warnings;
        if !map_folders.is_empty() {
            warnings.extend(folders::warn_if_unused(&map_folders, &found));
        } else if !self.options.is_own_recording {
            warnings.extend(hint::for_scripts(self.disk, scripts, functions));
        }
        let files = (self.disk, &self.reach, self.root.as_str());
        warnings.extend(in_memory::warn_of_unmapped(files, self.frames, scripts, functions, &found));
        Ok(found)
    }

    /// Moves the places of one script. The owner of each file is found afresh, since bundles hold packages too.
    fn move_places(&mut self, script: &str, places: &[usize], originals: Originals) -> Result {
        let files: Vec<_> =
            originals.files.iter().map(|(path, _)| self.file_at(path, path)).collect::<Result<_>>()?;
        let path = Arc::<str>::from(originals.local_copy.as_deref().unwrap_or(script));
        for (&place, original) in places.iter().zip(originals.functions) {
            let Some(Original { file, source, position: (line, column), name }) = original else { continue };
            let name = name.map_or(Ok(self.places.list[place].name), |name| self.text(&name))?;
            self.places.list[place] =
                files[file].place(name, (line.saturating_add(1), column.saturating_add(1)));
            let (is_on_disk, lines) = (originals.files[file].1, originals.lines.clone());
            self.places
                .mapped
                .insert(place as u32, Mapped { script: path.clone(), is_on_disk, source, lines });
        }
        let warning = |message| Warning { file: paths::relative(&self.root, script), message };
        self.places.warnings.extend(originals.problem.map(warning));
        Ok(())
    }
}
