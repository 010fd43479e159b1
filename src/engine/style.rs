//! Tells by trying whether a file that could be either is a function or a stdin program.

use super::pool::Pool;
use super::{Batch, Problem, Until};
use crate::config::Settings;
use crate::model::{ProgramSpec, Result, Style, Verdict};
use crate::program::{Builder, Program};
use crate::suite::Case;

const PROBES: usize = 8;

impl Problem {
    /// A file that defines the function and also reads stdin is a function, unless it passes more of
    /// a few cases as a program. One choice holds for all cases, so the two can't cover for each other.
    pub(crate) fn settle_style(
        &self,
        program: Program,
        spec: &ProgramSpec,
        builder: &Builder,
        settings: &Settings,
        cases: &[Case],
        pool: &mut Pool,
    ) -> Result<Program> {
        if !program.calling.could_be_either {
            return Ok(program);
        }
        let whole: Vec<&Case> =
            cases.iter().filter(|case| case.expected_file().is_some()).collect();
        let probes: Vec<Case> = whole
            .iter()
            .step_by(whole.len().div_ceil(PROBES).max(1))
            .map(|case| (*case).clone())
            .collect();
        let passes = |solution: &Program, pool: &mut Pool| {
            let batch = Batch {
                problem: self,
                solution,
                settings,
                cases: &probes,
                until: Until::End,
                verbose: false,
                most_details: 0,
            };
            Ok::<_, crate::model::Error>(
                batch
                    .run(pool, |_| {})?
                    .iter()
                    .filter(|result| result.verdict == Verdict::Ac)
                    .count(),
            )
        };
        let as_function = passes(&program, pool)?;
        if as_function < probes.len()
            && let Ok(mut other) =
                builder.build(spec, &self.schema, Some(Style::Stdin), pool.runner())
            && passes(&other, pool)? > as_function
        {
            other.calling.could_be_either = true;
            return Ok(other);
        }
        Ok(program)
    }
}
