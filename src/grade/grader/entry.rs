//! Settles where a program starts, if its files leave that in doubt: as a function or on stdin, and in which
//! of a folder's programs. The cases are the evidence.

use std::path::PathBuf;

use super::Grader;
use crate::base::{Evidence, Inferred, ProgramSpec, Reading, Style, Verdict, text};
use crate::exec::Role;
use crate::grade::Plan;
use crate::grade::pool::Pool;
use crate::load::cases::Case;
use crate::toolchain::{BuildFailure, Built, Program};

const PROBES: usize = 8;

enum Entry {
    Function,
    Stdin,
    /// Relative to the program's folder.
    MainFile(PathBuf),
}

impl Reading for Entry {
    fn what(&self) -> String {
        match self {
            Self::Function => "a function".into(),
            Self::Stdin => "a stdin program".into(),
            Self::MainFile(file) => format!("the program {}", text::path(file)),
        }
    }

    fn how_to_state(&self) -> String {
        match self {
            Self::Function => "pass --style function".into(),
            Self::Stdin => "pass --style stdin".into(),
            Self::MainFile(file) => format!("name {} with -s", text::path(file)),
        }
    }
}

impl Grader<'_> {
    /// Keeps the likeliest entry, unless another one passes a case that it fails. The result is
    /// then undecided. Only a program that is declared to be right or wrong gets the entry that
    /// passes more cases.
    pub(super) fn settle_entry(
        &self,
        built: Built,
        spec: &ProgramSpec,
        role: Role,
        pool: &mut Pool,
    ) -> Built {
        let Some(mut guess) = self.guess_entry(&built, spec) else { return built };
        let whole = Vec::from_iter(
            self.cases.iter().filter(|case| case.expected_file().is_some()).cloned(),
        );
        let passes = |program: Option<&Program>,
                      cases: &[Case],
                      pool: &mut Pool|
         -> Result<Vec<bool>, BuildFailure> {
            let Some(program) = program else { return Ok(vec![false; cases.len()]) };
            let results = self.batch(program, cases, Plan::default()).run(pool, &|_| {})?;
            Ok(results.iter().map(|result| result.verdict == Verdict::Ac).collect())
        };
        // A function that doesn't build has been built as a stdin program.
        let likeliest = built
            .as_ref()
            .ok()
            .filter(|program| program.calling.is_function || !program.calling.could_be_either);
        // Passing a few cases confirms the likeliest entry. They are spread over the whole suite,
        // so that all shards and filters agree.
        let probes =
            Vec::from_iter(whole.iter().step_by(whole.len().div_ceil(PROBES).max(1)).cloned());
        let mut own = passes(likeliest, &probes, pool)?;
        if own.contains(&false) && probes.len() < whole.len() {
            own = passes(likeliest, &whole, pool)?;
        }
        let is_stated = role != Role::Solution || !self.problem.policy.judges_a_solution();
        let takes_the_best =
            is_stated || likeliest.is_some_and(|program| program.calling.calls_it_on_load);
        for other in guess.others.iter().filter(|_| own.contains(&false)) {
            let (mut spec, mut style) = (spec.clone(), None);
            match other {
                Entry::MainFile(file) => spec.hints.main_file = Some(file.clone()),
                _ => style = Some(Style::Stdin),
            }
            let rival = self.build(&spec, role, style, pool.runner());
            let theirs = passes(rival.as_ref().ok(), &whole, pool)?;
            let count = |passes: &[bool]| passes.iter().filter(|has_passed| **has_passed).count();
            if !takes_the_best {
                if own.iter().zip(&theirs).any(|(ours, theirs)| theirs > ours) {
                    return Err(guess.undecided().into());
                }
            } else if count(&theirs) > count(&own) {
                return rival;
            }
        }
        if !probes.is_empty() {
            guess.others.clear();
        }
        log::debug!("{}", guess.listed());
        let mut program = built?;
        program.calling.inference = Some(guess.listed());
        Ok(program)
    }

    fn guess_entry(&self, built: &Built, spec: &ProgramSpec) -> Option<Inferred<Entry>> {
        let name =
            if self.problem.policy.is_marking() { "the submission".into() } else { spec.label() };
        let evidence = Evidence::file(name);
        match built {
            Ok(program) if program.calling.could_be_either => {
                Some(Inferred { value: Entry::Function, others: vec![Entry::Stdin], evidence })
            }
            Ok(program) if program.calling.is_function => None,
            Ok(_) | Err(BuildFailure::Rejected(_)) => {
                let mut all =
                    self.problem.builder.programs_in(spec).into_iter().map(Entry::MainFile);
                let guess = Inferred { value: all.next()?, others: all.collect(), evidence };
                Some(guess).filter(|guess| !guess.is_sure())
            }
            Err(_) => None,
        }
    }
}
