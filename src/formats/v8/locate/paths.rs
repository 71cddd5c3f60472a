//! Paths as text with `/` separators. A profile may come from another system, so `std::path` does not apply.

use crate::profile::SCRIPT_EXTENSIONS;

/// The longest path that any system has. A longer URL, such as a `data:` one, is only a name.
pub const MAX_PATH: usize = 4096;

/// The path that a URL's path stands for: without its query, its fragment and its escapes.
pub fn decode_url_path(url: &str) -> String {
    let path = url.split(['?', '#']).next().unwrap_or(url);
    percent_encoding::percent_decode_str(path).decode_utf8_lossy().into()
}

/// Whether it starts with a drive of Windows, such as `C:`.
fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':'] | [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

/// Whether it starts with a scheme, such as `file:`. A single letter is a drive.
pub fn has_scheme(url: &str) -> bool {
    let is_in_scheme = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
    let length = url.bytes().take_while(is_in_scheme).count();
    length > 1 && url[length..].starts_with(':')
}

/// Splits off `/`, `C:/`, or the `//` of a network share. A relative path has none.
fn split_anchor(path: &str) -> (&str, &str) {
    let slashes = path.bytes().take(2).take_while(|&byte| byte == b'/').count();
    let length = if has_drive(path) { path.len().min("C:/".len()) } else { slashes };
    path.split_at(length)
}

/// `path` from the folder `base`, without `.` and `..`.
pub fn resolve(base: &str, path: &str) -> String {
    let path = path.replace('\\', "/");
    // Windows marks a long path like this.
    let path = path.strip_prefix("//?/").filter(|rest| has_drive(rest)).unwrap_or(&path);
    let (own_anchor, rest) = split_anchor(path);
    let (anchor, folder) = if own_anchor.is_empty() { split_anchor(base) } else { (own_anchor, "") };
    let mut segments = Vec::new();
    for segment in folder.split('/').chain(rest.split('/')) {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()),
            _ => segments.push(segment),
        }
    }
    let slash = if anchor.ends_with(':') { "/" } else { "" };
    format!("{}{slash}{}", anchor.to_ascii_uppercase(), segments.join("/"))
}

pub fn parent(path: &str) -> String {
    resolve(path, "..")
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Whether the path has the extension of a file that an engine runs as it is.
pub fn is_javascript(path: &str) -> bool {
    SCRIPT_EXTENSIONS.iter().any(|extension| path.ends_with(extension))
}

/// The ends of a path, longest first, each starting after a `/`. If there is a `node_modules` from the byte
/// `from` on, each end keeps the last one, so that a package's `index.js` is not taken for any other.
pub fn ends(path: &str, from: usize) -> impl Iterator<Item = &str> {
    let package = path.rfind("/node_modules/").filter(|&start| start >= from);
    let slashes = path.match_indices('/').map(|(at, _)| at);
    slashes.take_while(move |&at| package.is_none_or(|start| at <= start)).map(|at| &path[at + 1..])
}

/// How many segments two paths share at their ends.
pub fn shared_segments(a: &str, b: &str) -> usize {
    a.rsplit('/').zip(b.rsplit('/')).take_while(|(a, b)| a == b).count()
}

/// How to get from the folder `base` to `path`. Both are resolved. With no way there, `path` is kept.
pub fn relative(base: &str, path: &str) -> String {
    let (base_anchor, base_rest) = split_anchor(base);
    let (anchor, rest) = split_anchor(path);
    if anchor != base_anchor {
        return path.to_owned();
    }
    // Any other anchor is one of Windows, where case does not matter.
    let ignores_case = anchor != "/";
    let is_same = |(a, b): &(&str, &str)| a == b || (ignores_case && a.eq_ignore_ascii_case(b));
    let shared = base_rest.split_terminator('/').zip(rest.split('/')).take_while(is_same).count();
    let up = base_rest.split_terminator('/').skip(shared).map(|_| "..");
    up.chain(rest.split('/').skip(shared)).collect::<Vec<_>>().join("/")
}

/// Whether reading `path` stays on this machine, and does not depend on the working directory.
pub fn is_local(path: &str) -> bool {
    !path.starts_with("//") && !path.starts_with("/??/") && std::path::Path::new(path).is_absolute()
}

/// The path in a `webpack:` URL, which names an original file under the project's root.
pub fn webpack_path(url: &str) -> Option<&str> {
    let rest = url.strip_prefix("webpack://").or_else(|| url.strip_prefix("webpack-internal:///"))?;
    let rest = rest.split_once('?').map_or(rest, |(path, _)| path);
    // The path follows the package's name, which has two segments if it has a scope.
    let namespace_segments = match rest.as_bytes() {
        [b'.', b'.', b'/', ..] => 0,
        [b'@', ..] => 2,
        _ => 1,
    };
    rest.splitn(namespace_segments + 1, '/').last()
}

/// The resolved path that a script's URL names, if it names one. A plain path counts from `base`, and one in
/// a `webpack:` URL from the project's `root`.
pub fn from_url(url: &str, base: &str, root: &str) -> Option<String> {
    if url.len() > MAX_PATH {
        return None;
    }
    if let Some(path) = webpack_path(url) {
        return Some(resolve(root, path));
    }
    let Some(rest) = url.strip_prefix("file://") else {
        return (!has_scheme(url)).then(|| resolve(base, url));
    };
    let without_localhost = rest.strip_prefix("localhost").filter(|path| path.starts_with('/'));
    let path = decode_url_path(without_localhost.unwrap_or(rest));
    Some(match path.strip_prefix('/') {
        Some(windows) if has_drive(windows) => resolve(root, windows),
        // A URL with a host names a network share.
        None if !has_drive(&path) => resolve(root, &format!("//{path}")),
        _ => resolve(root, &path),
    })
}

/// A web page's script as `https://host/path`, without its query. It can be matched by its end, and never read.
pub fn of_web_url(url: &str) -> Option<String> {
    let is_web = url.len() <= MAX_PATH && (url.starts_with("https://") || url.starts_with("http://"));
    is_web.then(|| decode_url_path(url))
}

/// The one spelling of a script's absolute path or `file:` URL.
pub fn resolve_url(url: &str) -> Option<String> {
    from_url(url, "/", "/")
}

/// The path of a `file:` URL. Anything else is kept.
pub fn path_of_url(url: &str) -> String {
    from_url(url, "/", "/").filter(|_| url.starts_with("file://")).unwrap_or_else(|| url.into())
}
