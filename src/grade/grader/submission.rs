//! Builds the programs that are run on a problem's inputs, or that make them.

use super::Grader;
use crate::base::files::Blob;
use crate::base::{Error, Event, ProgramSpec, Result, Style};
use crate::exec::{Role, Runner};
use crate::grade::pool::Pool;
use crate::load::FILE_NAME;
use crate::load::cases::Case;
use crate::toolchain::{Built, Program};

pub(crate) struct Generators(Vec<(ProgramSpec, Program)>);

impl Generators {
    pub(crate) fn of(&self, spec: &ProgramSpec) -> &Program {
        &self
            .0
            .iter()
            .find(|(program, _)| program == spec)
            .expect("only those that were built are asked for")
            .1
    }
}

impl Grader<'_> {
    /// The user's solution, called in the style that the settings give.
    pub(crate) fn solution(&self, spec: &ProgramSpec, pool: &mut Pool) -> Built {
        let built =
            self.announce_and_build(spec, Role::Solution, self.problem.interface.style, pool);
        self.settle_entry(built, spec, Role::Solution, pool)
    }

    /// Several solutions, built side by side. After an interrupt the last ones are missing.
    pub(crate) fn solutions(&self, specs: &[&ProgramSpec], pool: &mut Pool) -> Result<Vec<Built>> {
        let all =
            pool.map(specs.len(), |turn| Ok(self.build_solution(specs[turn.index], turn.runner)))?;
        Ok(self.with_settled_entries(all, specs, pool))
    }

    pub(super) fn build_solution(&self, spec: &ProgramSpec, runner: &mut dyn Runner) -> Built {
        self.build(spec, self.role_of(spec), None, runner)
    }

    pub(super) fn with_settled_entries(
        &self,
        all: Vec<Built>,
        specs: &[&ProgramSpec],
        pool: &mut Pool,
    ) -> Vec<Built> {
        let settle = |(built, spec): (Built, &&ProgramSpec)| {
            self.settle_entry(built, spec, self.role_of(spec), pool)
        };
        all.into_iter().zip(specs).map(settle).collect()
    }

    fn role_of(&self, spec: &ProgramSpec) -> Role {
        if self.problem.programs.reference.as_ref() == Some(spec) {
            Role::Reference
        } else {
            Role::Solution
        }
    }

    pub(crate) fn reference(&self, pool: &mut Pool) -> Result<Program> {
        let next_step = format!("pass --reference FILE, or set `reference` in {FILE_NAME}");
        let spec = self.problem.programs.reference.as_ref();
        let spec = spec.ok_or_else(|| Error::new("no reference solution", next_step))?;
        self.build_trusted(spec, pool)
    }

    /// Builds a solution whose outputs become the expected ones.
    pub(crate) fn build_trusted(&self, spec: &ProgramSpec, pool: &mut Pool) -> Result<Program> {
        // Run as a program, it would print nothing, and that would become the expected output. A package
        // or a language table may bring code of its own that calls the function.
        let has_caller = !self.jury.schema.inputs.is_empty()
            || !self.jury.schema.called.is_empty()
            || self.problem.package().is_some()
            || !self.problem.builder.specs.is_empty();
        if !has_caller && self.problem.builder.is_bare_function(spec) {
            return Err(Error::new(
                format!(
                    "the reference {} is only a function, and nothing says how to call it",
                    spec.label()
                ),
                format!(
                    "declare [function] and [[input]] in {FILE_NAME}, or draft them with `judge init --from STATEMENT`"
                ),
            ));
        }
        let built = self.announce_and_build(spec, Role::Reference, None, pool);
        self.settle_entry(built, spec, Role::Reference, pool)
            .map_err(|failure| failure.into_error("reference", spec))
    }

    /// Another program that is built and called as this reference is.
    pub(crate) fn build_like(
        &self,
        reference: &Program,
        spec: &ProgramSpec,
        runner: &mut dyn Runner,
    ) -> Built {
        let style = if reference.calling.is_function { Style::Function } else { Style::Stdin };
        self.build(spec, Role::Reference, Some(style), runner)
    }

    pub(crate) fn generator(&self, pool: &mut Pool) -> Result<Option<Program>> {
        let Some(spec) = &self.problem.programs.generator else { return Ok(None) };
        let built = self.announce_and_build(spec, Role::Generator, Some(Style::Stdin), pool);
        built.map(Some).map_err(|failure| failure.into_error("generator", spec))
    }

    /// Builds each generator once, however often it is named.
    pub(crate) fn generators<'b>(
        &self,
        specs: impl Iterator<Item = &'b ProgramSpec>,
        pool: &mut Pool,
    ) -> Result<Generators> {
        let mut distinct: Vec<&ProgramSpec> = Vec::new();
        specs.for_each(|spec| distinct.extend((!distinct.contains(&spec)).then_some(spec)));
        (self.listener)(Event::Activity("building the generators"));
        let built = pool.map(distinct.len(), |turn| {
            let spec = distinct[turn.index];
            let built = self.build(spec, Role::Generator, Some(Style::Stdin), turn.runner);
            Ok((spec.clone(), built.map_err(|failure| failure.into_error("generator", spec))?))
        })?;
        if built.len() < distinct.len() { Err(Error::interrupted()) } else { Ok(Generators(built)) }
    }

    fn announce_and_build(
        &self,
        spec: &ProgramSpec,
        role: Role,
        style: Option<Style>,
        pool: &mut Pool,
    ) -> Built {
        if spec.path().is_some() {
            (self.listener)(Event::Activity(&format!("building {}", spec.label())));
        }
        let built = self.build(spec, role, style, pool.runner());
        (self.listener)(Event::Idle);
        built
    }

    /// Blank answers would pass any solution that prints nothing. So if all the new `answers` are blank, the
    /// reference must print something for one of the `others`.
    pub(crate) fn refuse_silent_reference(
        &self,
        reference: &Program,
        answers: impl IntoIterator<Item = Result<Blob>>,
        others: &[Case],
        runner: &mut dyn Runner,
    ) -> Result<()> {
        let mut answers = answers.into_iter().peekable();
        // A checker or an interactor has accepted those answers, and may need none.
        if answers.peek().is_none() || self.jury.has_own_judge() {
            return Ok(());
        }
        let answer = |case: &Case| {
            let rules = self.rulebook.rules_for(&case.name);
            let input = self.jury.case_input(case, &rules, runner).ok()?;
            Some(Ok(self.jury.expected_of(reference, &input, &rules, runner).ok()?.output))
        };
        for answer in answers.chain(others.iter().filter_map(answer)) {
            if !is_blank(&answer?)? {
                return Ok(());
            }
        }
        Err(Error::new(
            "the reference prints nothing on every case",
            "check that it calls its main function and prints its answer; if an empty answer is right, write that expected file yourself",
        ))
    }
}

fn is_blank(text: &Blob) -> Result<bool> {
    let mut is_blank = true;
    text.scan(0, |chunk| {
        is_blank = chunk.trim_ascii().is_empty();
        Ok(is_blank)
    })?;
    Ok(is_blank)
}
