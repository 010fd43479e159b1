//! Tells the shards of one run from those of another, and reads their reports back.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::base::files;
use crate::base::{Error, FORMAT_VERSION, ProgramSpec, Result, Shard, digest, text};
use crate::load::cases::{Case, LARGEST_CASE_FILE};
use crate::load::{Interface, Problem, Rulebook};

const LARGEST_REPORT: u64 = 1 << 30;

/// The saved result of a run or of a class, which may be a shard.
pub(crate) trait Report: DeserializeOwned {
    const NAME: &str;

    fn shard(&self) -> Option<&Shard>;

    /// How many cases or submissions it has.
    fn len(&self) -> usize;

    /// Whether its counts are those of its items.
    fn adds_up(&self) -> bool {
        true
    }

    /// Whether two shards agree in what the fingerprint leaves out.
    fn agrees_with(&self, _other: &Self) -> bool {
        true
    }
}

/// What every report starts with.
#[derive(Deserialize)]
struct Head {
    version: u32,
    error: Option<String>,
    #[serde(default)]
    interrupted: bool,
    submissions: Option<IgnoredAny>,
    problems: Option<IgnoredAny>,
    /// A shard that got no case has an error, but has left nothing out, so it can still be merged.
    shard: Option<Shard>,
}

/// A hash that is the same on any machine with the same cases, rules and programs, and the same `more`.
pub(crate) fn fingerprint(cases: &[Case], problem: &Problem, more: &impl Serialize) -> String {
    let content =
        |path: &Path| Some(files::open(path, LARGEST_CASE_FILE).ok()?.hash().ok()?.to_string());
    let of_case = |case: &Case| {
        let files =
            Vec::from_iter([case.file()].into_iter().chain(case.paths().skip(1)).map(content));
        *digest(&(&case.name, files, Rulebook::new(problem).rules_for(&case.name))).as_bytes()
    };
    let of_program = |spec: &ProgramSpec| {
        let code = [problem.builder.files_of(spec), problem.builder.code_of_project(spec)].concat();
        let named = code.iter().map(|path| (path.file_name().map(OsStr::to_owned), content(path)));
        (spec.name(), BTreeSet::from_iter(named))
    };
    let provided = problem.sandbox.provided.iter().flat_map(|path| files::files_under(path));
    let Interface { schema, style, named_files, .. } = &problem.interface;
    let parts = (
        Vec::from_iter(cases.iter().map(of_case)),
        Vec::from_iter(problem.programs.judging().map(of_program)),
        Vec::from_iter(provided.map(|(name, path)| (name.into_os_string(), content(&path)))),
        (
            schema,
            style,
            named_files,
            problem.programs.protocol,
            &problem.builder.specs,
            problem.crediting(),
        ),
        more,
    );
    digest(&parts).to_hex()[..32].into()
}

fn bytes_of(path: &Path) -> Result<Vec<u8>> {
    Ok(files::clean_bytes(files::read(path, LARGEST_REPORT)?)?)
}

#[derive(PartialEq)]
pub(crate) enum Kind {
    Run,
    Problems,
    Class,
}

/// What kind of result the reports hold. The report of a run that was killed doesn't show that.
pub(crate) fn kind_of(paths: &[PathBuf]) -> Kind {
    let head = |path: &PathBuf| serde_json::from_slice::<Head>(&bytes_of(path).ok()?).ok();
    match paths.iter().filter_map(head).find(|head| head.error.is_none()) {
        Some(Head { submissions: Some(_), .. }) => Kind::Class,
        Some(Head { problems: Some(_), .. }) => Kind::Problems,
        _ => Kind::Run,
    }
}

fn read<T: Report>(path: &Path) -> Result<T> {
    let bytes = bytes_of(path)?;
    let refuse = |error: serde_json::Error| {
        let cause = format!("not a {}'s JSON report: {error}", T::NAME);
        Error::new(cause, "write one with --report FILE.json").at(path)
    };
    let again = |cause: &str| Err(Error::new(cause, "run it again").at(path));
    match serde_json::from_slice(&bytes).map_err(refuse)? {
        Head { version, .. } if version != FORMAT_VERSION => {
            let cause = format!("the report has format version {version}, not {FORMAT_VERSION}");
            return Err(Error::new(cause, "use the judge that wrote it").at(path));
        }
        Head { error: Some(error), shard, .. }
            if shard.as_ref().is_none_or(|shard| shard.index <= shard.cases) =>
        {
            return again(&format!("that run ended with \"{}\"", text::first_line(&error)));
        }
        Head { interrupted: true, .. } => return again("that run was interrupted"),
        _ => {}
    }
    let report: T = serde_json::from_slice(&bytes).map_err(refuse)?;
    let has_its_share = report.shard().is_none_or(|&Shard { index, count, cases, .. }| {
        (1..=count).contains(&index)
            && report.len() == cases.saturating_sub(index - 1).div_ceil(count)
    });
    if has_its_share && report.adds_up() {
        Ok(report)
    } else {
        again("the report's cases don't match its counts")
    }
}

/// All the shards of one run, in their order; or one whole run.
pub(crate) fn read_all<T: Report>(paths: &[PathBuf]) -> Result<Vec<T>> {
    let with_shard = |path| {
        let report: T = read(path)?;
        let whole =
            Shard { index: 1, count: 1, cases: report.len(), suite: String::new(), scheme: None };
        Ok((path, report.shard().cloned().unwrap_or(whole), report))
    };
    let mut all: Vec<(&Path, Shard, T)> =
        paths.iter().map(PathBuf::as_path).map(with_shard).collect::<Result<_>>()?;
    let (first_path, first, first_report) = &all[0];
    let differs = |(_, shard, report): &&(_, Shard, T)| {
        Shard { index: first.index, ..shard.clone() } != *first || !report.agrees_with(first_report)
    };
    if let Some((path, ..)) = all.iter().find(differs) {
        let cause = format!(
            "not a shard of the same run as {}: the cases, rules, solution or number of shards differ",
            text::path(first_path)
        );
        let next_step = "run all shards from one commit, with the same flags, and with -t if the time limit is inferred";
        return Err(Error::new(cause, next_step).at(path));
    }
    let count = first.count;
    all.sort_by_key(|(_, shard, _)| shard.index);
    // Shards of one problem that no change affects are all empty, and have no number.
    if all.iter().all(|(_, shard, _)| shard.cases == 0 && shard.suite.is_empty()) {
        all.truncate(1);
    }
    if let Some([(other, shard, _), (path, ..)]) =
        all.windows(2).find(|pair| pair[0].1 == pair[1].1)
    {
        let cause =
            format!("shard {}/{count} is repeated: {} has it too", shard.index, text::path(other));
        return Err(Error::new(cause, "give each shard once").at(path));
    }
    let is_missing =
        |index: &usize| all.get(index - 1).is_none_or(|(_, shard, _)| shard.index != *index);
    match (1..=count).find(is_missing) {
        Some(missing) => Err(Error::new(
            format!("shard {missing}/{count} is missing"),
            "give the reports of all shards",
        )),
        None => Ok(all.into_iter().map(|(.., report)| report).collect()),
    }
}

/// The items of all shards, in the order from which they were dealt out.
pub(crate) fn interleave<T>(shares: impl Iterator<Item = Vec<T>>) -> Vec<T> {
    let mut shares: Vec<_> = shares.map(Vec::into_iter).collect();
    (0..shares.len()).cycle().map_while(|shard| shares[shard].next()).collect()
}
