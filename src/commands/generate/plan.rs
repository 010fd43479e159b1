//! The cases that the settings ask for, each with a digest of all that it is made from.

use std::collections::{HashMap, HashSet};

use std::path::{Path, PathBuf};

use super::declared::{self, Kind};
use super::record::{Record, digest};
use crate::base::files::{self, Walk};
use crate::base::{self, Error, ProgramKind, ProgramSpec, Result};
use crate::grade::grader::Grader;
use crate::load::cases::NewCase;
use crate::load::{CaseRequest, Expectation, Requirement, SEED, USUAL_FOLDER};
use crate::report;

/// The starts of the names of the cases from `--mutants`, which end in a digest of their input.
pub(super) const VARIED: &str = "varied";
pub(super) const MUTANT: &str = "mutant";

pub(super) struct Planned {
    pub case: NewCase,
    pub source: Source,
    pub recipe: String,
}

pub(super) enum Source {
    Generator(ProgramSpec, Vec<String>),
    /// An input from the declaration, with its folder, its kind and its seed.
    Declared(String, Kind, u64),
    /// An input that a search has found, such as one that catches a wrong solution. It is kept while it is valid.
    Catch,
}

impl Planned {
    /// The case's folder, if the case comes from the declaration.
    pub(super) fn declared_folder(&self) -> Option<&str> {
        if let Source::Declared(folder, ..) = &self.source { Some(folder) } else { None }
    }
}

pub(super) struct Planner<'a> {
    pub grader: &'a Grader<'a>,
    /// The digest of each data file in the problem's folder, since a program may read any of them.
    data: Vec<String>,
}

/// A seed that depends only on the name. It has 31 bits, because a generator may read it into an
/// `int`.
pub(super) fn seed_of(name: &str) -> u32 {
    let [a, b, c, d, ..] = *blake3::hash(name.as_bytes()).as_bytes();
    u32::from_le_bytes([a, b, c, d]) >> 1
}

impl<'a> Planner<'a> {
    pub(super) fn new(grader: &'a Grader<'a>) -> Self {
        let problem = grader.problem;
        let cases = problem.cases_folder();
        let walk = Walk::new(&problem.folder).without(|entry| {
            entry.path() == cases && cases != problem.folder || files::is_generated(entry.path())
        });
        let of_cases =
            grader.cases.iter().flat_map(|case| [Some(case.file()), case.expected_file()]);
        let of_cases: HashSet<&Path> = of_cases.flatten().collect();
        let is_data = |path: &PathBuf| {
            !problem.builder.is_code(path)
                && Some(path) != problem.file.as_ref()
                && !of_cases.contains(path.as_path())
                && !report::is_report(path)
        };
        let data = walk
            .files()
            .filter(is_data)
            .chain(grader.provided_files())
            .filter_map(|path| files::hash(&path).ok().map(digest));
        Self { grader, data: data.collect() }
    }

    pub(super) fn plan(
        &self,
        orders: &[CaseRequest],
        known: &[Expectation],
        record: &Record,
    ) -> Result<Vec<Planned>> {
        let (mut all, mut numbers) = (Vec::new(), HashMap::new());
        for order in orders {
            match &order.generator {
                Some((spec, words)) => {
                    all.extend(self.of_generator(order, spec, words, &mut numbers)?)
                }
                None => all.extend(self.of_declaration(order)?),
            }
        }
        let mut names = HashSet::new();
        if let Some(twice) = all.iter().find(|planned| !names.insert(planned.case.name.clone())) {
            let cause = format!("two [[generate]] tables make the case {}", twice.case.name);
            return Err(Error::new(cause, "give one of them a `name`"));
        }
        for known in known {
            for folder in self
                .grader
                .problem
                .failures_wanted(known)
                .iter()
                .flat_map(|rule| self.folders_for(rule))
            {
                let catch = self.catch(known, &folder)?;
                all.extend(names.insert(catch.case.name.clone()).then_some(catch));
            }
        }
        for name in record.cases.keys().filter(|name| Self::kind_of_find(name).is_some()) {
            all.extend(names.insert(name.clone()).then(|| self.find(name)).transpose()?);
        }
        Ok(all)
    }

    /// The start of the name, if it is that of a case from `--mutants`.
    pub(super) fn kind_of_find(name: &str) -> Option<&str> {
        let (kind, digest) = name.rsplit('/').next()?.split_once('-')?;
        ([MUTANT, VARIED].contains(&kind) && digest.len() == 8).then_some(kind)
    }

    pub(super) fn find(&self, name: &str) -> Result<Planned> {
        self.planned(name, &(), Source::Catch)
    }

    /// `numbers` holds the last number used for each name, so that `[[generate]]` tables which
    /// share a name count on from each other.
    fn of_generator(
        &self,
        order: &CaseRequest,
        spec: &ProgramSpec,
        words: &[String],
        numbers: &mut HashMap<String, usize>,
    ) -> Result<Vec<Planned>> {
        let code = self.grader.problem.builder.files_of(spec);
        let stem = spec.path().or(code.first().map(AsRef::as_ref)).and_then(Path::file_stem);
        let own_name = stem.map_or("case".into(), |stem| stem.to_string_lossy());
        let start = format!("{}/{}", order.folder, order.name.as_deref().unwrap_or(&own_name));
        let (program, number) = (self.fingerprint(spec), numbers.entry(start.clone()).or_default());
        let case = |index: usize| {
            *number += 1;
            let name = format!("{start}-{number}");
            let seed =
                order.seed.map_or(seed_of(&name).into(), |first| u64::from(first) + index as u64);
            let words: Vec<String> =
                words.iter().map(|word| word.replace(SEED, &seed.to_string())).collect();
            let source = Source::Generator(spec.clone(), words.clone());
            match &self.files_named_in(&words)[..] {
                [] => self.planned(&name, &(&program, &words), source),
                files => self.planned(&name, &(&program, &words, files), source),
            }
        };
        (0..order.count).map(case).collect()
    }

    /// The digests of the files outside the problem's folder that these arguments name.
    fn files_named_in(&self, words: &[String]) -> Vec<String> {
        let folder = &self.grader.problem.folder;
        let paths = words.iter().map(|word| files::absolute(&folder.join(word)));
        let outside = paths.filter(|path| !path.starts_with(folder) && path.is_file());
        outside.filter_map(|path| files::hash(&path).ok().map(digest)).collect()
    }

    fn of_declaration(&self, order: &CaseRequest) -> Result<Vec<Planned>> {
        let start = order.name.as_ref().map_or(String::new(), |name| format!("{name}-"));
        let case = |(kind_name, kind): (String, Kind)| {
            let name = format!("{}/{start}{kind_name}", order.folder);
            let seed = u64::from(order.seed.unwrap_or(0)) << 32 | u64::from(seed_of(&name));
            // The grader's declaration also has the layout of the user's own cases.
            self.planned(
                &name,
                &(seed, &self.grader.jury.schema),
                Source::Declared(order.folder.clone(), kind, seed),
            )
        };
        declared::kinds(order.count).into_iter().map(case).collect()
    }

    /// Where a case that meets the requirement may go.
    pub(super) fn folders_for(&self, rule: &Requirement) -> Vec<String> {
        let problem = self.grader.problem;
        let mut folders: Vec<&str> = problem.folders_of_groups().collect();
        if problem.scoring.groups.is_empty() {
            folders.push(rule.group.as_deref().unwrap_or(USUAL_FOLDER));
        }
        folders
            .into_iter()
            .filter(|folder| rule.covers(&format!("{folder}/1")))
            .map(Into::into)
            .collect()
    }

    pub(super) fn catch(&self, known: &Expectation, folder: &str) -> Result<Planned> {
        let stem = Path::new(&known.name).file_stem().unwrap_or_default().to_string_lossy();
        let stem = stem.replace(|c: char| !c.is_alphanumeric(), "-");
        // Solutions in different folders or languages may have one stem.
        let name = format!("{folder}/catches-{stem}-{:04x}", seed_of(&known.name) & 0xffff);
        self.find(&name)
    }

    /// A case is made and checked again when the bounds that it must keep have changed.
    fn planned(
        &self,
        name: &str,
        made_from: &impl serde::Serialize,
        source: Source,
    ) -> Result<Planned> {
        let problem = self.grader.problem;
        let groups = problem
            .scoring
            .groups_with(name)
            .map(|group| (&group.schema, &group.validator_arguments));
        let groups: Vec<_> =
            groups.filter(|(schema, arguments)| schema.is_some() || arguments.is_some()).collect();
        let validators: Vec<_> =
            problem.programs.validators.iter().map(|spec| self.fingerprint(spec)).collect();
        let parts = (made_from, &problem.interface.schema, groups, validators);
        Ok(Planned {
            case: NewCase::placed(&problem.cases_folder(), Path::new(name))?,
            recipe: digest(base::digest(&parts)),
            source,
        })
    }

    /// A digest of all that the expected outputs depend on.
    pub(super) fn reference(&self) -> String {
        let problem = self.grader.problem;
        let programs = problem.programs.reference.iter().chain(&problem.programs.interactor);
        let parts = (
            programs.map(|spec| self.fingerprint(spec)).collect::<Vec<_>>(),
            &problem.interface.named_files,
        );
        digest(base::digest(&parts))
    }

    /// Identifies a program by its command and its files' contents, so that moving the problem's
    /// folder changes nothing.
    fn fingerprint(&self, spec: &ProgramSpec) -> String {
        let code = self.grader.problem.builder.files_of(spec);
        let mut contents: Vec<String> =
            code.iter().filter_map(|path| files::hash(path).ok().map(digest)).collect();
        contents.sort();
        let words = if let ProgramKind::Command(words) = &spec.kind { &words[..] } else { &[] };
        digest(base::digest(&(words, contents, &self.data)))
    }
}
