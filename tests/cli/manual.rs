//! The commands that the README and docs/ show, run as they stand.

use std::collections::BTreeSet;

use regex_lite::Regex;

use crate::class::{RIGHT, UNSIGNED, sums};
use crate::sandbox::{Sandbox, needs, repository, zipped};

/// Cargo's commands are run by `.ci/run`, and Slurm's by `.ci/check-slurm`.
const NOT_RUN: [&str; 2] = ["cargo ", "sbatch "];

fn pages() -> Vec<(String, String)> {
    let docs = repository("docs").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let names = docs.map(|name| format!("docs/{}", name.display())).chain(["README.md".into()]);
    let names = names.filter(|name| name.ends_with(".md"));
    names.map(|name| (name.clone(), std::fs::read_to_string(repository(&name)).unwrap())).collect()
}

/// Each fenced block, with its language.
fn blocks(page: &str) -> Vec<(&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')).collect()
}

/// The files that a page's commands take for granted, and the status with which they end.
fn setting(page: &str) -> (Sandbox, i32) {
    let example = |name: &str| std::fs::read(repository(&format!("examples/{name}"))).unwrap();
    let echo = "#include <cstdio>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n); }";
    let is_bundled = ["docs/cases.md", "docs/ci.md", "docs/stress.md"].contains(&page);
    let sandbox = match page {
        _ if is_bundled => Sandbox::bundled(),
        "docs/class.md" | "docs/sandbox.md" => sums(),
        _ => Sandbox::new(),
    };
    match page {
        "README.md" | "docs/statements.md" => sandbox
            .write("README.md", example("statement/README.md"))
            .write("from-a-blog.java", example("right/Solution.java"))
            .write("mine.py", example("wrong/letter_as_empty_marker.py")),
        "docs/class.md" => sandbox
            .write("download/jiho.py", UNSIGNED)
            .write("download/minji.py", RIGHT)
            .write("download/noah.py", ""),
        "docs/repository.md" => sandbox
.write("leetcode/two-sum/README.md", example("statement/README.md"))
.write("leetcode/two-sum/a.py", example("right/solution.py")),
"docs/sandbox.md" => sandbox.write("theirs.py", RIGHT),
        "docs/cases.md" => sandbox.write("board.txt", "2 4\nAAAA\nAAAA\n"),
        "docs/stress.md" => sandbox.write("mine.py", example("wrong/single_round.py")),
        "docs/functions.md" => sandbox.write(
            "mine.py",
            "def solution(a, t):\n    return solution(a[1:], t - a[0]) + solution(a[1:], t + a[0]) if a else int(t == 0)",
        ),
        "docs/checkers.md" => sandbox
            .case("1", "7\n", "7\n")
            .write("mine.cpp", echo)
            .write("check.cpp", "#include <fstream>\nint main(int, char **v) { int n = 0; std::ifstream(v[2]) >> n; return n != 7; }")
            .write("game.py", "print(7, flush=True)\nexit(42 if input() == '7' else 43)"),
        "docs/working-folder.md" => sandbox
            .case("1", "7\n", "7\n")
            .write("sum.c", "#include <stdio.h>\nint main() { return rename(\"sum.in\", \"sum.out\"); }"),
        "docs/generate.md" => {
            for name in sandbox.list(repository("examples/subtasks").to_str().unwrap()) {
                if !name.starts_with("cases/") {
                    sandbox.write(&name, example(&format!("subtasks/{name}")));
                }
            }
            &sandbox
        }
        "docs/packages.md" => {
            for package in ["hello", "contest/a"] {
                sandbox.write(&format!("{package}/problem.yaml"), "");
                sandbox.write(&format!("{package}/submissions/accepted/a.cpp"), echo);
                for ending in ["in", "ans"] {
                    sandbox.write(&format!("{package}/data/secret/1.{ending}"), "7\n");
                }
            }
            sandbox.write("mine.cpp", echo)
        }
        _ => &sandbox,
    };
    (sandbox, i32::from(page == "docs/stress.md"))
}

fn without_measurements(text: &str) -> String {
    let figure = Regex::new(r" *[0-9.]+ (m?s|MiB)\b").unwrap();
    let slowest = Regex::new(r"slowest _ \(.*?\)").unwrap();
    slowest.replace(&figure.replace_all(text.trim(), " _"), "slowest _").into()
}

/// A line of an `sh` block must end with `status`, and one of a `console` block must print what is shown.
/// Gives the number of commands.
pub fn run_block(sandbox: &Sandbox, language: &str, block: &str, status: i32) -> usize {
    let exchanges = format!("\n{block}");
    let check = |exchange: &str| {
        let (line, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
        let printed = without_measurements(&sandbox.feed("bash", line).stdout);
        assert_eq!(printed, without_measurements(shown), "{line}");
    };
    let is_run =
        |line: &&str| !line.is_empty() && !NOT_RUN.iter().any(|start| line.contains(start));
    match language {
        "sh" => block
            .lines()
            .filter(is_run)
            .map(|line| sandbox.feed("bash", line).exits(status))
            .collect::<Vec<_>>()
            .len(),
        "console" => exchanges.split("\n$ ").skip(1).map(check).collect::<Vec<_>>().len(),
        _ => 0,
    }
}

#[test]
#[ignore = "slow"]
fn the_commands_in_blocks_work_and_print_what_is_shown() {
    needs!(confinement, "bash g++ javac python3 parallel");
    let mut commands = 0;
    for (name, page) in pages().into_iter().filter(|(name, _)| !name.starts_with("docs/for-")) {
        let (sandbox, status) = setting(&name);
        for (language, block) in blocks(&page) {
            if language == "toml" && name == "docs/functions.md" {
                sandbox.write("judge.toml", block);
            }
            commands += run_block(&sandbox, language, block, status);
        }
    }
    assert!(commands >= 18, "only {commands} commands were found");
}

#[test]
#[ignore = "slow"]
fn the_commands_in_the_readmes_table_work() {
    needs!(confinement, "bash g++ python3");
    let readme = std::fs::read_to_string(repository("README.md")).unwrap();
    let rows = readme.lines().filter(|line| line.starts_with('|')).collect::<Vec<_>>().join("\n");
    let command = Regex::new("`(judge [^`]*)`").unwrap();
    let lines: Vec<String> = command.captures_iter(&rows).map(|found| found[1].into()).collect();
    assert!(lines.len() >= 7, "{lines:?}");
    for line in lines {
        let sandbox = if line.contains(" init") { Sandbox::new() } else { Sandbox::bundled() };
        if line == "judge ." {
            // The loose sources below would be solutions with nothing to grade them on.
            sandbox.feed("bash", &line).exits(0);
            continue;
        }
        let python = std::fs::read(repository("examples/right/solution.py")).unwrap();
        sandbox.write("download.zip", zipped([("minji.py", &python)]));
        sandbox.write(
            "problem.md",
            std::fs::read(repository("examples/statement/README.md")).unwrap(),
        );
        sandbox.write("mine.py", python).write("input.txt", "2 2\nAA\nAA\n");
        sandbox.write("main.cpp", "int main() {}").write("tests/1.in", "2 2\nAA\nAA\n");
        sandbox.write("tests/1.out", "").write("PACKAGE/problem.yaml", "");
        for name in ["data/secret/1.in", "data/secret/1.ans", "submissions/accepted/a.py"] {
            sandbox.write(&format!("PACKAGE/{name}"), "");
        }
        sandbox.feed("bash", &line).exits(0);
    }
}

#[test]
fn the_settings_shown_are_read_and_the_flags_named_exist() {
    let sandbox = Sandbox::new();
    let help: String = ["run", "stress", "add", "bless", "init", "class"]
        .map(|command| sandbox.judge(&format!("{command} --help")).stdout)
        .concat();
    let flag = Regex::new(r"`(?:judge [^`]*?)?(--[a-z-]+)").unwrap();
    let mut flags = BTreeSet::new();
    for (_, page) in pages() {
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
                    headings.any(|own| anchor(own) == wanted.as_str()),
                    "{name}: {}",
                    &found[0]
                );
            }
        }
    }
}
