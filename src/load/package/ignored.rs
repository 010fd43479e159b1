//! Warns of the keys and flags in an ICPC package that the judge ignores, since their author may
//! count on them.

use std::path::PathBuf;

use super::data::{VALIDATOR_KEYS, validator_arguments};
use super::yaml::Yaml;
use crate::base::text;

const KINDS: &str = "pass-fail scoring multi-pass interactive submit-answer default custom score";
const GRADER_FLAGS: &str = "sum avg min max worst_error no_errors first_error always_accept ignore_sample accept_if_any_accepted";
const SCORING_KEYS: &str = "max_score score_aggregation require_pass";
const OTHER_DATA_KEYS: &str = "accept_score reject_score range on_reject grading grader_flags args hint description \
    full_feedback input_validator_args input_validator_flags output_validator_args output_validator_flags \
    static_validator_args static_validation_score input_visualizer_args output_visualizer_args";
const SUBMISSION_KEYS: &str = "language entrypoint authors model_solution permitted required score message use_for_time_limit";

const PROBLEM_KEYS: &str = "problem_format_version type name uuid version credits author source source_url license \
    rights_owner embargo_until limits validation validator_flags grading scoring keywords languages allow_file_writing constants";
const LIMITS: &str = "time_limit time_multiplier time_safety_margin time_multipliers time_resolution memory output \
    compilation_time validation_time validation_memory";
const UNENFORCED_LIMITS: &str = "code compilation_memory validation_output validation_passes";
const MULTIPLIERS: &str = "ac_to_time_limit time_limit_to_tle";
const UNKNOWN: &str = "the format doesn't have it";

fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

fn passed_over(yaml: &Yaml, word: &str, why: &str) -> String {
    format!("{}: `{}` is passed over, since {why}", text::path(yaml.path()), text::brief(word, 100))
}

/// `kind` has the words of the problem's `type` and `validation`.
pub(super) fn all(
    problem: &Yaml,
    kind: &[String],
    data: &[(String, Yaml)],
    submissions: &Yaml,
    validators: &[PathBuf],
) -> Vec<String> {
    let odd_kinds = kind.iter().filter(|word| !word.is_empty() && !is_among(word, KINDS));
    let mut ignored: Vec<String> =
        odd_kinds.map(|word| passed_over(problem, word, UNKNOWN)).collect();
    let limits = problem.child("limits");
    for (table, known) in [
        (&limits, &[LIMITS, UNENFORCED_LIMITS].join(" ")[..]),
        (&limits.child("time_multipliers"), MULTIPLIERS),
    ] {
        let odd_keys = table.entries().filter(|(key, _)| !is_among(key, known));
        ignored.extend(
            odd_keys.map(|(key, _)| passed_over(problem, &format!("limits.{key}"), UNKNOWN)),
        );
    }
    for (_, yaml) in data {
        let flags = yaml.words("grader_flags").unwrap_or_default();
        let odd_flags = flags.iter().filter(|flag| !is_among(flag, GRADER_FLAGS));
        ignored.extend(odd_flags.map(|flag| passed_over(yaml, flag, UNKNOWN)));
        let names =
            VALIDATOR_KEYS.iter().flat_map(|key| validator_arguments(yaml, key).into_keys());
        for name in names.filter(|name| !name.is_empty()) {
            let mut known = validators.iter().flat_map(|path| [path.file_name(), path.file_stem()]);
            if !known.any(|known_name| known_name == Some(name.as_ref())) {
                ignored.push(passed_over(yaml, &name, "no input validator has that name"));
            }
        }
        for (key, _) in yaml.entries().filter(|(key, _)| !is_among(key, OTHER_DATA_KEYS)) {
            if !is_among(key, SCORING_KEYS) {
                ignored.push(passed_over(yaml, key, UNKNOWN));
            } else if !kind.iter().any(|word| word == "scoring") {
                ignored.push(passed_over(yaml, key, "the problem's type isn't `scoring`"));
            }
        }
    }
    for (_, entry) in submissions.entries() {
        // A key with a table under it names a group.
        let inner = entry.entries().filter(|(key, _)| *key != "authors").map(|(_, node)| node);
        for table in inner.chain([entry.clone()]) {
            let values = table.entries().filter(|(_, node)| node.entries().next().is_none());
            let odd_keys = values.filter(|(key, _)| !is_among(key, SUBMISSION_KEYS));
            ignored.extend(odd_keys.map(|(key, _)| passed_over(submissions, key, UNKNOWN)));
        }
    }
    ignored
}

/// The keys of `problem.yaml` that the judge doesn't know or doesn't enforce. They change none of its verdicts.
pub(super) fn in_metadata(problem: &Yaml) -> Vec<String> {
    const UNENFORCED: &str = "the judge doesn't enforce it";
    let unknown = problem.entries().filter(|(key, _)| !is_among(key, PROBLEM_KEYS));
    let mut all = Vec::from_iter(unknown.map(|(key, _)| passed_over(problem, key, UNKNOWN)));
    let limits = UNENFORCED_LIMITS.split(' ').filter(|key| problem.child("limits").has(key));
    all.extend(limits.map(|key| passed_over(problem, &format!("limits.{key}"), UNENFORCED)));
    let limits_languages = problem.words("languages").is_some_and(|languages| languages != ["all"]);
    all.extend(limits_languages.then(|| passed_over(problem, "languages", UNENFORCED)));
    all
}
