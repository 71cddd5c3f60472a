//! The folders whose files a profile may bring into a report.
//!
//! A source map holds names and paths, and a profile chooses which script's map is read. Nothing in a profile
//! proves where it was recorded: its paths, positions and times can all be made up. So its contents never decide.
//! Only the user's own choices do: the root, the folders of source maps, and where the profile's file lies.

use std::cell::OnceCell;
use std::env;
use std::path::{Path, PathBuf};

use super::disk::Disk;
use super::packages::MAX_MANIFEST_BYTES;
use super::paths;
use crate::formats::v8::ReadOptions;

/// The files that mark a package's folder, each with the member by which it declares workspaces.
const MANIFESTS: [(&str, &str); 2] = [("package.json", "workspaces"), ("deno.json", "workspace")];

/// The folders that one profile may read from. Their paths have had their links followed.
pub struct Reach<'a> {
    disk: &'a Disk<'a>,
    /// The project's folder. `None` if it is not on this machine.
    root: Option<PathBuf>,
    /// The folders that the caller has named as packages, or as holding source maps.
    named: Vec<PathBuf>,
    /// Whether the root is the working folder, which says less about the project than a root that was given.
    is_root_default: bool,
    is_own_recording: bool,
    profile_files: &'a [String],
    /// The projects around the root and the profile. They are looked for only once a file is outside the root.
    projects: OnceCell<Vec<Project>>,
}

enum Project {
    /// A package, or the workspace that it is part of.
    Marked(PathBuf),
    /// A folder with no manifest in it or above it. The projects below it are not part of it.
    Bare(PathBuf),
}

fn real(path: impl AsRef<Path>) -> Option<PathBuf> {
    path.as_ref().canonicalize().ok()
}

impl<'a> Reach<'a> {
    /// `root` is resolved. `profile_files` is empty if the profile came as bytes or as an object.
    pub fn new(disk: &'a Disk<'a>, root: &str, profile_files: &'a [String], options: &ReadOptions) -> Self {
        let local = |path: &str| paths::is_local(path).then(|| real(path)).flatten();
        let named = options.packages.keys().chain(&options.map_folders);
        let named = named.filter_map(|folder| local(&paths::resolve(root, folder)));
        let root = local(root);
        Self {
            disk,
            is_root_default: root == env::current_dir().ok().and_then(real),
            root,
            named: named.collect(),
            is_own_recording: options.is_own_recording,
            profile_files,
            projects: OnceCell::new(),
        }
    }

    /// Whether a script or a source map may be used. The file must be local.
    pub fn holds(&self, file: &str) -> bool {
        if self.is_own_recording {
            return true;
        }
        let Some(file) = real(file) else { return false };
        let is_in_project = |project: &Project| match project {
            Project::Marked(folder) => file.starts_with(folder),
            Project::Bare(folder) => {
                let mut between = file.ancestors().skip(1).take_while(|path| path != folder);
                file.starts_with(folder) && !between.any(|path| self.is_another_project(path, folder))
            }
        };
        self.root.iter().chain(&self.named).any(|folder| file.starts_with(folder))
            || self.is_root_default && self.projects().iter().any(is_in_project)
    }

    /// Whether a package's manifest may be used. Node.js also finds the root's packages in the folders above it.
    pub fn holds_manifest(&self, file: &str) -> bool {
        let mut above = self.root.iter().flat_map(|root| root.ancestors());
        let is_hoisted = |file: PathBuf| above.any(|folder| file.starts_with(folder.join("node_modules")));
        real(file).is_some_and(is_hoisted) || self.holds(file)
    }

    /// The projects of the working folder and of the profile's files.
    fn projects(&self) -> &[Project] {
        self.projects.get_or_init(|| {
            let of_root =
                self.root.as_deref().and_then(|root| self.package_around(root)).map(Project::Marked);
            let of_profiles =
                self.profile_files.iter().filter_map(|file| self.project_at(real(file)?.parent()?));
            of_root.into_iter().chain(of_profiles).collect()
        })
    }

    /// The project of the folder that a profile lies in.
    fn project_at(&self, folder: &Path) -> Option<Project> {
        if let Some(package) = self.package_around(folder) {
            return Some(Project::Marked(package));
        }
        // A folder above the root holds the root's neighbours too.
        let is_above_root = self.root.as_ref().is_some_and(|root| root.starts_with(folder));
        (!is_above_root && !is_shared(folder)).then(|| Project::Bare(folder.into()))
    }

    /// The package that holds a folder, or the workspace that holds that package.
    fn package_around(&self, folder: &Path) -> Option<PathBuf> {
        let candidates = |from| Path::ancestors(from).take_while(|path| !is_shared(path));
        let package = candidates(folder).find(|path| self.has_manifest(path) || self.is_workspace(path))?;
        Some(candidates(package).find(|path| self.is_workspace(path)).unwrap_or(package).into())
    }

    fn has_manifest(&self, folder: &Path) -> bool {
        MANIFESTS.iter().any(|(name, _)| self.disk.size(&path_in(folder, name)).is_ok())
    }

    fn is_workspace(&self, folder: &Path) -> bool {
        let declares = |(name, member): &(&str, &str)| {
            let has_member = |text: &str| {
                serde_json::from_str::<serde_json::Value>(text).is_ok_and(|json| json.get(member).is_some())
            };
            self.disk.with_text(&path_in(folder, name), MAX_MANIFEST_BYTES, has_member).unwrap_or(false)
        };
        self.disk.size(&path_in(folder, "pnpm-workspace.yaml")).is_ok() || MANIFESTS.iter().any(declares)
    }

    fn is_another_project(&self, folder: &Path, top: &Path) -> bool {
        let is_dependency = folder.starts_with(top.join("node_modules"));
        !is_dependency && (self.has_manifest(folder) || folder.join(".git").exists())
    }
}

/// Whether files from anywhere are saved in this folder or below path, so that it is never one project.
fn is_shared(folder: &Path) -> bool {
    let mut shared = [env::home_dir(), Some(env::temp_dir()), Some("/tmp".into())].into_iter().flatten();
    folder.parent().is_none() || shared.any(|path| real(path).is_some_and(|path| path.starts_with(folder)))
}

fn path_in(folder: &Path, name: &str) -> String {
    paths::resolve("/", &folder.join(name).to_string_lossy())
}
