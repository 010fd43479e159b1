//! Starts a problem in the current folder.

use std::path::{Path, PathBuf};

use include_dir::Dir;

use crate::base::files;
use crate::base::{Error, ProgramSpec, Result, text};
use crate::load::statement::{self, Depth, Example};
use crate::load::{self, FILE_NAME, Flags, Policy, Request};

/// The files that `judge init friends4block` writes.
///
/// The binary embeds them, so that the library isn't built again when a user edits a case or `judge.toml`.
pub struct BundledProblem {
    /// The text of `judge.toml`.
    pub settings: &'static str,
    /// Each folder, after the path that it is written to.
    pub folders: &'static [(&'static str, Dir<'static>)],
}

pub(crate) const SCHEMA_NAME: &str = ".judge.schema.json";

type Content<'a> = (PathBuf, &'a [u8]);

/// Writes the `bundled` problem, or else an empty one. Never overwrites.
pub(crate) fn init(bundled: Option<&BundledProblem>) -> Result<()> {
    let Some(bundled) = bundled else {
        // An empty cases/ would hide the test/ folder that a downloader has filled.
        let has_cases = !Path::new("test").is_dir();
        return write(include_str!("../../load/starter.toml"), Vec::new(), has_cases);
    };
    let mut contents = Vec::new();
    for (path, folder) in bundled.folders {
        gather(folder, Path::new(path), &mut contents);
    }
    write(bundled.settings, contents, true)
}

fn write(settings: &str, others: Vec<Content>, has_cases: bool) -> Result<()> {
    // Editors take the schema's path from this first line.
    let settings = format!("#:schema {SCHEMA_NAME}\n{settings}");
    let mut contents: Vec<Content> = vec![(FILE_NAME.into(), settings.as_bytes())];
    contents.extend(others);
    if Path::new(SCHEMA_NAME).symlink_metadata().is_err() {
        contents.push((SCHEMA_NAME.into(), include_bytes!("../../../docs/schemas/settings.json")));
    }
    if let Some((taken, _)) = contents.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        return Err(files::exists_already(taken));
    }
    if has_cases {
        std::fs::create_dir_all("cases").map_err(Error::on("create it", Path::new("cases")))?;
    }
    for (path, bytes) in contents {
        files::create(&path, bytes)?;
    }
    Ok(())
}

/// Writes what `judge STATEMENT` would grade by, and gives the number of cases, and why the inputs
/// have no draft. Never overwrites.
pub(crate) fn init_from(statement: &Path, flags: Flags) -> Result<(usize, Option<Error>)> {
    let is_filled = |folder: &&str| !files::list(Path::new(folder)).is_empty();
    if let Some(folder) = ["cases", "test"].into_iter().find(is_filled)
        && !Path::new(FILE_NAME).exists()
    {
        return Err(Error::new(
            "it holds files already, which may be another problem's",
            "run this in an empty folder",
        )
        .at(Path::new(folder)));
    }
    let request = Request { flags, ..Request::default() };
    let problem =
        request.beside_statement(&files::absolute(Path::new(FILE_NAME)), Policy::Search)?;
    let reading = load::read_statement(statement, &problem, Depth::Rules)?;
    let named = |key: &str, spec: &Option<ProgramSpec>| {
        let path = spec.as_ref().and_then(ProgramSpec::path)?;
        Some(files::open(path, u64::MAX).map(|_| {
            format!("{key} = {}\n", statement::quoted(&text::relative(path).to_string_lossy()))
        }))
    };
    let programs: String = [
        named("solution", &problem.programs.solution),
        named("reference", &problem.programs.reference),
    ]
    .into_iter()
    .flatten()
    .collect::<Result<_>>()?;
    let notes = reading.notes.iter().map(|note| format!("# {note}\n")).collect();
    let settings = [notes, programs, reading.settings]
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("\n");
    let mut contents = Vec::new();
    for (Example { input, expected }, number) in reading.examples.iter().zip(1..) {
        contents.push((format!("cases/example-{number}.in").into(), input.as_bytes()));
        contents.push((format!("cases/example-{number}.out").into(), expected.as_bytes()));
    }
    write(&settings, contents, true).map(|()| (reading.examples.len(), reading.undrafted))
}

fn gather(folder: &'static Dir<'static>, root: &Path, contents: &mut Vec<Content>) {
    contents.extend(folder.files().map(|file| (root.join(file.path()), file.contents())));
    for inner in folder.dirs() {
        gather(inner, root, contents);
    }
}
