//! Checks a suite itself: its inputs are valid, right solutions pass, and wrong ones are caught.

mod inputs;
mod solutions;
mod timing;

use std::path::Path;
use std::time::Instant;

use crate::config::{ANY, Expectation, Requirement, Settings};
use crate::engine::Problem;
use crate::engine::pool::Pool;
use crate::model::units::millis;
use crate::model::{Check, ProgramKind, ProgramSpec, Result, Status, Verdict};
use crate::program::{Builder, Built};
use crate::suite::Case;

#[derive(Default)]
pub(crate) struct Checklist {
    pub checks: Vec<Check>,
    pub notes: Vec<String>,
}

pub(crate) struct Verifier<'a> {
    pub problem: &'a Problem,
    pub builder: &'a Builder,
    pub settings: &'a mut Settings,
    pub cases: Vec<Case>,
    pub pool: &'a mut Pool,
    /// Hears the name of each step.
    pub listener: &'a (dyn Fn(&str) + Sync),
    pub checklist: &'a mut Checklist,
}

impl Verifier<'_> {
    /// With `is_one_of_many`, groups are only those that all packages have. `close_hole` gives the
    /// command that finds a case against a wrong solution.
    pub(crate) fn run(
        mut self,
        is_one_of_many: bool,
        close_hole: &dyn Fn(&Path) -> String,
    ) -> Result<()> {
        let mut expectations = self.settings.expectations()?;
        self.check_inputs()?;
        let mut specs: Vec<ProgramSpec> =
            expectations.iter().map(|expectation| self.spec(expectation)).collect();
        match self.settings.reference.clone() {
            Some(reference) => {
                let path = if let ProgramKind::File(path) = &reference.kind {
                    path.clone()
                } else {
                    Default::default()
                };
                let (name, wanted, requirements) =
                    ("reference".into(), "AC".into(), vec![Requirement::new(&[Verdict::Ac], &ANY)]);
                expectations.insert(
                    0,
                    Expectation {
                        name,
                        path,
                        wanted,
                        requirements,
                        ends_at_first_failure: false,
                        sets_time_limit: false,
                    },
                );
                specs.insert(0, reference);
            }
            None if self.settings.package.is_none() => self.checklist.checks.push(Check::new(
                "reference",
                Status::Skipped,
                "the settings name none",
            )),
            None => {}
        }
        let programs = self.build(&specs)?;
        let mut timed = self.infer_time_limit(&expectations, &programs)?;
        for (index, (expectation, built)) in expectations.iter().zip(programs).enumerate() {
            if self.pool.is_cancelled() || self.cases.is_empty() {
                break;
            }
            (self.listener)(&expectation.name);
            let started = Instant::now();
            let check = self.check_solution(
                expectation,
                built,
                timed.remove(&index),
                is_one_of_many,
                close_hole,
            )?;
            self.checklist.checks.push(Check { wall_ms: millis(started.elapsed()), ..check });
        }
        self.account_for_package();
        Ok(())
    }

    /// Sets a package's time limit from its submissions, and checks nothing.
    pub(crate) fn settle_time_limit(mut self) -> Result<()> {
        let mut expectations = self.settings.expectations()?;
        expectations.retain(timing::is_timed);
        let programs = self.build(
            &expectations.iter().map(|expectation| self.spec(expectation)).collect::<Vec<_>>(),
        )?;
        self.infer_time_limit(&expectations, &programs).map(drop)
    }

    fn spec(&self, expectation: &Expectation) -> ProgramSpec {
        ProgramSpec {
            kind: ProgramKind::File(expectation.path.clone()),
            folder: self.settings.folder.clone(),
        }
    }

    fn build(&mut self, specs: &[ProgramSpec]) -> Result<Vec<Built>> {
        (self.listener)("the builds");
        let (builder, schema) = (self.builder, &self.problem.schema);
        let all = self.pool.map(specs.len(), |turn| {
            Ok(builder.build(&specs[turn.index], schema, None, turn.runner))
        })?;
        let settle = |(built, spec): (Built, _)| match built {
            Ok(program) => self
                .problem
                .settle_style(program, spec, builder, self.settings, &self.cases, self.pool)
                .map(Ok),
            unbuilt => Ok(unbuilt),
        };
        all.into_iter().zip(specs).map(settle).collect()
    }

    /// Names what of a package wasn't run. One whose right answers were never tried hasn't been verified.
    fn account_for_package(&mut self) {
        let Some(package) = &self.settings.package else { return };
        let checks = &mut self.checklist.checks;
        checks.extend(
            package
                .unsupported
                .iter()
                .map(|(name, reason)| Check::new(name, Status::Skipped, reason)),
        );
        if !self.pool.is_cancelled()
            && !self.cases.is_empty()
            && !checks.iter().any(|check| {
                check.wanted.as_deref() == Some("AC") && check.status != Status::Skipped
            })
        {
            checks.push(Check::new(
                "submissions",
                Status::Error,
                "no accepted submission was run; add one, or install its compiler",
            ));
        }
    }
}
