//! Tells what kind of file a path names: a compiled program, a library, or clutter.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::first_bytes;

/// Whether the file starts as compiled programs do on Linux or macOS.
pub(crate) fn is_compiled(path: &Path) -> bool {
    const MAGIC: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
    MAGIC.contains(&&first_bytes(path, 4)[..])
}

/// Whether the file's name is that of an object file, or of a library in any language.
pub(crate) fn is_library(path: &Path) -> bool {
    const ENDINGS: [&str; 8] = ["a", "class", "dll", "dylib", "jar", "o", "rlib", "so"];
    path.extension().is_some_and(|extension| ENDINGS.iter().any(|ending| extension == *ending))
}

pub(crate) fn is_executable(path: &Path) -> bool {
    path.metadata()
        .is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
}

/// Hidden files, editors' backups and tools' own folders.
pub(crate) fn is_clutter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    matches!(
        name,
        [b'.', ..] | [.., b'~'] | [b'#', .., b'#'] | b"__MACOSX" | b"__pycache__" | b"node_modules"
    )
}

/// Clutter, or a folder that a tool has marked as its own, such as Cargo's `target` or a virtual environment.
pub(crate) fn is_generated(folder: &Path) -> bool {
    is_clutter(folder)
        || ["CACHEDIR.TAG", "pyvenv.cfg"].iter().any(|mark| folder.join(mark).exists())
}
