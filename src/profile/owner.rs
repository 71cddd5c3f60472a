//! Who owns a file: the project, a package or the runtime.

/// The package that all WebAssembly counts as.
pub const WASM: &str = "{wasm}";

/// How the URLs of a runtime's own modules start: those of Node.js, Bun (two), Deno (two) and Chrome.
const RUNTIME_SCHEMES: [&str; 6] = ["node", "bun", "internal", "deno", "ext", "extensions"];

/// A path cut at the folder of its package.
#[derive(Clone, Copy, Debug)]
pub struct InPackage<'a> {
    pub folder: &'a str,
    /// The last segment of `folder`, or two for a scoped package.
    pub folder_name: &'a str,
    pub file: &'a str,
}

#[derive(Clone, Copy, Debug)]
pub enum Owner<'a> {
    Project,
    Package(InPackage<'a>),
    /// With the module's name.
    Wasm(&'a str),
    Runtime,
}

impl<'a> Owner<'a> {
    /// Takes a path of any system, or a URL.
    pub fn of(file: &'a str) -> Self {
        const SEPARATORS: [char; 2] = ['/', '\\'];
        let path = match file.split_once(':') {
            _ if is_built_in(file) => return Self::Runtime,
            Some((scheme, _)) if RUNTIME_SCHEMES.contains(&scheme) => return Self::Runtime,
            Some(("wasm", rest)) => return Self::Wasm(rest.trim_start_matches('/')),
            Some(("data", _)) => return Self::Project,
            Some((_, rest)) if rest.starts_with("//") => file.split(['?', '#']).next().unwrap_or(file),
            _ => file,
        };
        // The last one decides, which is right for nested packages and for pnpm's store.
        let inside = path.rmatch_indices("node_modules").find_map(|(at, marker)| {
            let rest = path[at + marker.len()..].strip_prefix(SEPARATORS)?;
            let (length, _) = rest.match_indices(SEPARATORS).nth(usize::from(rest.starts_with('@')))?;
            let folder = &path[..path.len() - rest.len() + length];
            let package = InPackage { folder, folder_name: &rest[..length], file: &rest[length + 1..] };
            (at == 0 || path[..at].ends_with(SEPARATORS)).then_some(package)
        });
        inside.map_or(Self::Project, Self::Package)
    }

    pub fn name(self) -> String {
        match self {
            Self::Project => "(project)".into(),
            Self::Package(inside) => inside.folder_name.replace('\\', "/"),
            Self::Wasm(_) => WASM.into(),
            Self::Runtime => "(runtime)".into(),
        }
    }
}

/// Whether this is what an engine gives as the file of a built-in. Older V8 has `native array.js`.
fn is_built_in(file: &str) -> bool {
    let is_native_script = file.strip_prefix("native ").is_some_and(|name| !name.contains(['/', '\\']));
    file.is_empty() || file == "[native code]" || is_native_script
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_the_innermost_package() {
        for (file, owner) in [
            ("/app/node_modules/a/node_modules/b/lib/x.js", "b"),
            ("file:///app/node_modules/@scope/name/x.js", "@scope/name"),
            ("/app/node_modules/.pnpm/a@1.0.0/node_modules/a/x.js", "a"),
            (r"C:\app\node_modules\@scope\name\lib\x.js", "@scope/name"),
            ("node_modules/a/x.js", "a"),
            ("/app/my_node_modules/a/x.js", "(project)"),
            ("https://host/x.js?from=/node_modules/a/x.js", "(project)"),
            ("wasm://wasm/00a1", "{wasm}"),
            ("node:internal/timers", "(runtime)"),
            ("internal:fs/streams", "(runtime)"),
            ("ext:deno_node/fs.ts", "(runtime)"),
            ("native array.js", "(runtime)"),
            ("native app/main.js", "(project)"),
            ("", "(runtime)"),
        ] {
            assert_eq!(super::Owner::of(file).name(), owner, "{file}");
        }
    }
}
