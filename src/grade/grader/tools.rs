//! Builds the problem's own programs: its checkers, interactor, validators and `explain`.

use super::Grader;
use crate::base::{Event, ProgramSpec, Result, Style};
use crate::exec::Role;
use crate::grade::pool::Pool;
use crate::load::Programs;
use crate::toolchain::{BuildFailure, Built};

impl Grader<'_> {
    /// Builds the `solutions` side by side with the tools, and gives their builds. After an interrupt the
    /// last ones are missing.
    pub(super) fn build_tools(
        &mut self,

        solutions: &[&ProgramSpec],
        pool: &mut Pool,
    ) -> Result<Vec<Built>> {
        let (problem, listener) = (self.problem, self.listener);
        let Programs { explain, checkers, interactor, validators, .. } = &problem.programs;
        let package = problem.package();
        let tools = [
            (Role::Explainer, explain.as_slice()),
            (Role::Checker, checkers),
            (Role::Interactor, interactor.as_slice()),
            (Role::Validator, validators),
        ];
        let specs: Vec<(Role, &ProgramSpec)> =
            tools.iter().flat_map(|(role, specs)| specs.iter().map(|spec| (*role, spec))).collect();
        if solutions.is_empty() && specs.iter().any(|(_, spec)| spec.path().is_some()) {
            listener(Event::Activity("building the problem's own programs"));
        }
        let built = pool.map(specs.len() + solutions.len(), |turn| {
            Ok(match specs.get(turn.index) {
                Some(&(role, spec)) => self.build(spec, role, Some(Style::Stdin), turn.runner),
                None => self.build_solution(solutions[turn.index - specs.len()], turn.runner),
            })
        });
        listener(Event::Idle);
        let mut built = built?;
        let built_solutions = built.split_off(specs.len().min(built.len()));

        let (jury, missing) = (&mut self.jury, &mut self.missing_validators);
        let built =
            built.into_iter().chain(std::iter::repeat_with(|| Err(BuildFailure::Cancelled)));
        for (&(role, spec), built) in specs.iter().zip(built) {
            match (
                role,
                built.map_err(
                    |failure| if package.is_some() { failure.in_package() } else { failure },
                ),
            ) {
                (Role::Validator, Err(BuildFailure::Unsupported(error))) if package.is_some() => {
                    missing.push((spec.label(), error))
                }
                (_, Err(build_failure)) => {
                    return Err(build_failure.into_error(role.name(), spec));
                }
                (Role::Validator, Ok(program)) => jury.validators.push((spec.name(), program)),
                (Role::Checker, Ok(program)) => jury.checkers.push(program),
                (Role::Interactor, Ok(program)) => jury.interactor = Some(program),
                (_, Ok(program)) => jury.explain = Some(program),
            }
        }
        Ok(self.with_settled_entries(built_solutions, solutions, pool))
    }
}
