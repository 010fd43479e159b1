//! Builds the problem's own programs: its checkers, interactor, validators and `explain`.

use super::Grader;
use super::placement::Duty;
use crate::config::Settings;
use crate::engine::pool::Pool;
use crate::model::{Event, ProgramSpec, Result, Style};
use crate::program::Unbuilt;

/// Which of the problem's validators take part.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Validators {
    /// Not a package's own, whose cases were validated when it was made.
    Usual,
    All,
}

impl Grader<'_> {
    pub(super) fn build_tools(&mut self, wanted: Validators, pool: &mut Pool) -> Result<()> {
        let (project, listener) = (self.project, self.listener);
        let Settings { explain, checkers, interactor, validators, package, .. } = &project.settings;
        let validates = wanted == Validators::All || project.settings.validates_on_use;
        let tools = [
            (Duty::Explainer, explain.as_slice()),
            (Duty::Checker, checkers),
            (Duty::Interactor, interactor.as_slice()),
            (Duty::Validator, if validates { validators } else { &[] }),
        ];
        let specs: Vec<(Duty, &ProgramSpec)> =
            tools.iter().flat_map(|(duty, specs)| specs.iter().map(|spec| (*duty, spec))).collect();
        if specs.iter().any(|(_, spec)| spec.path().is_some()) {
            listener(Event::Activity("building the problem's own programs"));
        }
        let built = pool.map(specs.len(), |turn| {
            let (duty, spec) = specs[turn.index];
            Ok(self.build(spec, duty, Some(Style::Stdin), turn.runner))
        });
        listener(Event::Idle);

        let (problem, missing) = (&mut self.problem, &mut self.missing_validators);
        let built = built?.into_iter().chain(std::iter::repeat_with(|| Err(Unbuilt::Cancelled)));
        for (&(duty, spec), built) in specs.iter().zip(built) {
            match (
                duty,
                built.map_err(
                    |unbuilt| if package.is_some() { unbuilt.in_package() } else { unbuilt },
                ),
            ) {
                (Duty::Validator, Err(Unbuilt::Unsupported(error))) if package.is_some() => {
                    missing.push((spec.label(), error))
                }
                (_, Err(unbuilt)) => {
                    return Err(unbuilt.into_error(&duty.name(), spec));
                }
                (Duty::Validator, Ok(program)) => problem.validators.push((spec.name(), program)),
                (Duty::Checker, Ok(program)) => problem.checkers.push(program),
                (Duty::Interactor, Ok(program)) => problem.interactor = Some(program),
                (_, Ok(program)) => problem.explain = Some(program),
            }
        }
        Ok(())
    }
}
