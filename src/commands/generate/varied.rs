//! Chooses small inputs that differ as much as they can in their answers, their sizes and their variety of values.
//! `strengthen` adds them to a suite.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use crate::base::Result;
use crate::base::files::Blob;
use crate::commands::stress::{Doubts, Numbers};
use crate::grade::grader::Grader;
use crate::grade::pool::Pool;
use crate::grade::{Input, Start};
use crate::inputs::{
    FULL_VARIETY, Schema, Stream, USUAL_CELLS, Value, rng_for, sample, sample_near,
};
use crate::toolchain::Program;

const TINIEST: usize = 40;
const CANDIDATES: usize = 900;
/// No more candidates are answered after this time, or after five times as long while there are too few.
const TIME_FOR_CANDIDATES: Duration = Duration::from_secs(4);
const TIME_FOR_AN_ANSWER: Duration = Duration::from_secs(1);
/// An answer that so large a share of the candidates have is a kind of its own, as `true` and `-1` are.
const COMMON_SHARE: usize = 25;

struct Candidate {
    input: Input,
    answer: String,
}

/// `known` has the hashes of the inputs that the suite has already.
pub(super) fn choose(
    grader: &Grader,
    reference: &Program,
    schema: &Schema,
    doubts: &Doubts,
    known: &HashSet<blake3::Hash>,
    wanted: usize,
    pool: &mut Pool,
) -> Result<Vec<Input>> {
    let (jury, started, tiniest) = (&grader.jury, Instant::now(), schema.tiniest(TINIEST));
    let numbers = Numbers::of(grader.problem, None).all;
    let mut rules = grader.rulebook.rules();
    rules.limits.time = rules.limits.time.min(TIME_FOR_AN_ANSWER);
    let candidates = pool.map(CANDIDATES, |turn| {
        let (index, rng) = (turn.index, &mut rng_for(0, Stream::Ordinary, turn.index as u64));
        if started.elapsed() > TIME_FOR_CANDIDATES * if index > 2 * wanted { 1 } else { 5 } {
            turn.make_last();
        }
        let draft = match (index % 8, rng.choice(&numbers)) {
            (0, _) if index / 8 < tiniest.len() => Some(tiniest[index / 8].clone()),
            (1, Some(number)) => sample_near(schema, *number, USUAL_CELLS, rng),
            _ => sample(schema, rng.u64(..FULL_VARIETY * 3 / 2), rng)?.draft,
        };
        let Some(input) = draft
            .filter(|draft| draft.cells() <= USUAL_CELLS)
            .map(|draft| Input::of(schema, draft))
        else {
            return Ok(None);
        };
        if known.contains(&jury.stored(&input)?.hash()?)
            || !jury.is_valid(&input, &rules, turn.runner)?
        {
            return Ok(None);
        }
        let attempt = jury.answer(reference, &input, &rules, Start::Warm, turn.runner)?;
        if attempt.failure.is_some() || doubts.rules_out(&attempt.output)?.is_some() {
            return Ok(None);
        }
        Ok(Some(Candidate { input, answer: start_of(&attempt.output)? }))
    })?;
    let mut seen = HashSet::new();
    let candidates = candidates.into_iter().flatten();
    Ok(most_different(
        candidates.filter(|candidate| seen.insert(candidate.input.values.clone())).collect(),
        wanted,
    ))
}

fn start_of(answer: &Blob) -> Result<String> {
    Ok(String::from_utf8_lossy(&answer.slice(0, 400)?).trim().into())
}

/// Takes again and again the candidate whose traits the chosen ones have least often.
fn most_different(candidates: Vec<Candidate>, wanted: usize) -> Vec<Input> {
    let mut answers: HashMap<&str, usize> = HashMap::new();
    candidates.iter().for_each(|candidate| *answers.entry(&candidate.answer).or_default() += 1);
    let is_special =
        |answer: &str| answers.len() <= 8 || answers[answer] * COMMON_SHARE >= candidates.len();
    let traits = Vec::from_iter(
        candidates.iter().map(|candidate| traits(candidate, is_special(&candidate.answer))),
    );
    let mut open = Vec::from_iter(candidates.into_iter().zip(traits));
    let (mut uses, mut chosen) = (HashMap::<String, u32>::new(), Vec::new());
    while chosen.len() < wanted {
        let novelty = |feature: &String| 1000 / (1 + uses.get(feature).copied().unwrap_or(0));
        let best =
            (0..open.len()).rev().max_by_key(|at| open[*at].1.iter().map(novelty).sum::<u32>());
        let Some((candidate, traits)) = best.map(|at| open.remove(at)) else { break };
        traits.into_iter().for_each(|feature| *uses.entry(feature).or_default() += 1);
        chosen.push(candidate.input);
    }
    chosen
}

fn traits(Candidate { input, answer }: &Candidate, is_special: bool) -> Vec<String> {
    let kind = match is_special {
        true => answer.clone(),
        false => format!("{} {}", answer.contains('-'), answer.len().max(1).ilog2()),
    };
    let leaves = || input.values.iter().flat_map(Value::leaves);
    let atoms = leaves().flat_map(|value| match value {
        Value::Text(text) => text.chars().map(Value::Char).collect(),
        other => vec![other.clone()],
    });
    let size = input.cells().min(255).ilog2();
    let variety = HashSet::<Value>::from_iter(atoms).len().clamp(1, 16).ilog2();
    let numbers = || leaves().filter_map(Value::as_int);
    let magnitude = numbers().map(|number| number.unsigned_abs().max(1).ilog10() / 3).max();
    let signs = [numbers().any(|number| number < 0), numbers().any(|number| number == 0)];
    vec![
        format!("answer {answer}"),
        format!("kind {kind}"),
        format!("kind {kind} size {size}"),
        format!("size {size} variety {variety}"),
        format!("magnitude {magnitude:?} signs {signs:?}"),
    ]
}
