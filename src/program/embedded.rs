//! The drivers and other files that the binary carries, to write into builds.

use include_dir::{Dir, include_dir};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/program/drivers");

pub(super) fn file(name: &str) -> String {
    FILES
        .get_file(name)
        .and_then(|file| file.contents_utf8())
        .expect("the table names embedded files")
        .into()
}
