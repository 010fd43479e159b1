//! Makes small mistakes in the reference, and finds those that a suite doesn't notice. `verify` and
//! `generate` call it.
//!
//! `cases` runs a mutant until a case kills it. For a survivor, a brief search then looks for an input that
//! tells it from the reference.

mod cases;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use cases::RankedCases;

use crate::base::files::{Blob, TemporaryCopy, Walk};
use crate::base::text::{self, count};
use crate::base::{
    Error, ErrorKind, Event, Listener, Mutants, ProgramSpec, Result, Survivor, Verdict,
};
use crate::commands::stress::{CaseSearch, Effort, Numbers};
use crate::exec::Runner;
use crate::grade::Input;
use crate::grade::grader::Grader;
use crate::grade::pool::{Pool, Turn};
use crate::inputs::Odds;
use crate::load::cases::Case;
use crate::load::{Problem, Programs, Rulebook};
use crate::toolchain::{BuildFailure, Mutation, Program};

/// Of more changes than this, an even sample is taken.
const MOST_MUTANTS: usize = 400;
/// The searches share this time, and each gets at least and at most so much of it.
const TIME_FOR_SEARCHES: Duration = Duration::from_secs(30);
const TIME_FOR_ONE_SEARCH: [Duration; 2] = [Duration::from_millis(300), Duration::from_secs(3)];
const MOST_RUNS: u64 = 1000;
/// A number of the source is tried as a length up to here.
const LONGEST_LIST: usize = 250_000;

pub(crate) struct Mutator<'a> {
    pub spec: &'a ProgramSpec,
    pub reference: &'a Program,
    /// The cases on which the reference takes longer are left out.
    pub longest_case: Duration,
    /// No search starts once the searches have taken this long.
    pub longest_searching: Duration,
    pub listener: Listener<'a>,
}

/// A mutant that passes every case.
pub(crate) struct Alive {
    mutant: Mutant,
    mutation: Mutation,
    /// A valid input on which it is wrong, or else the doubt that a search has left.
    pub found: Result<Option<Input>>,
}

struct Mutant {
    program: Program,
    _files: TemporaryCopy,
}

pub(crate) struct Outcome {
    pub killed: usize,
    pub alive: Vec<Alive>,
    pub notes: Vec<String>,
    cases: RankedCases,
}

enum Fate {
    BuildFailure,
    Killed,
    Survived(Box<Mutant>),
}

/// Fails if several answers may be right and nothing checks them, since a different answer then proves nothing.
pub(crate) fn refuse_unjudgeable(problem: &Problem) -> Result<()> {
    let Programs { checkers, interactor, .. } = &problem.programs;
    if Rulebook::new(problem).rules().has_several_answers()
        && checkers.is_empty()
        && interactor.is_none()
    {
        return Err(Error::undecided(
            "several answers may be right, so mutants need a checker",
            "set `checker` in judge.toml; `judge init --checker` starts one",
        ));
    }
    Ok(())
}

impl Mutator<'_> {
    /// The grader's declaration is narrowed to each group's in turn, and then put back.
    pub(crate) fn run(
        &self,
        grader: &mut Grader,
        cases: &[Case],
        pool: &mut Pool,
    ) -> Result<Outcome> {
        let mut outcome = self.run_on_cases(grader, cases, pool)?;
        if outcome.alive.is_empty() {
            return Ok(outcome);
        }
        let problem = grader.problem;
        let generator = problem.generator_for_searches();
        if generator.is_none() && grader.jury.schema.inputs.is_empty() {
            outcome.notes.push("no search could test the surviving mutants; declare the inputs with [[input]], or name a `generator`".into());
            return Ok(outcome);
        }
        let built = grader.generators(generator.iter().map(|(spec, _)| spec), pool)?;
        let generator = generator.as_ref().map(|(spec, words)| (built.of(spec), &words[..]));
        let started = Instant::now();
        // The last group usually has the widest bounds.
        let mut folders =
            Vec::from_iter(problem.folders_of_groups().filter(|_| generator.is_none()));
        folders.extend(folders.is_empty().then_some(""));
        for folder in folders.iter().rev() {
            let mut open = Vec::from_iter(
                outcome.alive.iter_mut().filter(|alive| !matches!(alive.found, Ok(Some(_)))),
            );
            let step = format!("searching for inputs against {}", count(open.len(), "survivor"));
            let narrowed = grader.declaration_for(folder);
            let whole = std::mem::replace(&mut grader.jury.schema, narrowed);
            let [least, most] = TIME_FOR_ONE_SEARCH;
            let time =
                (TIME_FOR_SEARCHES / (open.len() * folders.len()).max(1) as u32).clamp(least, most);
            let finds = self.each(&step, open.len(), pool, |turn, pool| {
                let Alive { mutant, mutation, .. } = &*open[turn.index];
                if started.elapsed() > self.longest_searching {
                    return Ok(Err(Error::undecided(
                        "no time was left to search against it",
                        "run it again",
                    )));
                }
                let search = CaseSearch {
                    grader,
                    solution: &mutant.program,
                    reference: self.reference,
                    generator,
                    rules: grader.rulebook.rules_for(&format!("{folder}/1")),
                    seed: 1,
                    effort: Effort::Brief(MOST_RUNS, time),
                    numbers: numbers_for(mutation, grader),
                };
                match search.run(pool) {
                    Err(error) if error.kind != ErrorKind::Undecided => Err(error),
                    found => Ok(found),
                }
            });
            grader.jury.schema = whole;
            for (alive, found) in
                open.iter_mut().zip(finds?).filter(|(_, result)| !matches!(result, Ok(None)))
            {
                alive.found = found;
            }
        }
        Ok(outcome)
    }

    fn run_on_cases(
        &self,
        grader: &Grader,
        all_cases: &[Case],
        pool: &mut Pool,
    ) -> Result<Outcome> {
        let (builder, name) = (&grader.problem.builder, self.spec.label());
        let mut mutations = builder.mutations(self.spec)?;
        let (possible, mut places) = (mutations.len(), 0..);
        mutations.retain(|_| {
            places.next().is_some_and(|at| at * MOST_MUTANTS % possible < MOST_MUTANTS)
        });
        let mut notes = Vec::from_iter((possible > MOST_MUTANTS).then(|| {
            format!(
                "{name} allows {possible} changes, and an even sample of {MOST_MUTANTS} was made"
            )
        }));
        let no_mutants = || {
            let cause = format!("the reference {name} is no source file with code to change");
            Error::new(cause, "name one with --reference FILE")
        };
        if mutations.is_empty() {
            return Err(no_mutants());
        }
        let needed = builder.needed_to_run(self.spec).into_iter();
        let files = Vec::from_iter(needed.flat_map(|path| match path.is_dir() {
            true => Walk::new(&path).files().collect(),
            false => vec![path],
        }));
        let build = |mutation: Option<&Mutation>, runner: &mut dyn Runner| {
            let (spec, _files) = builder.copy_with(self.spec, &files, mutation)?;
            let program = grader.build_like(self.reference, &spec, runner)?;
            std::result::Result::<_, BuildFailure>::Ok(Mutant { program, _files })
        };
        let unchanged = build(None, pool.runner()).map_err(|failure| {
            failure.into_error("reference", self.spec).prefixed("in a copy of its files, ")
        })?;
        let cases =
            RankedCases::new(grader, &unchanged.program, all_cases, self.longest_case, pool)?;
        notes.extend((cases.len() < all_cases.len()).then(|| {
            let slow = count(all_cases.len() - cases.len(), "slow case");
            format!("the mutants didn't run on {slow}; `judge verify --mutants` runs all")
        }));

        let step = format!("running {} of {name}", count(mutations.len(), "mutant"));
        let fates = self.each(&step, mutations.len(), pool, |turn, pool| {
            let mutation = &mutations[turn.index];
            if let Some(edit) = mutation.as_edit(self.spec)
                && cases.kill_unbuilt(grader, &unchanged.program, &edit, turn.runner)?
            {
                return Ok(Fate::Killed);
            }
            match build(Some(mutation), pool.runner()) {
                Ok(mutant) if cases.kill(grader, &mutant.program, pool.runner())? => {
                    Ok(Fate::Killed)
                }
                Ok(mutant) => Ok(Fate::Survived(mutant.into())),
                Err(BuildFailure::Rejected(_)) => Ok(Fate::BuildFailure),
                Err(other) => Err(other.into_error("mutant of", self.spec)),
            }
        })?;
        let (mut killed, mut alive) = (0, Vec::new());
        for (fate, mutation) in fates.into_iter().zip(mutations) {
            match fate {
                Fate::Survived(other) => {
                    alive.push(Alive { mutant: *other, mutation, found: Ok(None) })
                }
                Fate::Killed => killed += 1,
                Fate::BuildFailure => {}
            }
        }
        if killed + alive.len() == 0 {
            return Err(no_mutants());
        }
        Ok(Outcome { killed, alive, notes, cases })
    }

    /// Does the work for each mutant with runners of its own, so that its servers end with it.
    fn each<T: Send>(
        &self,
        step: &str,
        mutants: usize,
        pool: &mut Pool,
        work: impl Fn(&mut Turn, &mut Pool) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let (nest, done, tell) = (pool.for_nested_work(), AtomicUsize::new(0), self.listener);
        tell(Event::Step(step));
        tell(Event::Counting(mutants));
        let results = pool.map(mutants, |turn| {
            let result = work(turn, &mut nest.pool());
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
}

/// The changed line's own numbers are the likeliest boundaries.
fn numbers_for(mutation: &Mutation, grader: &Grader) -> Numbers {
    let mut all = Numbers::of(grader.problem, None).all;
    all.extend(
        mutation.numbers.iter().filter(|number| **number > 2).flat_map(|number| [*number; 8]),
    );
    Numbers { all, odds: Odds(1, 4), longest: LONGEST_LIST }
}

impl Outcome {
    /// Which of the survivors this input would kill as a case.
    pub(crate) fn killed_by(
        &self,
        inputs: &[(&Input, Blob)],
        grader: &Grader,
        pool: &mut Pool,
    ) -> Result<Vec<Vec<bool>>> {
        let (nest, rules) = (pool.for_nested_work(), self.cases.rules_for_finds(grader));
        pool.map(self.alive.len(), |turn| {
            let (program, pool) = (&self.alive[turn.index].mutant.program, &mut nest.pool());
            let kills = |(input, expected): &(&Input, _)| {
                self.cases.fails(grader, program, input, expected, &rules, pool.runner())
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
