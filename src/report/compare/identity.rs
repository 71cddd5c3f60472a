//! Knows a function again in another run, after its checkout or its line has moved.

use serde::Serialize;

use crate::Result;
use crate::memory::{self, HashMap, IndexSet, intern, intern_text};
use crate::profile::Owner;

/// Files of one name that are weighed as a moved file's old self.
const MAX_NAMESAKES: usize = 16;

/// A file with more anonymous functions than this has them matched by position alone.
const MAX_ALIGNED: usize = 1000;

/// As the latest run has it.
#[derive(Clone, Default, Serialize)]
pub struct Place {
    name: String,
    file: String,
    /// The one with the most flat value.
    line: i64,
}

/// An anonymous function's name holds its position, so it is known by that, on one side only.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Key {
    file: u32,
    name: u32,
    is_next: bool,
    position: Option<(u32, u32)>,
}

#[derive(Default)]
pub struct Identities {
    texts: IndexSet<String>,
    /// The project's files so far, by their last segment.
    files: HashMap<String, IndexSet<String>>,
    /// The folder of this run's checkout, and the one that it stands for.
    checkout: (String, String),
    keys: IndexSet<Key>,
    /// For each key, also the sum of its values.
    places: Vec<(Place, f64)>,
}

fn last_segment(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// What is left of each path without the segments that both end in.
fn differing_starts<'a, 'b>(a: &'a str, b: &'b str) -> (&'a str, &'b str) {
    let segments = |path| str::split_inclusive(path, ['/', '\\']).rev();
    let shared: usize = segments(a).zip(segments(b)).take_while(|(a, b)| a == b).map(|(a, _)| a.len()).sum();
    (&a[..a.len() - shared], &b[..b.len() - shared])
}

/// The line and column in our `(anonymous app.js:12:5)`, or in dd-trace's `(anonymous:L#12:C#5)`.
fn position_in(name: &str) -> Option<(u32, u32)> {
    let mut parts = name.strip_prefix("(anonymous")?.strip_suffix(')')?.rsplit(':');
    let mut number = || parts.next()?.trim_start_matches(['L', 'C', '#']).parse().ok();
    number().and_then(|column| Some((number()?, column)))
}

impl Identities {
    /// The checkout has moved if one change of folder explains more of these files than staying put does.
    pub fn begin_run(&mut self, files: &mut dyn Iterator<Item = &str>) {
        let files: IndexSet<_> = files.filter(|file| matches!(Owner::of(file), Owner::Project)).collect();
        let (mut votes, mut unmoved) = (HashMap::<_, usize>::default(), 0);
        for (file, known) in
            files.iter().filter_map(|&file| Some((file, self.files.get(last_segment(file))?)))
        {
            unmoved += usize::from(known.contains(file));
            for old in known.iter().take(if known.contains(file) { 0 } else { MAX_NAMESAKES }) {
                *votes.entry(differing_starts(file, old)).or_default() += 1;
            }
        }
        let best = votes
            .into_iter()
            .filter(|(_, count)| *count > unmoved)
            .max_by_key(|&(folders, count)| (count, std::cmp::Reverse(folders)));
        self.checkout = best.map_or_else(Default::default, |((new, old), _)| (new.into(), old.into()));
        for file in files {
            let file = self.settled(file);
            self.files.entry(last_segment(&file).into()).or_default().insert(file);
        }
    }

    fn settled(&self, file: &str) -> String {
        match (Owner::of(file), file.strip_prefix(&self.checkout.0)) {
            (Owner::Package(inside), _) => format!("node_modules/{}/{}", inside.folder_name, inside.file),
            (Owner::Project, Some(rest)) => format!("{}{rest}", self.checkout.1),
            _ => file.into(),
        }
    }

    pub fn add(&mut self, name: &str, file: &str, line: i64, is_next: bool, value: f64) -> Result<u32> {
        let (position, settled) = (position_in(name), self.settled(file));
        let key = Key {
            file: intern_text(&mut self.texts, &settled)?,
            name: intern_text(&mut self.texts, if position.is_some() { "" } else { name })?,
            is_next: is_next && position.is_some(),
            position,
        };
        let identity = intern(&mut self.keys, key)? as usize;
        memory::reserve(&mut self.places, 1)?;
        self.places.resize(self.keys.len(), Default::default());
        self.places[identity] =
            (Place { name: name.into(), file: file.into(), line }, self.places[identity].1 + value.abs());
        Ok(identity as u32)
    }

    /// The functions, and the position among them of each identity.
    pub fn finish(self) -> Result<(Vec<Place>, Vec<u32>)> {
        let mut anonymous: Vec<_> =
            self.keys.iter().copied().zip(0..).filter(|(key, _)| key.position.is_some()).collect();
        crate::sort::by_key(&mut anonymous, |it| *it)?;
        let mut successors = memory::collect(0..self.keys.len())?;
        for file in anonymous.chunk_by(|a, b| a.0.file == b.0.file) {
            let (base, next) = file.split_at(file.partition_point(|(key, _)| !key.is_next));
            self.align(base, next, &mut |old, new| successors[old] = new);
        }
        let (mut places, mut positions) = (Vec::new(), memory::filled(0, successors.len())?);
        for (at, (place, _)) in self.places.into_iter().enumerate().filter(|(at, _)| successors[*at] == *at) {
            positions[at] = places.len() as u32;
            memory::push(&mut places, place)?;
        }
        Ok((places, memory::collect(successors.iter().map(|&at| positions[at]))?))
    }

    /// Edits keep functions in their order. Of the pairings that do, this takes the one that explains the
    /// most value, and more so where a line or a column is unchanged.
    fn align(&self, base: &[(Key, usize)], next: &[(Key, usize)], pair: &mut dyn FnMut(usize, usize)) {
        if base.len().max(next.len()) > MAX_ALIGNED {
            let twin = |key: Key| self.keys.get_index_of(&Key { is_next: true, ..key });
            return base.iter().for_each(|&(key, old)| twin(key).into_iter().for_each(|new| pair(old, new)));
        }
        let gain = |i: usize, j: usize| {
            let ([(a, old), (b, new)], same) =
                ([base[i], next[j]], |is_same: bool| f64::from(u8::from(is_same)));
            let ((line, column), (new_line, new_column)) =
                (a.position.unwrap_or_default(), b.position.unwrap_or_default());
            self.places[old].1.min(self.places[new].1)
                * (1.0 + same(line == new_line) + same(column == new_column))
        };
        let mut best = vec![vec![0.0f64; next.len() + 1]; base.len() + 1];
        for (i, j) in (0..base.len()).flat_map(|i| (0..next.len()).map(move |j| (i, j))) {
            best[i + 1][j + 1] = (best[i][j] + gain(i, j)).max(best[i][j + 1]).max(best[i + 1][j]);
        }
        let (mut i, mut j) = (base.len(), next.len());
        while i > 0 && j > 0 {
            if best[i][j] == best[i - 1][j] {
                i -= 1;
            } else if best[i][j] == best[i][j - 1] {
                j -= 1;
            } else {
                (i, j) = (i - 1, j - 1);
                pair(base[i].1, next[j].1);
            }
        }
    }
}
