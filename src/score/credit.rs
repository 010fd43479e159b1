//! Holds what a checker gave against what the case is worth.

use crate::model::{CaseResult, Credit, Points, Verdict, Worth};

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

/// Gives the case its final verdict. A testlib checker's points are JE until now, since only the
/// case's worth says whether they are the full ones. Credit that can't be used becomes JE.
pub(crate) fn settle(result: &mut CaseResult, worth: Worth) {
    let fault = match (result.credit, worth) {
        (Some(Credit::Points(points)), Worth::UpTo(most)) => {
            let [points, most] = [points, most].map(Points::from);
            if points <= most {
                if result.verdict == Verdict::Je && points == most {
                    (result.verdict, result.message, result.detail) = (Verdict::Ac, None, None);
                } else if result.verdict == Verdict::Je {
                    result.verdict = Verdict::Wa;
                    result.message = Some(format!("the checker gives {points} of {most} points"));
                }
                return;
            }
            format!(
                "gives {points} points, but the case is worth {most}; if it has a scale of its own, set `checker_points`"
            )
        }
        (Some(Credit::Share(share)), Worth::UpTo(_)) if share > 1.0 => {
            format!("gives {}% of the case's points", Points::from(share * 100.0))
        }
        (Some(_), Worth::PassOrFail) => "gives a score, but the case's group is pass-fail".into(),
        (None | Some(Credit::Share(_)), Worth::Open(None)) if result.verdict == Verdict::Ac => {
            "accepts, but writes no score.txt, which this case needs".into()
        }
        _ => return,
    };
    (result.verdict, result.credit) = (Verdict::Je, None);
    result.message = Some(format!("{}: the checker {fault}", result.file));
}
