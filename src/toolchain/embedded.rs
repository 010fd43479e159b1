//! The drivers and other files that the binary carries, to write into builds.

use include_dir::{Dir, include_dir};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/toolchain/drivers");

pub(super) fn find(name: &str) -> Option<String> {
    FILES.get_file(name)?.contents_utf8().map(Into::into)
}

pub(super) fn file(name: &str) -> String {
    find(name).expect("the table names embedded files")
}

/// The languages that have a driver's table.
pub(super) fn driver_languages() -> Vec<&'static str> {
    FILES.files().filter_map(|file| file.path().to_str()?.strip_suffix(".toml")).collect()
}
