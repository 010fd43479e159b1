//! Searches for a case against each wrong solution that the suite doesn't catch.

use super::folder::CaseFolder;
use super::make::Maker;
use super::plan::{Planned, Planner, seed_of};

use crate::base::{Error, Event, Listener, Result, Verdict, text};
use crate::commands::stress::{CaseSearch, Doubts, Effort, Numbers};
use crate::exec::Runner;
use crate::grade::grader::{Generators, Grader};
use crate::grade::pool::Pool;
use crate::grade::{Input, Plan, Until};
use crate::load::{CaseRequest, Expectation, Problem, Requirement};
use crate::toolchain::Program;

pub(super) struct Search<'a> {
    pub problem: &'a Problem,
    pub orders: &'a [CaseRequest],
    pub listener: Listener<'a>,
}

/// What the searches share.
pub(super) struct Catcher<'a> {
    pub search: &'a Search<'a>,
    pub grader: Grader<'a>,
    pub reference: Program,
    pub generators: Generators,
}

impl Search<'_> {
    pub(super) fn catch_all(
        &self,
        known: &[Expectation],
        uses_mutants: bool,
        suite: &mut CaseFolder,
        pool: &mut Pool,
    ) -> Result<()> {
        let wrong: Vec<&Expectation> = known
            .iter()
            .filter(|expectation| !self.problem.failures_wanted(expectation).is_empty())
            .collect();
        if wrong.is_empty() && !uses_mutants {
            return Ok(());
        }
        let cases = suite.cases()?;
        // A group may still wait for its first case.
        let grouping = self.problem.grouping(&cases).unwrap_or_default();
        let specs: Vec<_> = wrong.iter().map(|expectation| &expectation.program).collect();
        let (grader, programs) =
            Grader::with_solutions(self.problem, &cases, &specs, pool, self.listener)?;
        let grader = grader
            .with_scheme(grouping.as_ref().map(|grouping| &grouping.scheme))
            .with_layout_of_cases();
        let generators = self.orders.iter().filter_map(|order| Some(&order.generator.as_ref()?.0));
        let (reference, generators) =
            (grader.reference(pool)?, grader.generators(generators, pool)?);
        let mut catcher = Catcher { search: self, grader, reference, generators };
        for (known, built) in wrong.into_iter().zip(programs) {
            let program =
                built.map_err(|failure| failure.into_error("solution", &known.program))?;
            for rule in &self.problem.failures_wanted(known) {
                (self.listener)(Event::Step(&format!("trying {}", known.name)));
                if catcher.survives(&program, rule, suite, pool)? {
                    catcher.catch(known, &program, rule, suite, pool)?;
                }
            }
        }
        suite.done.mutants = uses_mutants.then(|| catcher.strengthen(suite, pool)).transpose()?;
        catcher.grader.check_case_files()
    }
}

impl Catcher<'_> {
    fn survives(
        &self,
        program: &Program,
        rule: &Requirement,
        suite: &CaseFolder,
        pool: &mut Pool,
    ) -> Result<bool> {
        let mut cases = suite.cases()?;
        cases.retain(|case| rule.covers(&case.name));
        let results = self
            .grader
            .batch(program, &cases, Plan { until: Until::Failure, ..Plan::default() })
            .run(pool, &|_| {})?;
        match results.iter().find(|case| case.verdict == Verdict::Je) {
            Some(unjudged) => Err(Error::new(
                unjudged.message.clone().unwrap_or_default(),
                "once that is mended, run `judge generate` again",
            )),
            None => Ok(results.iter().all(|case| case.verdict == Verdict::Ac)),
        }
    }

    fn catch(
        &mut self,
        known: &Expectation,
        program: &Program,
        rule: &Requirement,
        suite: &mut CaseFolder,
        pool: &mut Pool,
    ) -> Result<()> {
        let mut why = "no search found an input on which it fails".to_string();
        let planner = Planner::new(&self.grader);
        let mut places = Vec::new();
        for folder in planner.folders_for(rule) {
            let planned = planner.catch(known, &folder)?;
            places.extend(suite.may_write(&planned).then_some((folder, planned)));
        }
        // The last group usually has the widest bounds.
        for (folder, planned) in places.iter().rev() {
            let step = format!("searching within {folder} for a case that catches {}", known.name);
            (self.search.listener)(Event::Step(&step));
            let found = self.failing_input(program, folder, &planned.case.name, pool);
            (self.search.listener)(Event::Idle);
            match found {
                Ok(Some(input))
                    if self.keep(
                        &Planner::new(&self.grader),
                        &input,
                        &places,
                        suite,
                        pool.runner(),
                    )? =>
                {
                    return Ok(());
                }
                Ok(Some(_)) => why = "the input that a search found keeps no group's bounds".into(),
                Ok(None) => {}
                Err(error) => {
                    why = format!("the search failed: {}", text::first_line(error.cause()))
                }
            }
        }
        let place = rule.group.as_ref().map_or(String::new(), |group| format!(" of {group}"));
        suite.done.not_caught.push(format!("{} passes every case{place}, and {why}", known.name));
        Ok(())
    }

    /// Saves the input in the first of these groups whose bounds it keeps, because the solution is
    /// wrong from that group on. Returns false if it fits none.
    pub(super) fn keep(
        &self,
        planner: &Planner,
        input: &Input,
        places: &[(String, Planned)],
        suite: &mut CaseFolder,
        runner: &mut dyn Runner,
    ) -> Result<bool> {
        let Self { grader, reference, generators, .. } = self;
        let maker = Maker {
            grader,
            reference,
            generators,
            doubts: &Doubts::new(grader.problem, &grader.jury, false),
        };
        for (_, planned) in places {
            let name = &planned.case.name;
            let keeps_declaration =
                input.values.is_empty() || grader.jury.schema.violation(&input.values).is_none();
            if keeps_declaration && grader.violation(name, input, runner)?.is_none() {
                let made = maker
                    .answered(name, &grader.jury.stored(input)?, input, true, runner)
                    .map_err(|error| error.making(name))?;
                let is_made = made.files().is_some();
                return suite.put(planned, &planner.reference(), made, &[]).map(|()| is_made);
            }
        }
        Ok(false)
    }

    /// Searches for a failing input within the folder's declaration. Without a declaration, it uses
    /// the last of the folder's generators that takes a seed.
    fn failing_input(
        &mut self,
        solution: &Program,
        folder: &str,
        case_name: &str,
        pool: &mut Pool,
    ) -> Result<Option<Input>> {
        let is_declared = !self.grader.jury.schema.inputs.is_empty();
        let orders = self.search.orders.iter().filter(|order| {
            !is_declared
                && (order.folder == folder || self.search.problem.scoring.groups.is_empty())
        });
        let generator = orders.filter_map(CaseRequest::seeded_generator).next_back();
        if !is_declared && generator.is_none() {
            return Ok(None);
        }
        let narrowed = self.grader.declaration_for(folder);
        let whole = std::mem::replace(&mut self.grader.jury.schema, narrowed);
        let search = CaseSearch {
            grader: &self.grader,
            solution,
            reference: &self.reference,
            generator: generator.map(|(spec, words)| (self.generators.of(spec), &words[..])),
            rules: self.grader.rulebook.rules_for(case_name),
            seed: u64::from(seed_of(case_name) / 2),
            effort: Effort::Thorough,
            numbers: Numbers::of(self.search.problem, None),
        };
        let found = search.run(pool);
        self.grader.jury.schema = whole;
        found
    }
}
