//! Grades one student's upload. Whatever goes wrong is part of their row.

use std::path::Path;

use super::download::Download;
use super::roster::Upload;
use super::unpack::{Contents, Unpacked};
use crate::base::text::{self, count};
use crate::base::{
    CaseResult, Earned, Error, ProgramKind, ProgramSpec, Run, Score, Submission, Verdict, smallest,
};
use crate::grade::Plan;
use crate::grade::grader::{self, Grader};
use crate::grade::pool::Pool;
use crate::grade::score;
use crate::load::cases::Case;

/// So many of a student's failures are shown to them at length, besides the smallest.
const MOST_DETAILS: usize = 3;

/// C's temporary files ignore TMPDIR, and a program that doesn't get one seldom says so.
const USES_OF_TMP: [&str; 3] = ["tmpfile(", "tmpnam(", "fopen(\"/tmp/"];

pub(super) struct Marker<'a> {
    pub grader: &'a Grader<'a>,
    pub cases: &'a [Case],
    pub download: &'a Download,
}

impl Marker<'_> {
    pub(super) fn mark(&self, upload: &Upload, pool: &mut Pool) -> Submission {
        let mut notes = upload.notes.clone();
        let run = self.run(upload, &mut notes, pool);
        if pool.is_cancelled() {
            return self.interrupted(upload);
        }
        let run = self.grader.scheme.iter().fold(run, |run, scheme| score::scored(scheme, run));
        let unjudged = run.cases.iter().find(|case| case.verdict == Verdict::Je);
        let fault = run.error.clone().or(unjudged.and_then(|case| case.message.clone()));
        let fault = fault.or_else(|| missing_library(run.build_error.as_ref()?));
        let unbuilt =
            run.build_error.as_ref().and(run.cases.first()).and_then(|case| case.message.clone());
        let is_scored = self.grader.scheme.is_some_and(|scheme| scheme.is_scored);
        let score = if is_scored { run.score.clone() } else { Some(point_for_each_case(&run)) };
        notes.extend(prompts_note(&run.cases));
        notes.extend(run.notes.iter().filter(|_| fault.is_none()).cloned());
        Submission {
            score: score.filter(|_| fault.is_none()),
            cause: fault.or(unbuilt),
            notes,
            ..self.row(upload, run)
        }
    }

    pub(super) fn interrupted(&self, upload: &Upload) -> Submission {
        let run = grader::skipped(self.cases, self.grader.rulebook);
        Submission { cause: Some("interrupted".into()), ..self.row(upload, run) }
    }

    fn run(&self, upload: &Upload, notes: &mut Vec<String>, pool: &mut Pool) -> Run {
        let Self { grader, cases, download } = *self;
        let unjudged =
            |error: &Error, pool: &Pool| grader::unjudged(cases, grader.rulebook, error, pool);
        let unpacked = match Unpacked::new(download, &upload.entries) {
            Ok(unpacked) => unpacked,
            Err(error) => return unjudged(&error, pool),
        };
        notes.extend_from_slice(&unpacked.notes);
        let is_source = |path: &Path| grader.problem.builder.is_source(path);
        match unpacked.contents(&is_source) {
            Contents::Program(folder) => {
                let spec = ProgramSpec::new(ProgramKind::File(folder), &grader.problem.folder);

                let plan = Plan { most_details: MOST_DETAILS, ..Plan::default() };
                let run = grader.grade(&spec, cases, plan, pool);
                if run.summary.failed == 0 {
                    return run;
                }
                if let [main, rivals @ ..] = &Vec::from_iter(
                    grader.problem.builder.programs_in(&spec).iter().map(|own| text::path(own)),
                )[..]
                    && !rivals.is_empty()
                    && run.error.is_none()
                {
                    notes.push(format!(
                        "{main} is taken for the program, not {}",
                        text::brief(rivals.join(", "), 200)
                    ));
                }
                let uses_tmp = || USES_OF_TMP.iter().any(|own| unpacked.mentions(own, &is_source));
                if grader.is_confining() && run.build_error.is_none() && uses_tmp() {
                    let cause = "it failed, and its source asks for a file in /tmp, which the sandbox doesn't have";
                    return unjudged(&Error::new(cause, "mark it yourself"), pool);
                }
                run
            }
            Contents::Nothing(cause) => {
                grader::unbuildable(cases, grader.rulebook, &cause, cause.clone())
            }
            Contents::Unknown(error) => unjudged(&error, pool),
        }
    }

    fn row(
        &self,
        upload: &Upload,
        Run { summary, build_error, inferences, mut cases, .. }: Run,
    ) -> Submission {
        for case in &mut cases {
            case.marking.get_or_insert_default().hidden =
                self.grader.rulebook.is_hidden(&case.name);
        }
        trim_details(&mut cases);
        let (student, late) = (upload.student.clone(), upload.late);
        Submission {
            student,
            late,
            summary,
            build_error,
            inferences,
            cases,
            ..Submission::default()
        }
    }
}

/// The compiler's words don't tell a library that this machine lacks from a misspelt one.
fn missing_library(build_error: &str) -> Option<String> {
    let sign = text::regex(
        r"fatal error: \S+(?: No such file| file not found)|cannot find -l|package \w+\.\S+ does not exist|can't find crate|unlinked crate|no required module provides|no such module",
    );
    let line = build_error.lines().find(|line| sign.is_match(line))?;
    Some(format!("{}; install that if it is a library, or else mark it yourself", line.trim()))
}

fn point_for_each_case(run: &Run) -> Score {
    let [points, max] = [run.summary.passed, run.summary.total].map(|cases| (cases as f64).into());
    Score { total: Earned { points, max: Some(max) }, groups: Vec::new() }
}

fn prompts_note(cases: &[CaseResult]) -> Option<String> {
    let is_right =
        |case: &&CaseResult| case.marking.as_ref().is_some_and(|own| own.is_right_but_for_prompts);
    let right = Some(cases.iter().filter(is_right).count()).filter(|&right| right > 0)?;
    Some(format!("--allow-prompts would pass {}", count(right, "more case")))
}

/// Keeps those that a page shows, whatever the order in which the cases ended.
fn trim_details(cases: &mut [CaseResult]) {
    let failures = || cases.iter().filter(|case| case.verdict.is_failure());
    let visible = || failures().filter(|case| !case.is_hidden());
    let shown = visible().take(MOST_DETAILS).chain(smallest(visible())).chain(smallest(failures()));
    let shown: Vec<String> = shown.map(|case| case.name.clone()).collect();
    for case in cases.iter_mut().filter(|case| !shown.contains(&case.name)) {
        case.detail = None;
        case.message =
            case.message.as_deref().map(|message| text::brief(text::first_line(message), 300));
    }
}
