//! `judge init`: starts a problem in the current folder.

use std::path::Path;

use include_dir::{Dir, include_dir};

use super::ExitStatus;
use super::options::Common;
use crate::config::FILE_NAME;
use crate::files;
use crate::model::{Error, Result};
use crate::report::{Console, Verbosity};

static CASES: Dir = include_dir!("$CARGO_MANIFEST_DIR/cases");
static RIGHT: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples/right");
static WRONG: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples/wrong");

#[derive(clap::Args)]
pub(super) struct Args {
    /// Write this bundled problem, in place of an empty one
    problem: Option<Bundled>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Bundled {
    Friends4block,
}

type Content = (std::path::PathBuf, &'static [u8]);

pub(super) fn init(args: &Args, common: &Common, console: &mut Console) -> Result<ExitStatus> {
    let (settings, next_step) = match args.problem {
        None => (
            include_str!("../config/starter.toml"),
            "put 1.in and 1.out in cases/, then run `judge -s FILE`",
        ),
        Some(Bundled::Friends4block) => {
            (include_str!("../../judge.toml"), "run `judge cases/`, or `judge cases/ -s FILE`")
        }
    };
    let mut contents: Vec<Content> = vec![(FILE_NAME.into(), settings.as_bytes())];
    if args.problem.is_some() {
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
    if args.problem.is_some() || !Path::new("test").is_dir() {
        std::fs::create_dir_all("cases").map_err(Error::on("create it", Path::new("cases")))?;
    }
    for (path, bytes) in &contents {
        files::create(path, *bytes)?;
    }
    if common.verbosity() != Verbosity::Quiet {
        let more = if args.problem.is_some() { ", examples/" } else { "" };
        console.print(&format!("wrote {FILE_NAME}{more} and cases/\nnext: {next_step}\n"));
    }
    Ok(ExitStatus::Passed)
}

fn gather(folder: &'static Dir<'static>, root: &Path, contents: &mut Vec<Content>) {
    contents.extend(folder.files().map(|file| (root.join(file.path()), file.contents())));
    for inner in folder.dirs() {
        gather(inner, root, contents);
    }
}
