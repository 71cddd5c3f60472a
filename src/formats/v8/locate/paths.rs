//! Paths as text with `/` separators. A profile may come from another system, so `std::path` does not apply.

/// No system has longer paths. A longer URL, such as a `data:` one, is only a name.
pub const MAX_PATH: usize = 4096;

/// The path that a URL's path stands for.
pub fn decode_url_path(url: &str) -> String {
    percent_encoding::percent_decode_str(url.split(['?', '#']).next().unwrap_or(url))
        .decode_utf8_lossy()
        .into()
}

fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':'] | [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

pub fn has_scheme(url: &str) -> bool {
    let is_in_scheme = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
    let length = url.bytes().take_while(is_in_scheme).count();
    length > 1 && url[length..].starts_with(':')
}

/// Splits off `/`, `C:/`, or the `//` of a network share. A relative path has none.
fn split_anchor(path: &str) -> (&str, &str) {
    let slashes = path.bytes().take(2).take_while(|&byte| byte == b'/').count();
    path.split_at(if has_drive(path) { path.len().min(3) } else { slashes })
}

/// `path` from the folder `base`, without `.` and `..`.
pub fn resolve(base: &str, path: &str) -> String {
    let path = path.replace('\\', "/");
    let path = path.strip_prefix("//?/").filter(|rest| has_drive(rest)).unwrap_or(&path);
    let (anchor, folder, rest) = match (split_anchor(path), split_anchor(base)) {
        (("", rest), (anchor, folder)) => (anchor, folder, rest),
        ((anchor, rest), _) => (anchor, "", rest),
    };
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

/// How to get from the folder `base` to `path`. Both are resolved. With no way there, `path` is kept.
pub fn relative(base: &str, path: &str) -> String {
    let ((base_anchor, base_rest), (anchor, rest)) = (split_anchor(base), split_anchor(path));
    if anchor != base_anchor {
        return path.to_owned();
    }
    let is_same = |(a, b): &(&str, &str)| a == b || anchor != "/" && a.eq_ignore_ascii_case(b);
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
    let namespace_segments = match rest.as_bytes() {
        [b'.', b'.', b'/', ..] => 0,
        [b'@', ..] => 2,
        _ => 1,
    };
    rest.splitn(namespace_segments + 1, '/').last()
}

/// The resolved path that a script's URL names, if it names one. A plain path counts from `base`.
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
    let path =
        decode_url_path(rest.strip_prefix("localhost").filter(|path| path.starts_with('/')).unwrap_or(rest));
    Some(match path.strip_prefix('/') {
        Some(windows) if has_drive(windows) => resolve(root, windows),
        None if !has_drive(&path) => resolve(root, &format!("//{path}")),
        _ => resolve(root, &path),
    })
}

/// The path of a `file:` URL. Anything else is kept.
pub fn path_of_url(url: &str) -> String {
    from_url(url, "/", "/").filter(|_| url.starts_with("file://")).unwrap_or_else(|| url.into())
}
