//! Asks git what has changed since a revision, and for a copy of it. Nothing in the user's repository changes.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::base::{Error, Result, digest, files, text};

pub(super) struct Revision {
    /// As the user wrote it.
    pub name: String,
    /// The real path of the work tree.
    pub top: PathBuf,
    commit: String,
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).env("GIT_OPTIONAL_LOCKS", "0").stdin(Stdio::null());
    command
}

fn output(command: &mut Command, next_step: &str) -> Result<Vec<u8>> {
    log::debug!("running {command:?}");
    let done = command
        .output()
        .map_err(|error| Error::new(format!("can't start `git`: {error}"), "install it"))?;
    let said = String::from_utf8_lossy(&done.stderr);
    if done.status.success() {
        Ok(done.stdout)
    } else {
        Err(Error::new(format!("git says: {}", text::first_line(&said)), next_step))
    }
}

fn fields(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split(|byte| *byte == 0).filter(|part| !part.is_empty())
}

impl Revision {
    /// Finds the revision in the repository that `path` lies in.
    pub(super) fn find(name: &str, path: &Path) -> Result<Self> {
        let folder = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(path);
        let top = output(
            git(folder).args(["rev-parse", "--show-toplevel"]),
            "run it in a git repository",
        )?;
        let top = PathBuf::from(OsStr::from_bytes(top.strip_suffix(b"\n").unwrap_or(&top)));
        let wanted = format!("{name}^{{commit}}");
        let commit =
            output(git(&top).args(["rev-parse", "--verify", "--end-of-options", &wanted]), "")
                .map_err(|_| {
                    Error::new(
                        format!("git knows no revision `{name}`"),
                        "check its name; in CI, fetch the history that has it",
                    )
                })?;
        Ok(Self { name: name.into(), top, commit: String::from_utf8_lossy(&commit).trim().into() })
    }

    /// The files that differ in the work tree or are new there, unless git ignores them.
    pub(super) fn changes(&self) -> Result<Vec<PathBuf>> {
        let ask =
            |arguments: &[&str]| output(git(&self.top).args(arguments), "check the repository");
        let differing = ask(&[
            "diff",
            "--name-only",
            "--no-renames",
            "--ignore-submodules=none",
            "-z",
            &self.commit,
            "--",
        ])?;
        let new = ask(&["ls-files", "--others", "--exclude-standard", "-z"])?;
        Ok(fields(&differing)
            .chain(fields(&new))
            .map(|name| self.top.join(OsStr::from_bytes(name)))
            .collect())
    }

    /// The revision's files, in the judge's cache.
    pub(super) fn copy(&self) -> Result<PathBuf> {
        let fill = |folder: &Path| check_out(&self.top, &self.commit, &folder.join("tree"));
        Ok(files::cached_copy(digest(&self.commit), fill)?.join("tree"))
    }
}

/// Writes a commit's files to a folder, through a temporary index so that the user's stays
/// untouched. Unlike `git archive`, this leaves out no file.
fn check_out(repository: &Path, commit: &str, to: &Path) -> Result<()> {
    let scratch = tempfile::TempDir::with_prefix("judge-")?;
    std::fs::create_dir_all(to)?;
    let run = |arguments: &[&str]| {
        let mut command = git(repository);
        command.env("GIT_INDEX_FILE", scratch.path().join("index")).args([
            "-c",
            "core.sparseCheckout=false",
            "-c",
            "core.splitIndex=false",
        ]);
        output(command.args(arguments), "fetch that revision, with its submodules")
    };
    run(&["read-tree", commit])?;
    run(&["checkout-index", "--all", &format!("--prefix={}/", to.display())])?;
    for line in fields(&run(&["ls-files", "--stage", "-z"])?) {
        let submodule = text::regex(r"(?s)\A160000 (\w+) \d\t(.*)")
            .captures(str::from_utf8(line).unwrap_or_default());
        if let Some(own) =
            submodule.filter(|found| repository.join(&found[2]).join(".git").exists())
        {
            check_out(&repository.join(&own[2]), &own[1], &to.join(&own[2]))?;
        }
    }
    Ok(())
}
