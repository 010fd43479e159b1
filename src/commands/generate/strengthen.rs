//! Adds the cases of `judge generate --mutants`: small and varied ones, and then those that kill the mutants
//! which still survive.

use std::collections::HashSet;
use std::time::Duration;

use super::folder::CaseFolder;
use super::plan::{MUTANT, Planner, VARIED};
use super::survivors::Catcher;
use super::varied;
use crate::base::{Event, Mutants, Result, files};
use crate::commands::mutants::{Alive, Mutator, Outcome};
use crate::commands::stress::Doubts;
use crate::exec::Runner;
use crate::grade::Input;
use crate::grade::pool::Pool;
use crate::load::Requirement;

/// Varied cases fill a suite up to this size.
const FILLED_SUITE: usize = 52;
/// A slower case seldom kills a mutant that no small input does, and would run for every survivor.
const LONGEST_CASE: Duration = Duration::from_millis(100);
/// With a slow reference, each search takes many times its share.
const LONGEST_SEARCHING: Duration = Duration::from_secs(45);

impl Catcher<'_> {
    pub(super) fn strengthen(
        &mut self,
        suite: &mut CaseFolder,
        pool: &mut Pool,
    ) -> Result<Mutants> {
        self.add_varied(suite, pool)?;
        let mutator = Mutator {
            spec: self.search.problem.programs.reference.as_ref().expect("it has been built"),
            reference: &self.reference,
            longest_case: LONGEST_CASE,
            longest_searching: LONGEST_SEARCHING,
            listener: self.search.listener,
        };
        let outcome = mutator.run(&mut self.grader, &suite.cases()?, pool)?;
        self.add_killers(outcome, suite, pool)
    }

    fn add_varied(&self, suite: &mut CaseFolder, pool: &mut Pool) -> Result<()> {
        let (Self { grader, reference, search, .. }, cases) = (self, suite.cases()?);
        let room = FILLED_SUITE.saturating_sub(cases.len());
        let is_wanted = room > 0 && search.orders.iter().any(|request| request.generator.is_none());
        let doubts = Doubts::new(grader.problem, &grader.jury, false);
        let (true, Ok(schema)) = (is_wanted, doubts.sure_inputs(&grader.jury.schema)) else {
            return Ok(());
        };
        (search.listener)(Event::Step("choosing varied cases"));
        let known: HashSet<_> =
            cases.iter().filter_map(|case| files::hash(case.file()).ok()).collect();
        let planner = &Planner::new(grader);
        for input in varied::choose(grader, reference, schema, &doubts, &known, room, pool)? {
            self.add(planner, VARIED, &input, suite, pool.runner())?;
        }
        Ok(())
    }

    fn add_killers(
        &self,
        mut outcome: Outcome,
        suite: &mut CaseFolder,
        pool: &mut Pool,
    ) -> Result<Mutants> {
        let Self { grader, reference, .. } = self;
        let planner = &Planner::new(grader);
        let mut finds = Vec::new();
        for input in
            outcome.alive.iter().filter_map(|Alive { found, .. }| found.as_ref().ok()?.as_ref())
        {
            let rules = grader.rulebook.rules().with_generous_limits();
            let answer = grader.jury.expected_of(reference, input, &rules, pool.runner());
            finds.extend(answer.ok().map(|attempt| (input, attempt.output)));
        }
        finds.sort_by_key(|(input, _)| input.text.len());
        // Of the finds that kill the most survivors, the smallest is taken first.
        let kills = outcome.killed_by(&finds, grader, pool)?;
        let (mut is_alive, mut unused) = (vec![true; kills.len()], Vec::from_iter(0..finds.len()));
        loop {
            let gain = |find: usize| {
                kills
                    .iter()
                    .zip(&is_alive)
                    .filter(|(killed, is_alive)| killed[find] && **is_alive)
                    .count()
            };
            let best = (0..unused.len())
                .rev()
                .max_by_key(|at| gain(unused[*at]))
                .filter(|at| gain(unused[*at]) > 0);
            let Some(find) = best.map(|at| unused.remove(at)) else { break };
            if self.add(planner, MUTANT, finds[find].0, suite, pool.runner())? {
                is_alive
                    .iter_mut()
                    .zip(&kills)
                    .for_each(|(is_alive, killed)| *is_alive &= !killed[find]);
            }
        }
        outcome.killed += is_alive.iter().filter(|flag| !**flag).count();
        let mut is_alive = is_alive.into_iter();
        outcome.alive.retain(|_| is_alive.next().unwrap_or(true));
        suite.done.notes.append(&mut outcome.notes);
        outcome.report(grader)
    }

    /// Returns false if the input fits no group.
    fn add(
        &self,
        planner: &Planner,
        kind: &str,
        input: &Input,
        suite: &mut CaseFolder,
        runner: &mut dyn Runner,
    ) -> Result<bool> {
        let stored = self.grader.jury.stored(input)?.hash()?;
        let mut places = Vec::new();
        for folder in planner.folders_for(&Requirement::of(&[])) {
            let planned = planner.find(&format!("{folder}/{kind}-{}", &stored.to_hex()[..8]))?;
            places.extend(suite.may_write(&planned).then_some((folder, planned)));
        }
        self.keep(planner, input, &places, suite, runner)
    }
}
