//! Gradescope's `results.json`, for the one submission that its autograder is given.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::visible::{self, Visible};
use crate::base::text::{escape, escape_lines};
use crate::base::{CaseResult, Class, Earned, Verdict};
use crate::report::failure;

/// An ungraded submission gets neither a score nor tests. Gradescope then says that the autograder
/// failed, and records no zero.
pub(super) fn write(class: &Class, out: &mut dyn Write) -> io::Result<()> {
    let mut results = match class.submissions.first().and_then(Visible::of) {
        Some(result) => {
            let counts_cases = result.score.groups.is_empty();
            let cases = result.cases.iter().map(|case| of_case(case, counts_cases));
            let tests: Vec<Value> = result.parts.iter().map(of_part).chain(cases).collect();
            let output = escape_lines(result.build_error.unwrap_or(&result.reasons.join("\n")));
            json!({"score": result.score.total.points, "output": output, "tests": tests})
        }
        None => json!({"output": visible::UNGRADED}),
    };
    results["output_format"] = "text".into();
    results["test_output_format"] = "text".into();
    // The autograder's stdout has the judge's messages for the teacher.
    results["stdout_visibility"] = "hidden".into();
    crate::report::json(&results, out)
}

fn test(name: &str, has_passed: bool) -> Value {
    json!({"name": escape(name), "status": if has_passed { "passed" } else { "failed" }, "visibility": "visible"})
}

fn with_score(mut test: Value, Earned { points, max }: Earned) -> Value {
    test["score"] = json!(points);
    max.into_iter().for_each(|max| test["max_score"] = json!(max));
    test
}

fn of_part((name, earned): &(&str, Earned)) -> Value {
    with_score(test(name, earned.max.is_none_or(|max| earned.points >= max)), *earned)
}

fn of_case(case: &CaseResult, is_worth_a_point: bool) -> Value {
    let has_passed = case.verdict == Verdict::Ac;
    let mut test = test(&case.name, has_passed);
    if case.message.is_some() {
        let detail = visible::detail(case).map_or(String::new(), |detail| failure::detail(&detail));
        let output = format!(
            "{}: {}\n{}",
            case.verdict,
            escape_lines(visible::message(case)),
            anstream::adapter::strip_str(&detail)
        );
        test["output"] = output.into();
    }
    let earned = Earned { points: f64::from(u8::from(has_passed)).into(), max: Some(1.0.into()) };
    if is_worth_a_point { with_score(test, earned) } else { test }
}
