//! Grades one student's upload. Whatever goes wrong is part of their row.

use std::path::Path;

use super::download::Download;
use super::roster::Upload;
use super::unpack::{Contents, Unpacked};
use super::versions::{self, Candidate};
use crate::base::text::{self, count, regex};
use crate::base::{
    CaseResult, Earned, Error, Result, Run, Score, Submission, Verdict, files, smallest,
};
use crate::grade::grader::{self, Grader};
use crate::grade::pool::Pool;
use crate::grade::{DENIED, Plan, score};
use crate::load::cases::Case;

/// How many of a student's failures are shown to them in full, besides the smallest.
const MOST_DETAILS: usize = 3;

/// Matches a line of code that asks for something which the sandbox refuses. The source is
/// searched, since a program seldom reports such a refusal.
const REFUSED_BY_SANDBOX: &str = r#"(?m)^\s*(?:(?:[^#/\s]|#define).*)?(?:\b(?:tmpfile|tmpnam|shm_open|shmget|sem_open|socket)\(|["']/(?:tmp|var|home|root|opt|srv|run|mnt|dev/shm)/)"#;

pub(super) struct Marker<'a> {
    pub grader: &'a Grader<'a>,
    pub cases: &'a [Case],
    pub download: &'a Download,
}

impl Marker<'_> {
    pub(super) fn mark(&self, upload: &Upload, pool: &mut Pool) -> Submission {
        let marked = self.try_mark(upload, pool).unwrap_or_else(|error| {
            self.scored(upload, grader::unjudged(self.cases, self.grader.rulebook, &error, pool))
        });
        if pool.is_cancelled() { self.interrupted(upload) } else { marked }
    }

    pub(super) fn interrupted(&self, upload: &Upload) -> Submission {
        let run = grader::skipped(self.cases, self.grader.rulebook);
        Submission { cause: Some("interrupted".into()), ..self.row(upload, run) }
    }

    fn try_mark(&self, upload: &Upload, pool: &mut Pool) -> Result<Submission> {
        let Self { grader, cases, download } = *self;
        let is_source = |path: &Path| grader.problem.builder.is_source(path);
        let unpacked = Unpacked::new(download, &upload.entries, &is_source)?;
        let mut marked = match unpacked.contents(&is_source) {
            Contents::Unknown(error) => return Err(error),
            Contents::Nothing(cause) => {
                let run = grader::unbuildable(cases, grader.rulebook, &cause, cause.clone());
                Submission { has_no_program: true, ..self.scored(upload, run) }
            }
            Contents::Program(folder) => {
                let mut notes = Vec::from_iter(self.replaced_files(&folder)?);
                let mut marked = self.choose(
                    upload,
                    &versions::candidates(&unpacked, &folder, grader, &mut notes)?,
                    pool,
                )?;
                marked.notes.extend(notes);
                marked
            }
        };
        let has_failed = marked.score.is_some() && marked.summary.failed > 0;
        let needs_what_is_refused = || {
            grader.is_confining()
                && marked.has_run()
                && unpacked.mentions(REFUSED_BY_SANDBOX, &is_source)
        };
        if has_failed && needs_what_is_refused() {
            let cause = "it failed, and its source asks for a socket or a file that the sandbox doesn't allow";
            return Err(Error::new(cause, "mark it yourself"));
        } else if has_failed
            && marked.summary.passed == 0
            && unpacked.notebook_cells > usize::from(!marked.is_silent())
        {
            return Err(Error::new(
                "the notebook passes no case as a program, but may hold scratch work or only display its answer",
                "mark it yourself",
            ));
        }
        if let Some(name) = unpacked.sealed_file(&is_source) {
            let remark = format!("{name} may hold another version, but the judge can't open it");
            if has_failed {
                return Err(Error::undecided(remark, "unpack or remove it yourself"));
            }
            marked.notes.push(remark);
        }
        marked.notes.extend_from_slice(&unpacked.notes);
        Ok(marked)
    }

    /// Grades each program. Their marks must agree, unless something shows which one is meant.
    fn choose(
        &self,
        upload: &Upload,
        candidates: &[Candidate],
        pool: &mut Pool,
    ) -> Result<Submission> {
        let mut all: Vec<(&Candidate, Submission)> = Vec::new();
        for candidate in candidates {
            let plan = Plan { most_details: MOST_DETAILS, ..Plan::default() };
            let marked =
                self.scored(upload, self.grader.grade(&candidate.spec, self.cases, plan, pool));
            if candidates.len() == 1 {
                return Ok(marked);
            }
            let cannot_be_beaten = candidate.is_likeliest && marked.summary.failed == 0;
            all.push((candidate, marked));
            if cannot_be_beaten {
                break;
            }
        }
        let ignores_input = |(candidate, submission): &(&Candidate, Submission)| {
            let reads = |file: &_| self.grader.problem.builder.reads_stdin(file);
            let is_unchanged = |case: &CaseResult| {
                case.verdict == Verdict::Wa && case.answer() == submission.cases[0].answer()
            };
            candidate.main_file.as_deref().is_some_and(|path| !reads(path))
                && submission.cases.iter().all(is_unchanged)
        };
        if !all.iter().all(ignores_input) {
            all.retain(|pair| !ignores_input(pair));
        }
        let points =
            |submission: &Submission| submission.score.as_ref().map(|score| score.total.points);
        let (first, best) = (all[0].0, points(&all[0].1));
        // Files that don't build together may each build alone.
        let is_settled = all.iter().any(|pair| pair.1.has_run())
            && all.iter().all(|(_, submission)| {
                points(submission) == best || first.is_likeliest && points(submission) < best
            });
        if !is_settled {
            let described =
                |(candidate, submission): &(&Candidate, Submission)| match &submission.score {
                    Some(score) if submission.has_run() => {
                        format!("{} gets {}", candidate.label, score.total)
                    }
                    _ => format!("{} doesn't run", candidate.label),
                };
            let cause = format!(
                "nothing shows which program is meant: {}",
                Vec::from_iter(all.iter().map(described)).join(", ")
            );
            return Err(Error::undecided(cause, "leave only that one there"));
        }
        let others = candidates
            .iter()
            .filter(|candidate| candidate.label != first.label)
            .map(|candidate| &*candidate.label);
        let note = format!(
            "{} is taken for the program, not {}",
            first.label,
            text::brief(Vec::from_iter(others).join(", "), 200)
        );
        let (_, mut marked) = all.swap_remove(0);
        marked.notes.push(note);
        Ok(marked)
    }

    /// A note on the student's files that provided ones replace. It is an error if none of the
    /// student's sources is left.
    fn replaced_files(&self, folder: &Path) -> Result<Option<String>> {
        let (provided, builder) = (self.grader.provided()?, &self.grader.problem.builder);
        let (mut changed, mut has_own_source) = (Vec::new(), false);
        for (name, path) in files::files_under(folder) {
            match provided.iter().find(|(theirs, _)| name.ends_with(theirs)) {
                Some((_, theirs)) if files::hash(theirs)? != files::hash(&path)? => {
                    changed.push(name.display().to_string())
                }
                Some(_) => {}
                None => has_own_source |= builder.is_code(&name),
            }
        }
        match has_own_source {
            true => Ok((!changed.is_empty())
                .then(|| format!("provided files replace {}", changed.join(", ")))),
            false => Err(Error::new(
                "provided files replace every source that was handed in",
                "take the students' files out of `provided`",
            )),
        }
    }

    fn scored(&self, upload: &Upload, run: Run) -> Submission {
        let run = self.grader.scheme.iter().fold(run, |run, scheme| score::scored(scheme, run));
        let unjudged = run.cases.iter().find(|case| case.verdict == Verdict::Je);
        let fault = run.error.clone().or(unjudged.and_then(|case| case.message.clone()));
        let fault = fault.or_else(|| fault_of_machine(run.build_error.as_ref()?));
        let build_failure =
            run.build_error.as_ref().and(run.cases.first()).and_then(|case| case.message.clone());
        let is_scored = self.grader.scheme.is_some_and(|scheme| scheme.is_scored);
        let score = if is_scored { run.score.clone() } else { Some(point_for_each_case(&run)) };
        let notes = upload.notes.iter().cloned().chain(prompts_note(&run.cases));
        let notes = notes.chain(run.notes.iter().filter(|_| fault.is_none()).cloned()).collect();
        Submission {
            score: score.filter(|_| fault.is_none()),
            cause: fault.or(build_failure),
            notes,
            ..self.row(upload, run)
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

/// A reason not to grade, if the sandbox or a missing library may have made the build fail. The
/// compiler's message doesn't tell a library that isn't installed from a misspelt one.
fn fault_of_machine(build_error: &str) -> Option<String> {
    let sign = text::regex(
        r"fatal error: \S+(?: No such file| file not found)|cannot find -l|package \w+\.\S+ does not exist|can't find crate|unlinked crate|no required module provides|no such module",
    );
    if let Some(line) =
        build_error.lines().find(|line| regex(DENIED).is_match(line) && !line.contains(" | "))
    {
        return Some(format!(
            "the sandbox may have made the build fail: {}; mark it yourself",
            line.trim()
        ));
    }
    let line = build_error.lines().find(|line| sign.is_match(line))?;
    Some(format!("{}; install that if it is a library, or else mark it yourself", line.trim()))
}

fn point_for_each_case(run: &Run) -> Score {
    let [points, max] = [run.summary.passed, run.summary.total].map(|cases| (cases as f64).into());
    Score { total: Earned { points, max: Some(max) }, groups: Vec::new() }
}

fn prompts_note(cases: &[CaseResult]) -> Option<String> {
    let is_right =
        |case: &&CaseResult| case.marking.as_ref().is_some_and(|marking| marking.may_have_prompts);
    let right = Some(cases.iter().filter(is_right).count()).filter(|&right| right > 0)?;
    Some(format!("--allow-prompts may pass {}", count(right, "more case")))
}

/// Keeps the details only of the failures that a page shows, whatever the order in which the cases
/// ended.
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
