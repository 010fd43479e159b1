//! A problem that is ready to grade submissions.
//!
//! It joins what `load` and `toolchain` provide. Everything in `commands` that runs a program
//! starts from here.

mod bounds;
mod entry;
mod guard;
mod own_copy;
mod placement;
mod staging;

mod submission;
mod timing;
mod tools;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use guard::Guard;
pub(crate) use submission::Generators;

use crate::base::{
    Confinement, Error, Event, Listener, ProgramSpec, Result, Run, Scheme, Verdict, text,
};
use crate::exec::Layout;
use crate::grade::hidden_lock::HiddenLock;
use crate::grade::pool::Pool;
use crate::grade::{self, Batch, Failure, Jury, Plan};
use crate::inputs::Schema;
use crate::load::cases::{self, Case};
use crate::load::{Interface, Problem, Rulebook};
use crate::toolchain::{BuildFailure, Built, Program, Rejection};

pub(crate) struct Grader<'a> {
    pub problem: &'a Problem,
    pub jury: Jury,
    pub rulebook: Rulebook<'a>,
    /// The groups of the whole suite, if the command scores or stops by groups.
    pub scheme: Option<&'a Scheme>,
    /// A package's validators in languages that aren't installed, each with the reason.
    pub missing_validators: Vec<(String, Error)>,
    /// All the cases, before any filter or shard.
    pub cases: &'a [Case],
    guard: Guard<'a>,
    /// What the sandbox must hide. `None` where solutions run without it.
    secrets: Option<Arc<[PathBuf]>>,
    /// Present if a class is graded and some hidden case has command-line arguments.
    hidden_lock: Option<HiddenLock>,
    /// The private folder of the first solution that was built.
    first_layout: OnceLock<Arc<Layout>>,
    listener: Listener<'a>,
}

impl<'a> Grader<'a> {
    /// Builds the problem's own programs.
    pub(crate) fn new(
        problem: &'a Problem,
        cases: &'a [Case],
        pool: &mut Pool,
        listener: Listener<'a>,
    ) -> Result<Self> {
        Ok(Self::with_solutions(problem, cases, &[], pool, listener)?.0)
    }

    /// Like [`Self::new`], but it builds these solutions meanwhile, so that no core waits for one slow build.
    pub(crate) fn with_solutions(
        problem: &'a Problem,
        cases: &'a [Case],
        solutions: &[&ProgramSpec],
        pool: &mut Pool,
        listener: Listener<'a>,
    ) -> Result<(Self, Vec<Built>)> {
        let Interface { schema, named_files, is_from_signature, .. } = &problem.interface;
        let (mut schema, named_files) = (schema.clone(), named_files.clone());
        if schema.inputs.is_empty() && problem.programs.interactor.is_none() {
            schema.called = cases::called_names(cases);
        }
        let (crediting, expected_messages) = (problem.crediting(), problem.expected_messages());
        let mut grader = Self {
            problem,
            jury: Jury {
                schema,
                protocol: problem.programs.protocol,
                named_files,
                crediting,
                expected_messages,
                has_guessed_result: *is_from_signature,
                ..Jury::default()
            },
            scheme: None,
            rulebook: Rulebook::new(problem),
            missing_validators: Vec::new(),
            cases,
            guard: Guard::new(problem, cases),
            secrets: None,
            first_layout: OnceLock::new(),
            hidden_lock: None,
            listener,
        };
        if problem.uses_sandbox() {
            let secrets = grader.list_secrets(problem.policy.private_paths());
            let readable = problem.sandbox.readable.clone();
            let confinement = Confinement { readable, secrets: secrets.clone() };
            problem.builder.try_sandbox(&confinement, pool.runner())?;
            grader.secrets = Some(secrets);
        }
        let built = grader.build_tools(solutions, pool)?;
        Ok((grader, built))
    }

    pub(crate) fn with_time_limit(mut self, limit: Duration) -> Self {
        self.rulebook = self.rulebook.with_time_limit(limit);
        self
    }

    pub(crate) fn with_scheme(mut self, scheme: Option<&'a Scheme>) -> Self {
        self.scheme = scheme;
        self
    }

    /// Prepares for grading many submissions side by side. The cases are validated once, here, and single
    /// runs send no events.
    pub(crate) fn for_many(mut self, pool: &mut Pool) -> Result<Self> {
        (self.listener)(Event::Activity("checking the cases"));
        pool.map(self.cases.len(), |turn| {
            let case = &self.cases[turn.index];
            let rules = self.rulebook.rules_for(&case.name);
            self.jury.case_input(case, &rules, turn.runner)?;
            self.jury.expected(case, &rules).map(drop)
        })?;
        self.provided_paths()?;
        let has_hidden_arguments = |case: &Case| {
            let of_case = case.extras().words().unwrap_or_default();
            self.rulebook.is_hidden(&case.name)
                && !(of_case.is_empty() && self.rulebook.rules_for(&case.name).arguments.is_empty())
        };
        self.hidden_lock = self.cases.iter().any(has_hidden_arguments).then(HiddenLock::default);
        self.jury.validators.clear();
        self.listener = &|_| {};
        Ok(self)
    }

    /// Learns how the cases lay out their text, for work that writes inputs of its own.
    pub(crate) fn with_layout_of_cases(mut self) -> Self {
        super::learn_layout(&mut self.jury.schema, self.cases);
        self
    }

    /// The declaration for a folder's cases. It is that of the folder's own group, or else that of
    /// the last group which includes those cases and narrows their bounds.
    pub(crate) fn declaration_for(&self, folder: &str) -> Schema {
        let (whole, name) = (&self.jury.schema, format!("{folder}/1"));
        let groups = self.problem.scoring.groups_with(&name).filter(|group| group.schema.is_some());
        let own =
            groups.max_by_key(|group| group.name == folder).and_then(|group| group.schema.clone());
        own.map_or_else(|| whole.clone(), |schema| schema.with_layout_of(whole))
    }

    /// Fails if a case file has changed, and puts that file back. Call this once the programs have
    /// run, and before any result is trusted or any case is written.
    pub(crate) fn check_case_files(&self) -> Result<()> {
        self.guard.check()
    }

    /// Builds a submission and runs it on these cases. Whatever goes wrong is part of the result.
    pub(crate) fn grade(
        &self,
        submission: &ProgramSpec,
        cases: &[Case],
        plan: Plan,
        pool: &mut Pool,
    ) -> Run {
        let built = self.solution(submission, pool);

        let run = built.and_then(|program| Ok(self.run(&program, cases, plan, pool)?));
        let run = run.unwrap_or_else(|failure| match failure {
            BuildFailure::Rejected(rejection) if !pool.is_cancelled() => {
                unbuildable(cases, self.rulebook, &gist(&rejection), rejection.to_string())
            }
            other => {
                unjudged(cases, self.rulebook, &other.into_error("solution", submission), pool)
            }
        });
        match self.check_case_files() {
            Ok(()) => run,
            Err(error) => Run {
                error: Some(error.to_string()),
                ..unjudged(cases, self.rulebook, &error, pool)
            },
        }
    }

    /// Runs a built solution on these cases, under the grader's rules.
    pub(crate) fn batch<'b>(
        &'b self,
        solution: &'b Program,
        cases: &'b [Case],
        plan: Plan,
    ) -> Batch<'b> {
        Batch {
            jury: &self.jury,
            solution,
            rulebook: self.rulebook.for_language(solution.language.as_deref()),
            cases,
            scheme: self.scheme,
            plan,
            policy: &self.problem.policy,
            hidden_lock: self.hidden_lock.as_ref(),
        }
    }

    fn run(&self, solution: &Program, cases: &[Case], plan: Plan, pool: &mut Pool) -> Result<Run> {
        let names: Vec<&str> = cases.iter().map(|case| case.name.as_str()).collect();
        (self.listener)(Event::Listing(&names));
        (self.listener)(Event::Counting(cases.len()));
        let results = self.batch(solution, cases, plan).run(pool, self.listener);
        (self.listener)(Event::Idle);
        let mut run = Run::new(results?);
        run.inferences.extend(solution.calling.inference.clone());
        // An interpreter finds out only when it runs that the function can't be called.
        if run.cases.iter().all(|case| matches!(case.verdict, Verdict::Ce | Verdict::Skip)) {
            let first = run.failures().next();
            run.build_error = first.and_then(|case| case.message.clone());
        }
        Ok(run)
    }
}

/// A run that an error or an interrupt has kept from taking place.
pub(crate) fn unjudged(cases: &[Case], rulebook: Rulebook, error: &Error, pool: &Pool) -> Run {
    if pool.is_cancelled() {
        return skipped(cases, rulebook);
    }
    let error = error.to_string();
    let run =
        without_running(cases, rulebook, &Failure::new(Verdict::Je, text::first_line(&error)));
    Run { error: Some(error), ..run }
}

pub(crate) fn skipped(cases: &[Case], rulebook: Rulebook) -> Run {
    without_running(cases, rulebook, &Failure::skipped())
}

/// The run of a solution that doesn't build. Each case gets CE with `gist` as its message, and the
/// run keeps the `whole` message.
pub(crate) fn unbuildable(cases: &[Case], rulebook: Rulebook, gist: &str, whole: String) -> Run {
    Run {
        build_error: Some(whole),
        ..without_running(cases, rulebook, &Failure::new(Verdict::Ce, gist))
    }
}

fn without_running(cases: &[Case], rulebook: Rulebook, failure: &Failure) -> Run {
    Run::new(cases.iter().map(|case| grade::result_without_run(case, rulebook, failure)).collect())
}

/// The one line of the compiler's message that is repeated on every case.
fn gist(Rejection { message, wanted, .. }: &Rejection) -> String {
    // A linker's line with "error" comes last and names nothing, so the undefined reference is
    // taken.
    let names_a_fault =
        |line: &&str| line.to_lowercase().contains("error") || line.contains("undefined reference");
    let line = message.lines().find(names_a_fault);
    let parts = [line.or(message.lines().next()), wanted.as_deref()];
    format!(
        "the build failed: {}",
        parts.into_iter().flatten().map(str::trim).collect::<Vec<_>>().join("; ")
    )
}
