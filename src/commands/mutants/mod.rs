//! Makes small mistakes in the reference, and finds those that a suite doesn't notice. `verify` and
//! `generate` call it.
//!
//! `cases` runs a mutant until a case kills it. For a survivor, a brief search then looks for an input that
//! tells it from the reference.

mod cases;

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use cases::Killers;

use crate::base::text::{self, count};
use crate::base::{Error, Event, Listener, Mutants, ProgramSpec, Result, Survivor, Verdict};
use crate::commands::stress::{CaseSearch, Effort, Numbers};
use crate::exec::Runner;
use crate::grade::Input;
use crate::grade::grader::Grader;
use crate::grade::pool::Pool;
use crate::inputs::Odds;
use crate::load::cases::Case;
use crate::toolchain::{Mutation, Program, Unbuilt};

/// Of more changes than this, an even sample is taken.
const MOST_MUTANTS: usize = 400;
/// The searches share this time, and each gets at least and at most so much of it.
const TIME_FOR_SEARCHES: Duration = Duration::from_secs(30);
const TIME_FOR_ONE_SEARCH: [Duration; 2] = [Duration::from_millis(300), Duration::from_secs(3)];
const MOST_RUNS: u64 = 1000;
/// A number of the source is tried as a length up to here.
const LONGEST_LIST: usize = 250_000;

pub(crate) struct Mutator<'a> {
    pub grader: &'a Grader<'a>,
    pub spec: &'a ProgramSpec,
    pub reference: &'a Program,
    /// The generator with its arguments. Without one, searches use the declaration.
    pub generator: Option<(&'a Program, &'a [String])>,
    /// The cases on which the reference takes longer are left out.
    pub longest_case: Duration,
    pub listener: Listener<'a>,
}

/// A mutant that passes every case.
pub(crate) struct Alive {
    pub program: Program,
    mutation: Mutation,
    /// A valid input on which it is wrong, or else why the search came to nothing.
    pub found: Result<Option<Input>>,
}

pub(crate) struct Outcome {
    pub killed: usize,
    pub alive: Vec<Alive>,
    pub notes: Vec<String>,
    killers: Killers,
}

enum Fate {
    Unbuilt,
    Killed,
    Survived(Box<Program>),
}

impl Mutator<'_> {
    pub(crate) fn run(&self, cases: &[Case], pool: &mut Pool) -> Result<Outcome> {
        let (builder, name) = (&self.grader.problem.builder, self.spec.label());
        let all = builder.mutations(self.spec)?;
        if all.is_empty() {
            let cause = format!("the reference {name} is no source file with code to change");
            return Err(Error::new(cause, "name one with --reference FILE"));
        }
        let (possible, step) = (all.len(), all.len().div_ceil(MOST_MUTANTS));
        let mutations = Vec::from_iter(all.into_iter().step_by(step));
        let mut notes = Vec::from_iter((step > 1).then(|| {
            format!(
                "{name} allows {possible} changes, and an even sample of {} was made",
                mutations.len()
            )
        }));
        let needed = builder.needed_to_run(self.spec).into_iter();
        let files = Vec::from_iter(needed.flat_map(|own| match own.is_dir() {
            true => crate::base::files::Walk::new(&own).files().collect(),
            false => vec![own],
        }));
        let unchanged = self.build(&files, None, pool.runner()).map_err(|unbuilt| {
            unbuilt.into_error("reference", self.spec).prefixed("in a copy of its files, ")
        })?;
        let killers = Killers::new(self.grader, &unchanged, cases, self.longest_case, pool)?;
        notes.extend((killers.len() < cases.len()).then(|| {
            let slow = count(cases.len() - killers.len(), "slow case");
            format!("the mutants didn't run on {slow}; `judge verify --mutants` runs all")
        }));

        let step = format!("running {} of {name}", count(mutations.len(), "mutant"));
        let fates = self.each(&step, mutations.len(), pool, |at, pool| {
            match self.build(&files, Some(&mutations[at]), pool.runner()) {
                Ok(program) if killers.kill(self.grader, &program, pool.runner())? => {
                    Ok(Fate::Killed)
                }
                Ok(program) => Ok(Fate::Survived(program.into())),
                Err(Unbuilt::Rejected(_)) => Ok(Fate::Unbuilt),
                Err(other) => Err(other.into_error("mutant of", self.spec)),
            }
        })?;
        let killed = fates.iter().filter(|own| matches!(own, Fate::Killed)).count();
        let mut alive = Vec::new();
        for (fate, mutation) in fates.into_iter().zip(mutations) {
            if let Fate::Survived(program) = fate {
                alive.push(Alive { program: *program, mutation, found: Ok(None) });
            }
        }
        if self.generator.is_some() || !self.grader.jury.schema.inputs.is_empty() {
            let step = format!("searching for inputs against {}", count(alive.len(), "survivor"));
            let finds = self.each(&step, alive.len(), pool, |at, pool| {
                Ok(self.search(&alive[at], alive.len(), &killers, pool))
            })?;
            alive.iter_mut().zip(finds).for_each(|(own, found)| own.found = found);
        } else if !alive.is_empty() {
            notes.push("no search could test the surviving mutants; declare the inputs with [[input]], or name a `generator`".into());
        }
        Ok(Outcome { killed, alive, notes, killers })
    }

    fn build(
        &self,
        files: &[PathBuf],
        mutation: Option<&Mutation>,
        runner: &mut dyn Runner,
    ) -> crate::toolchain::Built {
        let copy = self.grader.problem.builder.copy_with(self.spec, files, mutation)?;
        self.grader.like(self.reference, &copy, runner)
    }

    /// Does the work for each mutant with runners of its own, so that its servers end with it.
    fn each<T: Send>(
        &self,
        step: &str,
        mutants: usize,
        pool: &mut Pool,
        work: impl Fn(usize, &mut Pool) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let (nest, done, tell) = (pool.nest(), AtomicUsize::new(0), self.listener);
        tell(Event::Step(step));
        tell(Event::Counting(mutants));
        let results = pool.map(mutants, |turn| {
            let result = work(turn.index, &mut nest.pool());
            tell(Event::Progress(Verdict::Ac));
            let done = 1 + done.fetch_add(1, Ordering::Relaxed);
            if done % 25 == 0 {
                tell(Event::Milestone(&format!("{done} of {mutants} done")));
            }
            result
        });
        tell(Event::Idle);
        if pool.is_cancelled() { Err(Error::interrupted()) } else { results }
    }

    fn search(
        &self,
        alive: &Alive,
        searches: usize,
        killers: &Killers,
        pool: &mut Pool,
    ) -> Result<Option<Input>> {
        // The changed line's own numbers are the likeliest boundaries.
        let mut all = Numbers::of(self.grader.problem, None).all;
        all.extend(alive.mutation.numbers.iter().filter(|own| **own > 2).flat_map(|own| [*own; 8]));
        let [least, most] = TIME_FOR_ONE_SEARCH;
        let search = CaseSearch {
            grader: self.grader,
            solution: &alive.program,
            reference: self.reference,
            generator: self.generator,
            rules: killers.rules_for_search(self.grader),
            seed: 1,
            effort: Effort::Brief(
                MOST_RUNS,
                (TIME_FOR_SEARCHES / searches as u32).clamp(least, most),
            ),
            numbers: Numbers { all, odds: Odds(1, 4), longest: LONGEST_LIST },
        };
        search.run(pool)
    }
}

impl Outcome {
    /// Which of the survivors this input would kill as a case.
    pub(crate) fn killed_by(
        &self,
        inputs: &[(&Input, crate::base::files::Blob)],
        grader: &Grader,
        pool: &mut Pool,
    ) -> Result<Vec<Vec<bool>>> {
        let (nest, rules) = (pool.nest(), self.killers.rules_for_search(grader));
        pool.map(self.alive.len(), |turn| {
            let (program, pool) = (&self.alive[turn.index].program, &mut nest.pool());
            let kills = |(input, expected): &(&Input, _)| {
                self.killers.fails(grader, program, input, expected, &rules, pool.runner())
            };
            inputs.iter().map(kills).collect()
        })
    }

    pub(crate) fn report(self, grader: &Grader) -> Result<Mutants> {
        let survivor = |Alive { mutation, found, .. }: Alive| {
            let shown = |input: &Input| match grader
                .jury
                .as_row(input)
                .filter(|_| grader.jury.returns().is_some())
            {
                Some(row) => Ok(text::brief(row, 1000)),
                None => input.text.excerpt((20, 4)),
            };
            Ok(Survivor {
                change: mutation.changed_line(),
                input: found.as_ref().ok().and_then(Option::as_ref).map(shown).transpose()?,
                doubt: found.err().map(|error| text::first_line(error.cause()).into()),
            })
        };
        let survivors: Vec<Survivor> =
            self.alive.into_iter().map(survivor).collect::<Result<_>>()?;
        Ok(Mutants { total: self.killed + survivors.len(), killed: self.killed, survivors })
    }
}
