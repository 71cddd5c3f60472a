//! Who owns a file of a Go program. Its path is that on the machine that built it, or with `-trimpath` an import path.

use super::{InPackage, Owner};

/// The folders at the top of Go's standard library.
const LIBRARY_FOLDERS: &str = "archive bufio bytes cmp compress container context crypto database debug embed encoding \
    errors expvar flag fmt go hash html image index internal io iter log maps math mime net os path plugin reflect \
    regexp runtime slices sort strconv strings structs sync syscall testing text time unicode unique vendor weak";

const MODULE_CACHE: &str = "/pkg/mod/";

/// `None` if it is no file of Go's own or of a module that was downloaded.
pub fn owner_of(file: &str) -> Option<Owner<'_>> {
    if !file.ends_with(".go") && !file.ends_with(".s") {
        return None;
    }
    let in_installation = file.match_indices("/src/").any(|(start, marker)| {
        may_be_installation(&file[..start]) && starts_with_library_folder(&file[start + marker.len()..])
    });
    if in_installation || starts_with_library_folder(file) {
        return Some(Owner::Runtime);
    }
    module_of(file).map(Owner::Package)
}

fn starts_with_library_folder(path: &str) -> bool {
    path.split_once('/').is_some_and(|(first, _)| LIBRARY_FOLDERS.split(' ').any(|folder| folder == first))
}

/// Whether a folder is named as `GOROOT` is by Go's installers and by package managers: `go`, `go-1.22` or
/// `go1.22.0`, perhaps with a version and a platform or `libexec` below it.
fn may_be_installation(folder: &str) -> bool {
    let is_go = |name: &str| {
        let rest = name.strip_prefix("golang").or_else(|| name.strip_prefix("go"));
        rest.is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
    };
    let is_below_go = |name: &&str| {
        name.starts_with(|first: char| first.is_ascii_digit()) || ["x64", "arm64", "libexec"].contains(name)
    };
    let name = folder.rsplit('/').find(|name| !is_below_go(name));
    name.is_some_and(|name| is_go(name) || name.starts_with("toolchain@"))
}

/// A downloaded module's folder is its import path, `@` and its version.
fn module_of(file: &str) -> Option<InPackage<'_>> {
    let start = match file.rfind(MODULE_CACHE) {
        Some(cache) => cache + MODULE_CACHE.len(),
        None if file.starts_with('/') || file.contains(':') => return None,
        None => 0,
    };
    let version = start + file[start..].find("@v")?;
    let end = version + file[version..].find('/')?;
    Some(InPackage { folder: &file[..end], folder_name: &file[start..version], file: &file[end + 1..] })
}
