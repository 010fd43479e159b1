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
    const UNKNOWN: &str = "the format doesn't have it";
    let odd_kinds = kind.iter().filter(|word| !word.is_empty() && !is_among(word, KINDS));
    let mut ignored: Vec<String> =
        odd_kinds.map(|word| passed_over(problem, word, UNKNOWN)).collect();
    for (_, yaml) in data {
        let flags = yaml.words("grader_flags").unwrap_or_default();
        let odd_flags = flags.iter().filter(|flag| !is_among(flag, GRADER_FLAGS));
        ignored.extend(odd_flags.map(|flag| passed_over(yaml, flag, UNKNOWN)));
        let names =
            VALIDATOR_KEYS.iter().flat_map(|key| validator_arguments(yaml, key).into_keys());
        for name in names.filter(|name| !name.is_empty()) {
            let mut known = validators.iter().flat_map(|path| [path.file_name(), path.file_stem()]);
            if !known.any(|own| own == Some(name.as_ref())) {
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
        let inner = entry.entries().filter(|(key, _)| *key != "authors").map(|(_, own)| own);
        for table in inner.chain([entry.clone()]) {
            let values = table.entries().filter(|(_, own)| own.entries().next().is_none());
            let odd_keys = values.filter(|(key, _)| !is_among(key, SUBMISSION_KEYS));
            ignored.extend(odd_keys.map(|(key, _)| passed_over(submissions, key, UNKNOWN)));
        }
    }
    ignored
}
