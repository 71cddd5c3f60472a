//! Who owns a file: the project, a package or the runtime.

mod go;

/// The package that all WebAssembly counts as.
pub const WASM: &str = "{wasm}";

/// How the URLs of a runtime's own modules start: those of Node.js, Bun (two), Deno (two) and Chrome.
const RUNTIME_SCHEMES: [&str; 6] = ["node", "bun", "internal", "deno", "ext", "extensions"];

const SEPARATORS: [char; 2] = ['/', '\\'];

/// A path cut at the folder of its package.
#[derive(Clone, Copy, Debug)]
pub struct InPackage<'a> {
    /// The path up to and including the package's folder.
    pub folder: &'a str,
    /// The last segment of `folder`, or two for a scoped package.
    pub folder_name: &'a str,
    /// The rest of the path.
    pub file: &'a str,
}

#[derive(Clone, Copy, Debug)]
pub enum Owner<'a> {
    Project,
    Package(InPackage<'a>),
    /// WebAssembly, with the name of its module.
    Wasm(&'a str),
    Runtime,
}

impl<'a> Owner<'a> {
    /// The owner of `file`, which is a URL or a path of any operating system.
    pub fn of(file: &'a str) -> Self {
        if is_built_in(file) {
            return Self::Runtime;
        }
        if let Some(owner) = go::owner_of(file) {
            return owner;
        }
        let path = match file.split_once(':') {
            Some((scheme, _)) if RUNTIME_SCHEMES.contains(&scheme) => return Self::Runtime,
            Some(("wasm", rest)) => return Self::Wasm(rest.trim_start_matches('/')),
            Some(("data", _)) => return Self::Project,
            // A URL's query and fragment are no part of its path.
            Some((_, rest)) if rest.starts_with("//") => file.split(['?', '#']).next().unwrap_or(file),
            _ => file,
        };
        innermost_package(path).map_or(Self::Project, Self::Package)
    }

    /// The name that reports show.
    pub fn name(self) -> String {
        match self {
            Self::Project => "(project)".into(),
            Self::Package(inside) => inside.folder_name.replace('\\', "/"),
            Self::Wasm(_) => WASM.into(),
            Self::Runtime => "(runtime)".into(),
        }
    }
}

/// The package after the last `node_modules` folder in `path`. That is right for nested packages and for pnpm's store.
fn innermost_package(path: &str) -> Option<InPackage<'_>> {
    path.rmatch_indices("node_modules").find_map(|(start, marker)| {
        let is_whole_segment = start == 0 || path[..start].ends_with(SEPARATORS);
        if !is_whole_segment {
            return None;
        }
        let rest = path[start + marker.len()..].strip_prefix(SEPARATORS)?;
        let scope_segments = usize::from(rest.starts_with('@'));
        let (name_length, _) = rest.match_indices(SEPARATORS).nth(scope_segments)?;
        let name_start = path.len() - rest.len();
        Some(InPackage {
            folder: &path[..name_start + name_length],
            folder_name: &rest[..name_length],
            file: &rest[name_length + 1..],
        })
    })
}

/// Whether this is what an engine gives as the file of a built-in. Older V8 has `native array.js`.
fn is_built_in(file: &str) -> bool {
    let is_native_script = file.strip_prefix("native ").is_some_and(|name| !name.contains(SEPARATORS));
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
            ("/usr/local/go/src/runtime/proc.go", "(runtime)"),
            ("/usr/lib/go-1.22/src/net/http/server.go", "(runtime)"),
            ("/opt/hostedtoolcache/go/1.22.0/x64/src/sync/once.go", "(runtime)"),
            ("/go/pkg/mod/golang.org/toolchain@v0.0.1-go1.22.0.linux-amd64/src/os/file.go", "(runtime)"),
            ("runtime/asm_amd64.s", "(runtime)"),
            ("internal/poll/fd_unix.go", "(runtime)"),
            ("/home/a/go/pkg/mod/github.com/lib/pq@v1.10.9/conn.go", "github.com/lib/pq"),
            ("golang.org/x/net@v0.20.0/http2/frame.go", "golang.org/x/net"),
            ("/home/a/go/src/example.com/shop/runtime/main.go", "(project)"),
            ("/srv/shop/src/database/open.go", "(project)"),
            ("example.com/shop/internal/cart.go", "(project)"),
            ("runtime/index.js", "(project)"),
        ] {
            assert_eq!(super::Owner::of(file).name(), owner, "{file}");
        }
    }
}
