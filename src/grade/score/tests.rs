use super::*;
use crate::base::Credit;

fn result(name: &str, verdict: Verdict) -> CaseResult {
    CaseResult { name: name.into(), verdict, ..CaseResult::default() }
}

/// A tree of up to three levels. Its cases are named in order, from `next` on.
fn random_group(depth: usize, next: &mut usize, rng: &mut fastrand::Rng) -> Group {
    let mut members = Vec::new();
    for _ in 0..rng.usize(1..5) {
        *next += 1;
        members.push(match depth > 0 && rng.bool() {
            true => Member::Group(random_group(depth - 1, next, rng)),
            false => Member::Case(next.to_string(), Worth::UpTo(rng.u8(..9).into())),
        });
    }
    *next += 1;
    let combines = [Combine::Sum, Combine::Average, Combine::Min, Combine::Max, Combine::All];
    Group {
        name: format!("g{next}"),
        members,
        combine: rng.choice(combines).unwrap(),
        accepts: rng.choice([Accepts::All, Accepts::All, Accepts::Any, Accepts::Always]).unwrap(),
        takes_worst_failure: rng.bool(),
        stops: rng.bool(),
        is_ignored: rng.u8(..8) == 0,
        most: Some(10.0),
        is_listed: true,
        ..Group::default()
    }
}

#[test]
fn skipping_the_cases_after_a_stop_changes_no_score_and_no_verdict() {
    let (mut rng, mut skips) = (fastrand::Rng::with_seed(13), 0);
    for _ in 0..2000 {
        let scheme = Scheme { root: random_group(2, &mut 0, &mut rng), ..Scheme::default() };
        let mut names: Vec<&str> = scheme.root.cases().map(|(name, _)| name).collect();
        names.sort_by_key(|name| name.parse::<usize>().unwrap());
        let verdicts = [Verdict::Ac, Verdict::Ac, Verdict::Ac, Verdict::Wa, Verdict::Tle];
        let all: Vec<_> =
            names.iter().map(|name| result(name, rng.choice(verdicts).unwrap())).collect();

        let mut in_order = Stops::new(&scheme, Stopping::AsStated);
        let some: Vec<_> = all.iter().map(|case| in_order.apply(case.clone())).collect();
        let outcome = |results| {
            let assessment = assess(&scheme, results).unwrap();
            (assessment.score, assessment.failure.map(|case| case.name.clone()))
        };
        assert_eq!(outcome(&some), outcome(&all), "{scheme:?}");

        let mut told_ahead = Stops::new(&scheme, Stopping::AsStated);
        all.iter().rev().for_each(|case| told_ahead.note(case));
        assert!(
            some.iter()
                .all(|case| told_ahead.is_needed(&case.name) == (case.verdict != Verdict::Skip))
        );
        skips += some.iter().filter(|case| case.verdict == Verdict::Skip).count();
    }
    assert!(skips > 1000, "{skips}");
}

#[test]
fn a_requirement_holds_through_other_groups() {
    let group = |name: &str, requires: &[&str]| {
        Member::Group(Group {
            name: name.into(),
            members: vec![Member::Case(name.into(), Worth::UpTo(1.0))],
            requires: requires.iter().map(ToString::to_string).collect(),
            ..Group::default()
        })
    };
    let members = vec![group("c", &["b"]), group("b", &["a"]), group("a", &[]), group("d", &[])];
    let scheme = Scheme { root: Group { members, ..Group::default() }, ..Scheme::default() };
    let mut results = ["a", "b", "c", "d"].map(|name| result(name, Verdict::Ac));
    assert_eq!(assess(&scheme, &results).unwrap().score.total.to_string(), "4 of 4");
    results[0].verdict = Verdict::Wa;
    assert_eq!(assess(&scheme, &results).unwrap().score.total.to_string(), "1 of 4");
    results[3].verdict = Verdict::Je;
    assert!(assess(&scheme, &results).is_none());
}

#[test]
fn credit_is_held_to_the_cases_worth() {
    use Verdict::*;
    for (before, credit, worth, after) in [
        (Je, Some(Credit::Points(5.0)), Worth::UpTo(5.0), Ac),
        (Je, Some(Credit::Points(4.0)), Worth::UpTo(5.0), Wa),
        (Je, Some(Credit::Points(6.0)), Worth::UpTo(5.0), Je),
        (Je, Some(Credit::Points(0.0)), Worth::Nothing, Je),
        (Je, Some(Credit::Points(0.0)), Worth::UpTo(0.0), Je),
        (Ac, Some(Credit::Points(0.0)), Worth::UpTo(0.0), Ac),
        (Ac, Some(Credit::Points(-7.0)), Worth::UpTo(5.0), Je),
        (Ac, Some(Credit::Points(4.0)), Worth::UpTo(5.0), Ac),
        (Wa, Some(Credit::Share(1.5)), Worth::UpTo(5.0), Je),
        (Ac, Some(Credit::Share(0.5)), Worth::PassOrFail, Je),
        (Ac, None, Worth::Open(None), Je),
        (Wa, None, Worth::Open(None), Wa),
    ] {
        let mut case = CaseResult { credit, ..result("1", before) };
        let members = vec![Member::Case("1".into(), worth)];
        let scheme = Scheme { root: Group { members, ..Group::default() }, ..Scheme::default() };
        Worths::of(&scheme).settle(&mut case);
        assert_eq!(case.verdict, after, "{before} {credit:?} {worth:?}");
    }
}
