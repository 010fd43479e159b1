//! What a command line asks for, and the settings that apply to it. Flags win over any file.

use std::path::{Path, PathBuf};

use super::{
    Adjustment, Interface, Policy, Problem, Programs, RuleTable, Sandbox, Scoring, SiteChoice,
    find, package, settings_file,
};
use crate::base::{NamedFiles, ProgramSpec, Protocol, Result, Rules, Site, Style, files};

/// What the user asked for.
#[derive(Clone, Default)]
pub(crate) struct Request {
    /// The paths of cases. If there are none, the settings' cases folder is taken.
    pub paths: Vec<PathBuf>,
    /// Settings to use in place of the nearest.
    pub config: Option<PathBuf>,
    pub flags: Flags,
    pub jobs: usize,
    /// The problem's folder, if the judge has found the problem by itself.
    pub home: Option<PathBuf>,
    /// The folders of other problems under the paths.
    pub inner: Vec<PathBuf>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Flags {
    pub solution: Option<ProgramSpec>,
    pub style: Option<Style>,
    pub language: Option<String>,
    pub debug: bool,
    pub site: Option<&'static Site>,
    pub reference: Option<ProgramSpec>,
    pub generator: Option<ProgramSpec>,
    pub checker: Option<ProgramSpec>,
    pub interactor: Option<ProgramSpec>,
    pub validator: Option<ProgramSpec>,
    pub protocol: Option<Protocol>,
    pub named_files: NamedFiles,
    pub rules: Adjustment,
    pub sandbox: Option<bool>,
    pub shows_cases: bool,
}

impl Request {
    /// The absolute path from which settings are looked for: the first path, or the current folder.
    pub(super) fn start(&self) -> PathBuf {
        files::absolute(self.paths.first().map_or(Path::new("."), |path| path))
    }

    pub(crate) fn has_found_solution(&self) -> bool {
        self.home.is_some() && self.flags.solution.is_some()
    }

    /// Whether `judge verify` takes a folder with `data/` and `solutions/` for a package, even without
    /// `problem.yaml`. If the user names a checker or the like, it is a plain folder of cases.
    pub(crate) fn takes_bare_archives(&self) -> bool {
        let Flags { reference, checker, interactor, validator, .. } = &self.flags;
        self.config.is_none()
            && [reference, checker, interactor, validator].iter().all(|spec| spec.is_none())
    }

    /// The part of a problem that a statement doesn't give. The nearest `judge.toml` supplies the
    /// languages and what a repository's problems inherit. It supplies the solution and the
    /// reference only if it lies beside the statement, or `--config` names it.
    pub(crate) fn beside_statement(&self, statement: &Path, policy: Policy) -> Result<Problem> {
        let mut near = self.nearest(statement, &policy)?;
        let folder = statement.parent().unwrap_or(statement);
        let is_its_own = self.config.is_some() || near.folder == folder;
        let [solution, reference] = [near.programs.solution.take(), near.programs.reference.take()]
            .map(|spec| spec.filter(|_| is_its_own));
        Ok(self.over(Problem {
            policy,
            folder: folder.into(),
            paths: vec![statement.into()],
            programs: Programs { solution, reference, ..Programs::default() },
            ..shared_part(near)
        }))
    }

    /// The nearest `judge.toml`. All paths must agree on it, though a path may have none.
    fn settings_file(&self, start: &Path) -> Result<Option<PathBuf>> {
        // A problem's settings may name cases outside its folder.
        if let Some(home) = self.home.as_ref().filter(|home| !start.starts_with(home)) {
            return Ok(find::nearest(home));
        }
        // `judge stress --save` keeps a statement's rules among the cases, which are taken if no path is given.
        let folder =
            find::CASE_FOLDERS.map(|name| start.join(name)).into_iter().find(|path| path.is_dir());
        let is_unnamed = self.paths.is_empty() && find::settings_in(start).is_none();
        let nearest = find::nearest(folder.as_deref().filter(|_| is_unnamed).unwrap_or(start));
        let mut others = self.paths.iter().filter_map(|path| find::nearest(&files::absolute(path)));
        others
            .find(|other| Some(other) != nearest.as_ref())
            .map_or(Ok(nearest), |other| Err(find::another_problem(&other)))
    }

    /// The current folder, if a command without a path should take it as the problem, because the
    /// nearest settings are only those of the whole repository.
    fn home_below(&self, top: &Problem) -> Option<PathBuf> {
        let is_top = top.listed.is_some() || !top.is_declared && !top.cases_folder().exists();
        let here = files::absolute(Path::new("."));
        let has_cases = find::CASE_FOLDERS.iter().any(|name| here.join(name).is_dir());
        (is_top
            && self.paths.is_empty()
            && self.config.is_none()
            && (has_cases || top.listed.is_some()))
        .then_some(here)
    }

    /// Reads `config`, or else the nearest `judge.toml` at or above `start`, if there is one. If a
    /// package is at least as near, it is read instead, and takes only a few things from that file,
    /// such as the languages and the solution.
    pub(super) fn nearest(&self, start: &Path, policy: &Policy) -> Result<Problem> {
        let named = self.config.as_deref().map(files::absolute);
        let own = match named.map_or_else(|| self.settings_file(start), |named| Ok(Some(named)))? {
            Some(path) => settings_file::read(&path)?,
            None => Problem { folder: files::absolute(Path::new(".")), ..Problem::default() },
        };
        let own = match self.home.clone().or_else(|| self.home_below(&own)) {
            Some(home) if own.file.is_none() || !own.folder.starts_with(&home) => Problem {
                file: own.file.clone().filter(|_| !own.is_declared),
                folder: home,
                rules: own.passed_down.applied_to(Rules::default()).into(),
                ..shared_part(own)
            },
            _ => own,
        };
        let takes_bare_archives = *policy == Policy::Verify && self.takes_bare_archives();
        let root = match package::package_of(start) {
            _ if package::is_archive(start) => &package::unpacked(start)?,
            Some(root) => root,
            None if takes_bare_archives && package::is_bare(start) => start,
            None => return Ok(own),
        };
        let mut package = package::read(root)?;
        package.programs.solution =
            own.programs.solution.filter(|_| own.folder == root || self.config.is_some());
        if !policy.needs_validators_of_packages() {
            package.programs.validators.clear();
        }
        let sandbox = Sandbox { provided: Vec::new(), ..own.sandbox };
        Ok(Problem { sandbox, builder: own.builder, excluded: own.excluded, ..package })
    }

    pub(super) fn over(&self, problem: Problem) -> Problem {
        let mut problem = self.flags.clone().over(problem);
        if let Some(spec) = &mut problem.programs.solution {
            // When the judge has found the solutions itself, `--language` applies only to those
            // that may be in that language.
            let fits = |name: &String| self.home.is_none() || problem.builder.may_be_in(spec, name);
            spec.hints.language = self.flags.language.clone().filter(fits);
            spec.hints.debug = self.flags.debug;
        }
        problem
    }
}

/// What a problem without settings of its own takes from the nearest ones.
fn shared_part(nearest: Problem) -> Problem {
    Problem {
        sandbox: Sandbox { provided: Vec::new(), ..nearest.sandbox },
        builder: nearest.builder,
        excluded: nearest.excluded,
        site_choice: nearest.passed_down.site_choice.clone(),
        passed_down: nearest.passed_down,
        ..Problem::default()
    }
}

impl Flags {
    fn over(self, problem: Problem) -> Problem {
        let Problem { programs, interface, sandbox, rules, .. } = problem;
        let NamedFiles { input, output, allow_stdio } = interface.named_files;
        let named_files = NamedFiles {
            input: self.named_files.input.or(input),
            output: self.named_files.output.or(output),
            allow_stdio: self.named_files.allow_stdio || allow_stdio,
        };
        Problem {
            programs: Programs {
                solution: self.solution.or(programs.solution),
                reference: self.reference.or(programs.reference),
                explain: programs.explain,
                generator: self.generator.or(programs.generator),
                validators: self.validator.map_or(programs.validators, |spec| vec![spec]),
                checkers: self.checker.map_or(programs.checkers, |spec| vec![spec]),
                interactor: self.interactor.or(programs.interactor),
                protocol: self.protocol.unwrap_or(programs.protocol),
            },
            interface: Interface { style: self.style, named_files, ..interface },
            sandbox: Sandbox { is_wanted: self.sandbox.or(sandbox.is_wanted), ..sandbox },
            rules: RuleTable { flags: self.rules, ..rules },
            site_choice: SiteChoice {
                site: self.site.or(problem.site_choice.site),
                ..problem.site_choice
            },
            scoring: Scoring { shows_all_cases: self.shows_cases, ..problem.scoring },
            ..problem
        }
    }
}
