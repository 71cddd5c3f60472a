//! Recognises a file in another run, after its checkout has moved or its bundle has got a new hash.

use crate::memory::{HashMap, IndexSet};
use crate::profile::Owner;

/// How many files of one name are weighed as a moved file's earlier path.
const MAX_NAMESAKES: usize = 16;

/// The files of all the runs so far, each under one settled path.
#[derive(Default)]
pub struct Files {
    /// The project's files, by their last segment.
    by_name: HashMap<String, IndexSet<String>>,
    /// All files, by their path with the hashes taken out.
    by_stem: HashMap<String, IndexSet<String>>,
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

/// Bundlers write a hash as hexadecimal digits, or as eight letters and digits in upper or mixed case.
fn looks_like_hash(word: &str) -> bool {
    let is_hex = word.len() >= 6 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let has_digit = word.len() >= 6 && word.bytes().any(|byte| byte.is_ascii_digit());
    let has_capitals = word.len() == 8 && word.bytes().filter(u8::is_ascii_uppercase).count() > 2;
    is_hex || has_digit || has_capitals
}

/// The path without its hashes, if it has any.
fn stem(path: &str) -> Option<String> {
    let words = || path.split(['/', '\\', '.', '-', '_', '~', '?', '=']);
    let others = words().filter(|word| !looks_like_hash(word));
    words().any(looks_like_hash).then(|| others.collect::<Vec<_>>().join("/"))
}

/// A file of one run.
pub struct Settled {
    /// The path under which it is known in every run.
    pub path: String,
    /// Whether it is known under another hash.
    pub is_rehashed: bool,
}

impl Files {
    /// Settles the files of one more run. `overlap` takes a position in `files` and a known path, and tells how
    /// much the two have in common.
    pub fn add_run(&mut self, files: &[&str], overlap: &dyn Fn(usize, &str) -> usize) -> Vec<Settled> {
        let (checkout, known_checkout) = self.find_checkout(files);
        let in_known_checkout = |file: &&str| match (Owner::of(file), file.strip_prefix(&checkout)) {
            (Owner::Package(inside), _) => format!("node_modules/{}/{}", inside.folder_name, inside.file),
            (Owner::Project, Some(rest)) => format!("{known_checkout}{rest}"),
            _ => file.to_string(),
        };
        let paths: Vec<_> = files.iter().map(in_known_checkout).collect();

        let mut taken: IndexSet<_> = paths.iter().cloned().collect();
        let mut settled = Vec::new();
        for (position, path) in paths.into_iter().enumerate() {
            let lookalikes = self.with_other_hashes(&path).filter(|known| !taken.contains(*known));
            let scored = lookalikes.map(|known| (overlap(position, known), known));
            let best = scored.max().filter(|(shared, _)| *shared > 0);
            settled.push(match best {
                Some((_, known)) => {
                    taken.insert(known.clone());
                    Settled { path: known.clone(), is_rehashed: true }
                }
                None => Settled { path, is_rehashed: false },
            });
        }

        for Settled { path, .. } in &settled {
            if matches!(Owner::of(path), Owner::Project) {
                self.by_name.entry(last_segment(path).into()).or_default().insert(path.clone());
            }
            if let Some(stem) = stem(path) {
                self.by_stem.entry(stem).or_default().insert(path.clone());
            }
        }
        settled
    }

    /// Some known files whose paths differ from this one only in their hashes. None if it is known itself.
    fn with_other_hashes(&self, path: &str) -> impl Iterator<Item = &String> + use<'_> {
        let same_stem = stem(path).and_then(|stem| self.by_stem.get(&stem));
        same_stem.filter(|known| !known.contains(path)).into_iter().flatten().take(MAX_NAMESAKES)
    }

    /// The folder of this run's checkout, and the known folder that it stands for. The checkout has moved if one
    /// change of folder explains more files than staying put does. If it has not, both are empty.
    fn find_checkout(&self, files: &[&str]) -> (String, String) {
        let mut votes = HashMap::<_, usize>::default();
        let mut unmoved = 0;
        for &file in files.iter().filter(|file| matches!(Owner::of(file), Owner::Project)) {
            let Some(known) = self.by_name.get(last_segment(file)) else { continue };
            if known.contains(file) {
                unmoved += 1;
                continue;
            }
            for old in known.iter().take(MAX_NAMESAKES) {
                *votes.entry(differing_starts(file, old)).or_default() += 1;
            }
        }
        let winners = votes.into_iter().filter(|(_, count)| *count > unmoved);
        let best = winners.max_by_key(|&(folders, count)| (count, std::cmp::Reverse(folders)));
        best.map_or_else(Default::default, |((new, old), _)| (new.into(), old.into()))
    }
}

#[test]
fn takes_the_hashes_out_of_a_path() {
    for hashed in
        ["dist/app.3f9a1c7e.js", "dist/app-BxKqWmZt.js", "dist/app-7GQ2ZP4M.js", "dist/app.deadbeef.js"]
    {
        assert_eq!(stem(hashed).as_deref(), Some("dist/app/js"), "{hashed}");
    }
    assert_eq!(stem("src/UserList.js"), None);
}
