//! What every command that runs programs starts from: settings, cases, builds and workers.

use std::path::{Path, PathBuf};

use super::options::{Common, JudgingFlags};
use crate::config::{FILE_NAME, Settings};
use crate::engine::Problem;
use crate::engine::pool::Pool;
use crate::exec::Cancel;
use crate::files;
use crate::model::text::escape;
use crate::model::{Check, Error, ProgramKind, ProgramSpec, Result, Setup, Status, Style};
use crate::program::{Builder, Built, Program, Unbuilt};
use crate::report::{self, Verbosity};
use crate::suite::{self, Case};
use crate::verify::{Findings, Verifier};

pub(super) struct Context {
    pub settings: Settings,
    /// Absolute, and never empty.
    pub paths: Vec<PathBuf>,
    pub pool: Pool,
    pub builder: Builder,
    pub verbosity: Verbosity,
}

impl Context {
    pub(super) fn new(
        paths: &[PathBuf],
        common: &Common,
        flags: &JudgingFlags,
        cancel: &Cancel,
    ) -> Result<Self> {
        let mut paths: Vec<PathBuf> = paths.iter().map(|path| files::absolute(path)).collect();
        let here = files::absolute(Path::new("."));
        let mut settings =
            Settings::load(common.config.as_deref(), paths.first().unwrap_or(&here))?;
        flags.apply(&mut settings);
        if paths.is_empty() {
            paths.push(settings.cases_folder());
        }
        let builder = Builder::new(&settings.languages)
            .map_err(|error| error.at(settings.file.as_ref().unwrap_or(&here)))?;
        Ok(Self {
            settings,
            paths,
            pool: Pool::new(flags.jobs(), cancel),
            builder,
            verbosity: common.verbosity(),
        })
    }

    /// At least one for each path.
    pub(super) fn cases(&self) -> Result<Vec<Case>> {
        let usual = self.settings.cases_folder();
        if self.paths == [usual.clone()] && usual.symlink_metadata().is_err() {
            let next_step = "name the folder that holds the cases, or start one with `judge init`";
            return Err(Error::new("no cases: there is no such folder", next_step).at(&usual));
        }
        let home = self.settings.file.as_ref().map(|_| usual.as_path());
        let suite = if self.settings.package.is_some() {
            suite::discover_package(&usual, &self.paths)
        } else {
            suite::discover(&self.paths, home, false)
        }?;
        suite.warnings.iter().take(10).for_each(|warning| report::warn(warning));
        if self.paths == [usual] {
            let is_idle = |filter: &&crate::config::Filter| {
                !suite.cases.iter().any(|case| filter.matches(&case.name))
            };
            let mut idle: Vec<String> =
                self.settings.override_filters().filter(is_idle).map(ToString::to_string).collect();
            idle.dedup();
            idle.iter().for_each(|filter| {
                report::warn(&format!("the [[override]] for `{filter}` matches no case"))
            });
        }
        Ok(suite.cases)
    }

    /// For a search, which can do without. `is_named` if the user gave the path.
    pub(super) fn cases_if_any(&self, is_named: bool) -> Result<Vec<Case>> {
        if !is_named && !self.paths[0].exists() {
            return Ok(Vec::new());
        }
        if self.settings.package.is_some() {
            self.cases()
        } else {
            Ok(suite::discover(&self.paths, None, true)?.cases)
        }
    }

    pub(super) fn setup(&self) -> Result<Setup> {
        Ok(Setup {
            settings: self.settings.file.as_deref().map(crate::model::text::path),
            solution: self.solution()?.label(),
            limits: self.settings.rules().limits.into(),
            ..Setup::default()
        })
    }

    pub(super) fn solution(&self) -> Result<ProgramSpec> {
        let next_step = format!("pass -s FILE or -c 'CMD', or set `solution` in {FILE_NAME}");
        self.settings.solution.clone().ok_or_else(|| Error::new("no solution to grade", next_step))
    }

    fn build(&mut self, spec: &ProgramSpec, style: Option<Style>) -> Built {
        let spinner = report::progress_bar(
            None,
            self.verbosity != Verbosity::Quiet && matches!(spec.kind, ProgramKind::File(_)),
        );
        spinner.set_message(format!("building {}", escape(spec.label())));
        self.builder.build(spec, &self.settings.schema, style, self.pool.runner())
    }

    /// Where the judge had to choose the solution's style, the settings then hold the choice.
    pub(super) fn build_solution(&mut self, problem: &Problem, cases: &[Case]) -> Built {
        let spec = self.solution()?;
        let program = self.build(&spec, self.settings.style)?;
        let program = problem.settle_style(
            program,
            &spec,
            &self.builder,
            &self.settings,
            cases,
            &mut self.pool,
        )?;
        if program.calling.could_be_either {
            let (style, how) = if program.calling.is_function {
                (Style::Function, "a function")
            } else {
                (Style::Stdin, "a stdin program")
            };
            self.settings.style = Some(style);
            if self.verbosity != Verbosity::Quiet {
                report::prompt(&format!(
                    "note: {} has the function and also reads stdin; it runs as {how} (--style chooses)",
                    escape(spec.label())
                ));
            }
        }
        Ok(program)
    }

    /// Builds one of the programs around a solution; `role` is what it is for.
    pub(super) fn tool(
        &mut self,
        role: &str,
        spec: Option<&ProgramSpec>,
    ) -> Result<Option<Program>> {
        spec.map(|spec| {
            self.build(spec, Some(Style::Stdin)).map_err(|unbuilt| unbuilt.into_error(role, spec))
        })
        .transpose()
    }

    pub(super) fn reference(&mut self, problem: &Problem) -> Result<Program> {
        let next_step = format!("pass --reference FILE, or set `reference` in {FILE_NAME}");
        let spec = self
            .settings
            .reference
            .clone()
            .ok_or_else(|| Error::new("no reference solution", next_step))?;
        let program =
            self.build(&spec, None).map_err(|unbuilt| unbuilt.into_error("reference", &spec))?;
        let cases =
            if program.calling.could_be_either { self.cases_if_any(false)? } else { Vec::new() };
        problem.settle_style(program, &spec, &self.builder, &self.settings, &cases, &mut self.pool)
    }

    /// A package's inputs are validated when it is verified, not each time that it is used.
    pub(super) fn problem(&mut self) -> Result<Problem> {
        let validators = if self.settings.package.is_some() {
            Vec::new()
        } else {
            self.settings.validators.clone()
        };
        self.problem_with(&validators, &mut Findings::default())
    }

    /// A package's validator in a language that isn't installed becomes a check that wasn't run.
    pub(super) fn problem_with(
        &mut self,
        validators: &[ProgramSpec],
        findings: &mut Findings,
    ) -> Result<Problem> {
        let Settings { explain, checkers, interactor, schema, protocol, package, .. } =
            &self.settings;
        let roles = [
            ("explain program", explain.as_slice()),
            ("checker", checkers),
            ("interactor", interactor.as_slice()),
            ("validator", validators),
        ];
        let specs: Vec<(&str, &ProgramSpec)> =
            roles.iter().flat_map(|(role, specs)| specs.iter().map(|spec| (*role, spec))).collect();
        let spinner = report::progress_bar(
            None,
            self.verbosity != Verbosity::Quiet && specs.len() > explain.iter().len(),
        );
        spinner.set_message("building the problem's own programs");
        let built = self.pool.map(specs.len(), |turn| {
            Ok(self.builder.build(specs[turn.index].1, schema, Some(Style::Stdin), turn.runner))
        })?;

        let mut problem =
            Problem { schema: schema.clone(), protocol: *protocol, ..Problem::default() };
        for (&(role, spec), built) in specs
            .iter()
            .zip(built.into_iter().chain(std::iter::repeat_with(|| Err(Unbuilt::Cancelled))))
        {
            match (role, built) {
                ("validator", Err(Unbuilt::Unsupported(error))) if package.is_some() => {
                    findings.checks.push(Check::new(spec.name(), Status::Skipped, error))
                }
                (_, Err(unbuilt)) => return Err(unbuilt.into_error(role, spec)),
                ("validator", Ok(program)) => problem.validators.push((spec.name(), program)),
                ("checker", Ok(program)) => problem.checkers.push(program),
                ("interactor", Ok(program)) => problem.interactor = Some(program),
                (_, Ok(program)) => problem.explain = Some(program),
            }
        }
        Ok(problem)
    }

    /// Times a package's submissions if it states no time limit; true if so.
    pub(super) fn settle_time_limit(&mut self) -> Result<bool> {
        if self.settings.time_inference().is_none() {
            return Ok(false);
        }
        let (problem, mut findings) = (self.problem()?, Findings::default());
        let cases = suite::discover_package(
            &self.settings.cases_folder(),
            std::slice::from_ref(&self.settings.folder),
        )?
        .cases;
        let spinner = report::progress_bar(None, self.verbosity != Verbosity::Quiet);
        let listener = |step: &str| {
            spinner.set_message(escape(format!("inferring the time limit (-t skips this): {step}")))
        };
        let Self { settings, builder, pool, .. } = self;
        Verifier {
            problem: &problem,
            builder,
            settings,
            cases,
            pool,
            listener: &listener,
            findings: &mut findings,
        }
        .settle_time_limit()?;
        spinner.finish_and_clear();
        if self.verbosity != Verbosity::Quiet {
            findings.notes.iter().for_each(|note| report::prompt(&escape(note)));
        }
        Ok(true)
    }
}
