//! Starts a problem in the current folder.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use crate::config::FILE_NAME;
use crate::files;
use crate::model::{Error, Result};

static CASES: Dir = include_dir!("$CARGO_MANIFEST_DIR/cases");
static RIGHT: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples/right");
static WRONG: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples/wrong");

type Content = (PathBuf, &'static [u8]);

/// Writes an empty problem, or the one that `is_bundled` with the judge. Never overwrites.
pub(crate) fn init(is_bundled: bool) -> Result<()> {
    let settings = if is_bundled {
        include_str!("../../judge.toml")
    } else {
        include_str!("../config/starter.toml")
    };
    let mut contents: Vec<Content> = vec![(FILE_NAME.into(), settings.as_bytes())];
    if is_bundled {
        for (folder, name) in
            [(&CASES, "cases"), (&RIGHT, "examples/right"), (&WRONG, "examples/wrong")]
        {
            gather(folder, Path::new(name), &mut contents);
        }
    }
    if let Some((taken, _)) = contents.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(files::exists_already(taken));
    }
    // An empty cases/ would hide the test/ folder that a downloader has filled.
    if is_bundled || !Path::new("test").is_dir() {
        std::fs::create_dir_all("cases").map_err(Error::on("create it", Path::new("cases")))?;
    }
    for (path, bytes) in &contents {
        files::create(path, *bytes)?;
    }
    Ok(())
}

fn gather(folder: &'static Dir<'static>, root: &Path, contents: &mut Vec<Content>) {
    contents.extend(folder.files().map(|file| (root.join(file.path()), file.contents())));
    for inner in folder.dirs() {
        gather(inner, root, contents);
    }
}
