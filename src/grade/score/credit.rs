//! Turns the credit that a checker gave into points, by what the case is worth.

use std::collections::HashMap;

use crate::base::{CaseResult, Credit, Points, Scheme, Verdict, Worth};

/// `None` for a failure that earns no credit.
pub(super) fn points(result: &CaseResult, worth: Worth) -> Option<f64> {
    let credit = result.credit.filter(|_| matches!(result.verdict, Verdict::Ac | Verdict::Wa));
    let credit = credit.or((result.verdict == Verdict::Ac).then_some(Credit::Share(1.0)))?;
    Some(match (credit, worth) {
        (_, Worth::Nothing | Worth::PassOrFail) => 0.0,
        (Credit::Points(points), Worth::UpTo(most)) => points.min(most),
        (Credit::Points(points), _) => points,
        (Credit::Share(share), Worth::UpTo(full)) => share * full,
        (Credit::Share(share), Worth::Open(usual)) => share * usual.unwrap_or(0.0),
    })
}

/// What each case is worth, once for each different worth that its groups give it.
#[derive(Default)]
pub(crate) struct Worths<'a>(HashMap<&'a str, Vec<Worth>>);

impl<'a> Worths<'a> {
    pub(crate) fn of(scheme: &'a Scheme) -> Self {
        let mut all = Self::default();
        for (name, worth) in scheme.root.cases().filter(|(_, worth)| *worth != Worth::Nothing) {
            let known = all.0.entry(name).or_default();
            known.extend((!known.contains(&worth)).then_some(worth));
        }
        all
    }

    /// Gives the case its final verdict. A testlib checker's points are JE until now, since only the
    /// case's worth says whether they are the full ones. Credit that can't be used becomes JE.
    pub(crate) fn settle(&self, result: &mut CaseResult) {
        let Some(worths) = self.0.get(result.name.as_str()) else { return };
        if let (Some(Credit::Points(points)), Worth::UpTo(most)) = (&mut result.credit, worths[0])
            && is_rounded_from(*points, most)
        {
            *points = most;
        }
        let is_unsettled = result.verdict == Verdict::Je;
        if let Some(fault) = fault(result, worths) {
            (result.verdict, result.credit) = (Verdict::Je, None);
            result.message = Some(format!("{}: the checker {fault}", result.file));
        } else if let (true, Some(Credit::Points(points)), Worth::UpTo(most)) =
            (is_unsettled, result.credit, worths[0])
        {
            let [points, most] = [points, most].map(Points::from);
            if points == most {
                (result.verdict, result.message, result.detail) = (Verdict::Ac, None, None);
            } else {
                result.verdict = Verdict::Wa;
                result.message = Some(format!("the checker gives {points} of {most} points"));
            }
        }
    }
}

/// Whether a checker has printed the full points with two decimals or more, or with six digits as C++ does.
fn is_rounded_from(printed: f64, exact: f64) -> bool {
    let rounded = |decimals: i32| (exact * 10f64.powi(decimals)).round() / 10f64.powi(decimals);
    printed > 0.0
        && ((2..=9).any(|decimals| rounded(decimals) == printed)
            || (printed - exact).abs() <= 5e-6 * exact)
}

/// Says why the checker's credit can't be used, in words that complete "the checker ...".
fn fault(result: &CaseResult, worths: &[Worth]) -> Option<String> {
    let is_accepted = result.verdict == Verdict::Ac;
    let out_of_scale = |worth: String| {
        Some(format!("{worth}; if the checker has a scale of its own, set `checker_points`"))
    };
    match (result.credit, worths[0]) {
        (Some(Credit::Points(_)), _) if worths.len() > 1 => {
            out_of_scale("gives points, but the case's groups give it different worths".into())
        }
        (Some(Credit::Points(points)), Worth::UpTo(most)) => {
            // Where a case is worth nothing, a wrong answer gets the same points as a right one.
            let is_telling = is_accepted || most > 0.0;
            let [least, points, most] = [0.0, points, most].map(Points::from);
            let is_fit = is_telling && (least..=most).contains(&points);
            out_of_scale(format!("gives {points} points, but the case is worth {most}"))
                .filter(|_| !is_fit)
        }
        (Some(Credit::Share(share)), Worth::UpTo(_)) if !(0.0..=1.0).contains(&share) => {
            Some(format!("gives {}% of the case's points", Points::from(share * 100.0)))
        }
        (Some(_), Worth::PassOrFail) => {
            Some("gives a score, but the case's group is pass-fail".into())
        }
        (None | Some(Credit::Share(_)), Worth::Open(None)) if is_accepted => {
            Some("accepts, but writes no score.txt, which this case needs".into())
        }
        _ => None,
    }
}
