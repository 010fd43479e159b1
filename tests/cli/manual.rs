//! Follows the README and each page of docs/ from an empty folder, as a new user would.

use std::collections::BTreeSet;

use regex_lite::Regex;

use crate::sandbox::{Sandbox, needs, repository};

/// Cargo's commands are run by `.ci/run`, and Slurm's by `.ci/check-slurm`.
const NOT_RUN: [&str; 2] = ["cargo ", "sbatch "];

fn pages() -> Vec<(String, String)> {
    let docs = repository("docs").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let names = docs
        .map(|name| format!("docs/{}", name.display()))
        .chain(["README.md".into(), "CHANGELOG.md".into()]);
    let names = names.filter(|name| name.ends_with(".md"));
    names.map(|name| (name.clone(), std::fs::read_to_string(repository(&name)).unwrap())).collect()
}

/// Each fenced block, with its language.
fn blocks(page: &str) -> Vec<(&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')).collect()
}

/// A pattern for the output that is shown, with any measurements, and any text for a line of `…`.
fn pattern_for(shown: &str) -> Regex {
    let figure = Regex::new(r" *[0-9\\.]+ (m?s|MiB)\b").unwrap();
    let literal = regex_lite::escape(shown.trim());
    let pattern = figure.replace_all(&literal, r" *[0-9.]+ (m?s|MiB)");
    let pattern =
        pattern.replace("…\n", "(?s:.*)").replace("\n…", "(?s:.*)").replace('…', "(?s:.*)");
    Regex::new(&format!("^{pattern}$")).unwrap()
}

/// A block after a line that ends in "`NAME`:" is saved under that name. A line of an `sh` block must
/// succeed, and one of a `console` block must print what is shown.
fn follow(page: &str, sandbox: Sandbox) -> Sandbox {
    let (text, mut commands) = (std::fs::read_to_string(repository(page)).unwrap(), 0);
    let saving = Regex::new(r"`(\S+)`:\s*\z").unwrap();
    for [before, block] in Vec::from_iter(text.split("```")).as_chunks().0 {
        let (language, block) = block.split_once('\n').unwrap();
        match (language, saving.captures(before)) {
            ("sh", _) => {
                let is_run = |line: &&str| {
                    !line.is_empty() && !NOT_RUN.iter().any(|text| line.contains(text))
                };
                commands += block
                    .lines()
                    .filter(is_run)
                    .map(|line| sandbox.feed("bash", line).exits(0))
                    .collect::<Vec<_>>()
                    .len();
            }
            ("console", _) => {
                for exchange in format!("\n{block}").split("\n$ ").skip(1) {
                    let (line, shown) = exchange.split_once('\n').unwrap();
                    let printed = sandbox.feed("bash", line).stdout;
                    assert!(pattern_for(shown).is_match(printed.trim()), "{line}\n{printed}");
                    commands += 1;
                }
            }
            (_, Some(name)) => drop(sandbox.write(&name[1], block)),
            _ => {}
        }
    }
    assert!(commands >= 2, "only {commands} commands were found in {page}");
    sandbox
}

#[test]
#[ignore = "slow"]
fn the_readme_grades_gates_and_searches() {
    needs!("bash g++ javac python3");
    let sandbox = Sandbox::bundled();
    let statement = "examples/statement/README.md";
    sandbox.write(statement, std::fs::read(repository(statement)).unwrap());
    assert!(follow("README.md", sandbox).read("junit.xml").contains("my-bug"));
}

#[test]
fn cases_are_added_to_the_bundled_problem() {
    needs!("bash");
    assert_eq!(follow("docs/grading.md", Sandbox::new()).read("cases/gravity/my-board.out"), "8\n");
}

#[test]
fn a_declared_function_is_graded() {
    needs!("bash python3");
    assert_eq!(follow("docs/functions.md", Sandbox::new()).read("cases/example-1.out"), "5\n");
}

#[test]
#[ignore = "slow"]
fn a_contestant_finds_and_keeps_the_failing_input() {
    needs!("bash python3");
    assert_eq!(follow("docs/statements.md", Sandbox::new()).list("cases/found").len(), 2);
}

#[test]
#[ignore = "slow"]
fn a_search_shrinks_the_bundled_mistake() {
    needs!("bash g++");
    follow("docs/stress.md", Sandbox::new());
}

#[test]
#[ignore = "slow"]
fn a_setter_builds_a_suite_that_holds() {
    needs!("bash python3");
    assert!(
        follow("docs/suites.md", Sandbox::new()).read("verify.html").contains("The suite holds")
    );
}

#[test]
fn a_teacher_gets_a_gradebook() {
    needs!(confinement, "bash python3");
    assert!(
        follow("docs/class.md", Sandbox::new()).read("marks.csv").contains("student-a,,40,100")
    );
}

#[test]
#[ignore = "slow"]
fn a_ci_job_fails_and_leaves_a_report() {
    needs!("bash python3 parallel");
    assert!(
        follow("docs/ci.md", Sandbox::new()).read("junit.xml").contains("expected 1:01, got 1:1")
    );
}

#[test]
fn the_settings_shown_are_read_and_the_flags_named_exist() {
    let sandbox = Sandbox::new();
    let help: String = ["run", "stress", "verify", "add", "bless", "init", "class"]
        .map(|command| sandbox.judge(&format!("{command} --help")).stdout)
        .concat();
    let flag = Regex::new(r"`(?:judge [^`]*?)?(--[a-z-]+)").unwrap();
    let mut flags = BTreeSet::new();
    for (_, page) in pages().into_iter().filter(|(name, _)| name != "docs/reference.md") {
        flags.extend(flag.captures_iter(&page).map(|found| found[1].to_string()));
        for (_, settings) in blocks(&page).iter().filter(|(language, _)| *language == "toml") {
            let said = sandbox.write("judge.toml", settings).judge("nowhere -c cat");
            said.exits(2).says("nowhere: can't open it");
        }
    }
    assert!(flags.len() > 20, "{flags:?}");
    flags.retain(|flag| {
        [" ", "\n", "...", "[="].iter().all(|end| !help.contains(&format!("{flag}{end}")))
    });
    assert_eq!(flags, BTreeSet::new());
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]*))?\)").unwrap();
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for (name, page) in pages() {
        for found in link.captures_iter(&page.split("```").step_by(2).collect::<String>()) {
            let file = if found[1].is_empty() {
                repository(&name)
            } else {
                repository(&name).with_file_name(&found[1])
            };
            assert!(file.exists(), "{name}: {}", &found[0]);
            if let Some(wanted) = found.get(2) {
                let text = std::fs::read_to_string(file).unwrap();
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                assert!(
                    headings.any(|heading| anchor(heading) == wanted.as_str()),
                    "{name}: {}",
                    &found[0]
                );
            }
        }
    }
}
