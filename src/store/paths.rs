//! Paths as players type them, and as they should be shown.

use std::io;
use std::path::{Path, PathBuf};

/// The one name of a file that exists. On Windows it is `C:\Games`, where the standard library gives `\\?\C:\Games`.
pub fn full_path(path: &Path) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

/// The same path, with only the platform's own separator.
pub(super) fn with_native_separators(path: &Path) -> PathBuf {
    path.components().collect()
}

/// A path that was typed on screen, where no shell has read it.
///
/// A file that is dropped on a terminal arrives in quotes, or on macOS with a backslash before each space.
pub fn typed_path(typed: &str) -> PathBuf {
    let typed = typed.trim();
    let is_escaped = !cfg!(windows) && typed.contains('\\');
    let path = match shell_words::split(typed).as_deref() {
        Ok([only]) if is_escaped => PathBuf::from(only),
        _ => PathBuf::from(typed.trim_matches(['"', '\''])),
    };
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => with_native_separators(&home.join(rest)),
        _ => path,
    }
}
