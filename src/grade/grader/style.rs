//! Tells by trying whether a file that could be either is a function or a stdin program.

use super::Grader;
use crate::base::{ProgramSpec, Result, Style, Verdict};
use crate::exec::Role;
use crate::grade::Plan;
use crate::grade::pool::Pool;
use crate::load::cases::Case;
use crate::toolchain::Program;

const PROBES: usize = 8;

impl Grader<'_> {
    /// A file that defines the function and also reads stdin is a function, unless it passes more of
    /// a few cases as a program. One choice holds for all cases, so the two can't cover for each other.
    /// The few are taken from the whole suite, so that every shard and filter makes the same choice.
    pub(super) fn settle_style(
        &self,
        program: Program,
        spec: &ProgramSpec,
        role: Role,
        pool: &mut Pool,
    ) -> Result<Program> {
        if !program.calling.could_be_either {
            return Ok(program);
        }
        let whole: Vec<&Case> =
            self.cases.iter().filter(|case| case.expected_file().is_some()).collect();
        let step = whole.len().div_ceil(PROBES).max(1);
        let probes: Vec<Case> = whole.into_iter().step_by(step).cloned().collect();
        let passes = |solution: &Program, pool: &mut Pool| -> Result<(usize, bool)> {
            let results = self.batch(solution, &probes, Plan::default()).run(pool, &|_| {})?;
            let count = |verdict| results.iter().filter(|result| result.verdict == verdict).count();
            // A function that takes none of the inputs is a helper with other types.
            Ok((count(Verdict::Ac), count(Verdict::Ce) < results.len()))
        };
        let as_function = passes(&program, pool)?;
        if as_function.0 < probes.len()
            && let Ok(mut other) = self.build(spec, role, Some(Style::Stdin), pool.runner())
            && passes(&other, pool)? > as_function
        {
            other.calling.could_be_either = true;
            return Ok(other);
        }
        Ok(program)
    }
}
