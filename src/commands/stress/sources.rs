//! Inputs that the user supplies: the existing cases, and a generator's.

use std::path::Path;

use super::Stress;
use super::trial::{Answers, Pass, Tried, showing};
use crate::base::{Error, Result, Rules, Verdict};
use crate::exec::Runner;
use crate::grade::{Batch, Difference, Input, Invocation, Plan, Start};
use crate::load::cases::Case;
use crate::load::{Policy, SEED};

/// Tries the solution on an existing case. If it passes under the case's own rules, the reference
/// isn't run, because the reference may be too slow for that case.
pub(super) fn existing(
    stress: &Stress,
    case: &Case,
    runner: &mut dyn Runner,
) -> Result<(Input, Tried)> {
    let trial = &stress.trial;
    let own = trial.with_rules(Rules {
        hash_seed: trial.rules.hash_seed,
        ..stress.rulebook.rules_for(&case.name)
    });
    let input = trial.jury.case_input(case, &own.rules, runner)?;
    trial.doubts.trust(&input)?;
    let Some(path) = case.expected_file() else {
        return trial.run(&input, trial.start, runner).map(|tried| (input, tried));
    };
    let expected = trial.jury.expected(case, &own.rules)?;
    if let Some(promise) = &trial.doubts.one_answer
        && trial.jury.schema.accepts(&input.values)
        && let Some(reversal) = trial.reversal(&input, &expected, runner)?
    {
        promise.learn_from_example(reversal);
    }
    let by_file = own.against(&input, expected.share()?, trial.start, runner)?;
    let batch = Batch {
        jury: trial.jury,
        solution: trial.solution,
        rulebook: stress.rulebook,
        cases: stress.cases,
        scheme: None,
        plan: Plan::default(),
        policy: &Policy::Search,
        hidden_lock: None,
    };
    if matches!(by_file, Tried::Passed(_))
        && let Some(attempt) = batch.after_another(case, &input, &expected, &own.rules, runner)?
    {
        let cause = format!(
            "{}: {}",
            case.name,
            attempt.failure.map(|failure| failure.message).unwrap_or_default()
        );
        return Ok((input, Tried::Unjudged(Error::new(cause, "then search again"))));
    }
    if let Tried::Unjudged(error) = by_file {
        return Ok((input, Tried::Unjudged(error.at(case.file()))));
    }
    let (Tried::Failed(find), Answers::Reference(_)) = (&by_file, trial.answers) else {
        return Ok((input, by_file));
    };
    let tried = match trial.unhurried().run(&input, trial.start, runner)? {
        Tried::Passed(Pass { answer: None, .. }) | Tried::Dropped(_) => by_file,
        // The reference agrees with the solution, but both may be wrong.
        Tried::Passed(_) if !find.is_sure() => by_file,
        // The file is right, so the solution fails only sometimes.
        Tried::Passed(Pass { answer: Some(answer), .. })
            if Difference::between(&find.expected, &answer, &own.rules.compare)?.is_none() =>
        {
            by_file
        }
        Tried::Passed(_) => {
            let cause = "undecided: the reference agrees with the solution, and both disagree with this file";
            Tried::Unjudged(
                Error::undecided(cause, "correct the reference, or the file with `judge bless`")
                    .at(path),
            )
        }
        other => other,
    };
    Ok((input, tried))
}

/// Runs the user's generator with the seed for this index. Returns `None` after a cancellation.
pub(super) fn from_generator(
    stress: &Stress,
    index: u64,
    runner: &mut dyn Runner,
) -> Result<Option<Input>> {
    let (Some((generator, arguments)), trial) = (stress.generator, &stress.trial) else {
        return Ok(None);
    };
    let seed = stress.seed.wrapping_add(index).to_string();
    let arguments = arguments.iter().map(|word| word.replace(SEED, &seed));
    let nothing = Input::default();
    let invocation = Invocation::new(&nothing, arguments, trial.rules.limits.generous());
    let mut run = |start| trial.jury.quick_attempt(generator, &invocation, start, runner);
    let mut made = run(trial.start)?;
    if made.failure.is_some() && made.is_warm {
        made = run(Start::Fresh)?;
    }
    let raw = Input { text: made.output, ..Input::default() };
    let cause = match made.failure {
        Some(failure) if failure.verdict == Verdict::Skip => return Ok(None),
        Some(failure) => format!(
            "failed with {}: {}\n{}",
            failure.verdict,
            failure.message,
            generator.translate(&made.stderr).excerpt((3, 12))
        ),
        None if super::trial::is_blank(&raw.text)? => return Ok(Some(raw)),
        None => match trial.jury.input(raw.text.share()?, Path::new("its output")) {
            Ok(input) => match trial.jury.violation(&input, &trial.rules, runner)? {
                Some(violation) => format!("made an invalid input: {violation}"),
                None => return Ok(Some(input)),
            },
            Err(error) => format!("broke the declaration: {error}"),
        },
    };
    Err(showing(
        &format!("the generator, with seed {seed}, {cause}"),
        &raw,
        "run the generator yourself with that seed, and make it print a valid input",
    )?)
}
