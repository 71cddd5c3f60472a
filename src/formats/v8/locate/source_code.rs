//! Tells source code from the other files of a project, such as keys, settings and data.
//!
//! A profile can name any file, and people share listings. So only what is known to be code is shown.

/// The extensions, in lower case, of the languages whose profilers write a format that we read.
#[rustfmt::skip]
const EXTENSIONS: &[&str] = &[
    // JavaScript, and what compiles to it or to WebAssembly.
    "js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "vue", "svelte", "astro", "coffee", "civet", "elm", "res",
    "purs", "wat",
    // Native code.
    "c", "h", "cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "inl", "tcc", "cu", "m", "mm", "s", "asm", "go", "rs",
    "zig", "swift", "d", "nim", "cr", "f90", "hs", "ml",
    // Other runtimes.
    "java", "kt", "scala", "groovy", "clj", "cljs", "cljc", "cs", "fs", "vb", "py", "pyx", "rb", "php", "lua", "pl",
    "pm", "r", "jl", "dart", "ex", "erl",
];

/// The hidden folders in which tools keep the code that they build or install.
const CODE_FOLDERS: &[&str] =
    &[".build", ".esbuild", ".next", ".nuxt", ".output", ".svelte-kit", ".venv", ".webpack", ".yarn"];

/// The programs that may run a script which has no extension.
const INTERPRETERS: &[&str] = &["node", "bun", "deno", "tsx", "ts-node", "python", "python3", "ruby", "php"];

/// Whether a file with this text is known to be code. `path` counts from the root, and has `/` separators.
pub fn is_source_code(path: &str, text: &str) -> bool {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let mut own_folders = folders.split('/').take_while(|folder| *folder != "node_modules");
    let is_hidden =
        |folder: &str| folder.starts_with('.') && folder != ".." && !CODE_FOLDERS.contains(&folder);
    if name.starts_with('.') || own_folders.any(is_hidden) {
        return false;
    }
    match name.rsplit_once('.') {
        Some((_, extension)) => EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension)),
        None => names_an_interpreter(text),
    }
}

/// Whether the first line is such as `#!/usr/bin/env node`.
fn names_an_interpreter(text: &str) -> bool {
    let command = text.strip_prefix("#!").and_then(|rest| rest.lines().next()).unwrap_or_default();
    command.split([' ', '/']).any(|word| INTERPRETERS.contains(&word))
}
