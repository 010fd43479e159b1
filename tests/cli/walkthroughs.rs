//! Each user's walk-through, followed from an empty folder.

use regex_lite::Regex;

use crate::manual::run_block;
use crate::sandbox::{Sandbox, needs, repository};

/// A block after a line that ends in "`NAME`:" is saved under that name.
fn follow(page: &str) -> Sandbox {
    let (sandbox, text) = (Sandbox::new(), std::fs::read_to_string(repository(page)).unwrap());
    let saving = Regex::new(r"`(\S+)`:\s*\z").unwrap();
    let (parts, mut commands): (Vec<&str>, _) = (text.split("```").collect(), 0);
    for [before, block] in parts.as_chunks().0 {
        let (language, block) = block.split_once('\n').unwrap();
        match saving.captures(before).filter(|_| !["sh", "console"].contains(&language)) {
            Some(name) => drop(sandbox.write(&name[1], block)),
            None => commands += run_block(&sandbox, language, block, 0),
        }
    }
    assert!(commands >= 2, "only {commands} commands were found");
    sandbox
}

#[test]
fn a_candidate_finds_and_keeps_the_failing_input() {
    needs!("bash python3");
    assert_eq!(follow("docs/for-candidates.md").list("cases/found").len(), 2);
}

#[test]
fn a_setter_builds_a_suite_that_holds() {
    needs!("bash python3");
    assert!(follow("docs/for-setters.md").read("verify.html").contains("The suite holds"));
}

#[test]
fn a_teacher_gets_a_gradebook() {
    needs!(confinement, "bash python3");
    assert!(follow("docs/for-teachers.md").read("marks.csv").contains("student-b,,40,100"));
}

#[test]
fn a_ci_job_fails_and_leaves_a_report() {
    needs!("bash python3");
    assert!(follow("docs/for-ci.md").read("junit.xml").contains("expected 1:01, got 1:1"));
}
