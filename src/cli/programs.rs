//! Builds the programs that a command needs.

use super::context::Context;
use crate::config::{FILE_NAME, Settings};
use crate::engine::Problem;
use crate::model::text::escape;
use crate::model::{Check, Error, ProgramKind, ProgramSpec, Result, Status, Style};
use crate::program::{Built, Program, Unbuilt};
use crate::report::{self, Verbosity};
use crate::suite;
use crate::verify::{Checklist, Verifier};

#[derive(Debug, Clone, Copy)]
enum Role {
    Explainer,
    Checker,
    Interactor,
    Validator,
}

impl Context {
    fn build(&mut self, spec: &ProgramSpec, style: Option<Style>) -> Built {
        let spinner = report::progress_bar(
            None,
            self.verbosity != Verbosity::Quiet && matches!(spec.kind, ProgramKind::File(_)),
        );
        spinner.set_message(format!("building {}", escape(spec.label())));
        self.builder.build(spec, &self.settings.schema, style, self.pool.runner())
    }

    /// Where the judge had to choose the solution's style, the settings then hold the choice.
    pub(super) fn build_solution(&mut self, problem: &Problem) -> Built {
        let spec = self.solution()?;
        let program = self.build(&spec, self.settings.style)?;
        let program = self.settle_style(program, &spec, problem)?;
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
        self.settle_style(program, &spec, problem)
    }

    /// On all the cases, so that every shard and filter makes the same choice.
    fn settle_style(
        &mut self,
        program: Program,
        spec: &ProgramSpec,
        problem: &Problem,
    ) -> Result<Program> {
        let cases =
            if program.calling.could_be_either { self.cases_if_any(false)? } else { Vec::new() };
        problem.settle_style(program, spec, &self.builder, &self.settings, &cases, &mut self.pool)
    }

    pub(super) fn problem(&mut self) -> Result<Problem> {
        let validators = if self.settings.validates_on_use {
            self.settings.validators.clone()
        } else {
            Vec::new()
        };
        self.problem_with(&validators, &mut Checklist::default())
    }

    /// A package's validator in a language that isn't installed becomes a check that wasn't run.
    pub(super) fn problem_with(
        &mut self,
        validators: &[ProgramSpec],
        checklist: &mut Checklist,
    ) -> Result<Problem> {
        let Settings { explain, checkers, interactor, schema, protocol, package, .. } =
            &self.settings;
        let roles = [
            (Role::Explainer, explain.as_slice()),
            (Role::Checker, checkers),
            (Role::Interactor, interactor.as_slice()),
            (Role::Validator, validators),
        ];
        let specs: Vec<(Role, &ProgramSpec)> =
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
            match (
                role,
                built.map_err(
                    |unbuilt| if package.is_some() { unbuilt.in_package() } else { unbuilt },
                ),
            ) {
                (Role::Validator, Err(Unbuilt::Unsupported(error))) if package.is_some() => {
                    checklist.checks.push(Check::new(spec.label(), Status::Skipped, error))
                }
                (_, Err(unbuilt)) => {
                    return Err(unbuilt.into_error(&format!("{role:?}").to_lowercase(), spec));
                }
                (Role::Validator, Ok(program)) => problem.validators.push((spec.name(), program)),
                (Role::Checker, Ok(program)) => problem.checkers.push(program),
                (Role::Interactor, Ok(program)) => problem.interactor = Some(program),
                (Role::Explainer, Ok(program)) => problem.explain = Some(program),
            }
        }
        Ok(problem)
    }

    /// Times a package's submissions if it states no time limit; true if so.
    pub(super) fn settle_time_limit(&mut self) -> Result<bool> {
        if self.settings.time_inference().is_none() {
            return Ok(false);
        }
        let (problem, mut checklist) = (self.problem()?, Checklist::default());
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
            checklist: &mut checklist,
        }
        .settle_time_limit()?;
        spinner.finish_and_clear();
        if self.verbosity != Verbosity::Quiet {
            checklist.notes.iter().for_each(|note| report::prompt(&escape(note)));
        }
        Ok(true)
    }
}
