//! Settings that the user didn't write: from a statement, or from a function's signature.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::base::files;
use crate::base::{Error, Result, Style};
use crate::load::Settings;
use crate::load::cases::{self, Case, Files};
use crate::load::statement::{self, Depth, Example, Reading, Sources};
use crate::toolchain::Builder;

const EXTENSIONS: [&str; 5] = ["md", "markdown", "html", "htm", "txt"];
const STDIN: &str = "-";

/// The types of a function's inputs are inferred from so many cases, each of at most the size below.
const MOST_SAMPLES: usize = 50;
const LARGEST_SAMPLE: u64 = 1 << 20;

/// The path that is a statement, if one is.
pub(super) fn statement_among(paths: &[PathBuf]) -> Result<Option<&Path>> {
    let is_statement = |path: &&PathBuf| {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_case = || {
            let cases = cases::discover(&[files::absolute(path)], None, true)
                .map_or(Vec::new(), |suite| suite.cases);
            // An input may lack its expected file, and a statement may have "input" in its name.
            let is_lone_input = || {
                extension == "txt"
                    && cases::may_be_case(Path::new(path.file_name().unwrap_or_default()))
                    && !is_readable_statement(path)
            };
            cases.iter().any(|case| case.expected_file().is_some()) || is_lone_input()
        };
        *path == Path::new(STDIN)
            || EXTENSIONS.contains(&&*extension) && path.is_file() && !is_case()
    };
    match paths.iter().find(is_statement) {
        Some(path) if paths.len() > 1 => Err(Error::new(
            "not a case file, and a statement is graded by itself",
            "name it alone, with the solution after -s",
        )
        .at(path)),
        found => Ok(found.map(PathBuf::as_path)),
    }
}

pub(crate) fn is_readable_statement(path: &Path) -> bool {
    files::read(path, statement::LARGEST)
        .is_ok_and(|bytes| statement::has_examples(&files::decode_text(bytes)))
}

fn sources(settings: &Settings, builder: &Builder) -> Sources {
    let offered =
        settings.solution.iter().chain(&settings.reference).map(|spec| builder.signatures(spec));
    let is_bare = || settings.solution.as_ref().is_some_and(|spec| builder.is_bare_function(spec));
    let is_function = settings.style.map_or_else(is_bare, |style| style == Style::Function);
    Sources { offered: offered.collect(), is_function }
}

pub(crate) fn read_statement(
    path: &Path,
    settings: &Settings,
    builder: &Builder,
    depth: Depth,
) -> Result<Reading> {
    // Stdin can be read only once, and `--watch` asks again.
    static PIPED: OnceLock<Result<Vec<u8>>> = OnceLock::new();
    let read_stdin = || {
        if std::io::stdin().is_terminal() {
            eprintln!("Paste the statement, then press Ctrl-D on an empty line.");
        }
        Ok(files::read_stream(std::io::stdin(), Path::new("stdin"), statement::LARGEST)?
            .to_vec()?)
    };
    let (bytes, name) = match path == Path::new(STDIN) {
        true => (PIPED.get_or_init(read_stdin).clone()?, Path::new("stdin")),
        false => (files::read(path, statement::LARGEST)?, path),
    };
    let text = files::decode_text(files::clean_bytes(bytes)?);
    statement::read(&text, &sources(settings, builder), depth).map_err(|error| error.at(name))
}

pub(super) fn as_cases(examples: Vec<Example>, statement: &Path) -> Vec<Case> {
    let file =
        if statement == Path::new(STDIN) { statement.into() } else { files::absolute(statement) };
    let case = |(Example { input, expected }, number)| {
        Case::new(
            format!("example-{number}"),
            Files::Example { statement: file.clone(), input, expected },
        )
    };
    examples.into_iter().zip(1..).map(case).collect()
}

/// The text of settings that declare the solution's function, if it is one and none is declared.
pub(super) fn from_signature(
    settings: &Settings,
    builder: &Builder,
    paths: &[PathBuf],
) -> Result<Option<String>> {
    let is_declared = !settings.schema.inputs.is_empty();
    if is_declared || settings.package.is_some() || settings.interactor.is_some() {
        return Ok(None);
    }
    let is_bare = settings.solution.as_ref().is_some_and(|spec| builder.is_bare_function(spec));
    if !settings.style.map_or(is_bare, |style| style == Style::Function) {
        return Ok(None);
    }
    let is_small = |case: &&Case| {
        case.paths().all(|path| path.metadata().is_ok_and(|own| own.len() <= LARGEST_SAMPLE))
    };
    let text =
        |blob: files::Blob| String::from_utf8(files::clean_bytes(blob.to_vec().ok()?).ok()?).ok();
    let example = |case: &Case| {
        Some(Example {
            input: text(case.input(false).ok()?)?,
            expected: text(case.expected(false).ok()?)?,
        })
    };
    let cases = cases::discover(paths, None, true).map_or(Vec::new(), |suite| suite.cases);
    let read = cases.iter().filter(is_small).filter_map(|case| Some((case.file(), example(case)?)));
    let (files, samples): (Vec<&Path>, Vec<Example>) = read.take(MOST_SAMPLES).unzip();
    let sources = sources(settings, builder);
    if cases.is_empty() || sources.offered.first().is_none_or(Vec::is_empty) {
        return Ok(None);
    }
    statement::declare(&samples, &sources).map(Some).map_err(|error| {
        // Blame the case at which the ones before it stop being readable together.
        let is_unreadable =
            |&last: &usize| statement::declare(&samples[..=last], &sources).is_err();
        error.at((0..samples.len()).find(is_unreadable).map_or(&paths[0], |at| files[at]))
    })
}
