//! Builds the problem's own programs: its checkers, interactor, validators and `explain`.

use super::Project;
use crate::config::Settings;
use crate::engine::Problem;
use crate::engine::pool::Pool;
use crate::exec::Role;
use crate::model::{Error, Event, Listener, ProgramSpec, Result, Style};
use crate::program::Unbuilt;

/// Which of the problem's validators take part.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Validators {
    /// Not a package's own, whose cases were validated when it was made.
    Usual,
    All,
}

#[derive(Debug, Clone, Copy)]
enum Tool {
    Explainer,
    Checker,
    Interactor,
    Validator,
}

/// Also gives a package's validators that can't be built here, each with the reason.
pub(super) fn build(
    project: &Project,
    wanted: Validators,
    pool: &mut Pool,
    listener: Listener,
) -> Result<(Problem, Vec<(String, Error)>)> {
    let Settings { explain, checkers, interactor, validators, schema, protocol, package, .. } =
        &project.settings;
    let validates = wanted == Validators::All || project.settings.validates_on_use;
    let tools = [
        (Tool::Explainer, explain.as_slice()),
        (Tool::Checker, checkers),
        (Tool::Interactor, interactor.as_slice()),
        (Tool::Validator, if validates { validators } else { &[] }),
    ];
    let specs: Vec<(Tool, &ProgramSpec)> =
        tools.iter().flat_map(|(tool, specs)| specs.iter().map(|spec| (*tool, spec))).collect();
    if specs.iter().any(|(_, spec)| spec.path().is_some()) {
        listener(Event::Activity("building the problem's own programs"));
    }
    let built = pool.map(specs.len(), |turn| {
        Ok(project.builder.build(
            specs[turn.index].1,
            Role::Tool,
            schema,
            Some(Style::Stdin),
            turn.runner,
        ))
    });
    listener(Event::Idle);

    let mut problem = Problem { schema: schema.clone(), protocol: *protocol, ..Problem::default() };
    let mut missing = Vec::new();
    let built = built?.into_iter().chain(std::iter::repeat_with(|| Err(Unbuilt::Cancelled)));
    for (&(tool, spec), built) in specs.iter().zip(built) {
        match (
            tool,
            built.map_err(|unbuilt| if package.is_some() { unbuilt.in_package() } else { unbuilt }),
        ) {
            (Tool::Validator, Err(Unbuilt::Unsupported(error))) if package.is_some() => {
                missing.push((spec.label(), error))
            }
            (_, Err(unbuilt)) => {
                return Err(unbuilt.into_error(&format!("{tool:?}").to_lowercase(), spec));
            }
            (Tool::Validator, Ok(program)) => problem.validators.push((spec.name(), program)),
            (Tool::Checker, Ok(program)) => problem.checkers.push(program),
            (Tool::Interactor, Ok(program)) => problem.interactor = Some(program),
            (Tool::Explainer, Ok(program)) => problem.explain = Some(program),
        }
    }
    Ok((problem, missing))
}
