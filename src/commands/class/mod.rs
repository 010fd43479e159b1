//! Grades a whole class. `cli` calls this for `judge class`, and to merge its shards.
//!
//! `download` lists a folder or a zip file, `roster` says whose each file is, `unpack` lays out one student's,
//! `versions` lists the programs in them, and `mark` grades those. Each thread takes a whole submission, so that builds run side by side too.

mod download;
mod mark;
mod merge;
mod names;
mod notebook;
mod roster;
mod set_up;
mod unpack;
mod versions;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Instant;

use download::Download;
use mark::Marker;
pub(crate) use merge::merge;
pub(crate) use names::Names;
use roster::{Roster, Upload};

use crate::base::units::millis;
use crate::base::{
    Class, Error, Event, Listener, ProgramSpec, Result, Shard, Student, Verdict, text,
};
use crate::commands::open;
use crate::commands::shards;
use crate::exec::Cancel;
use crate::grade::grader::Grader;
use crate::grade::pool::Pool;
use crate::grade::score;
use crate::load::cases::Case;
use crate::load::{Grouping, Policy, Problem, Request, Rulebook};

pub(crate) struct ClassGrading {
    pub request: Request,
    /// The absolute path of the download.
    pub submissions: PathBuf,
    /// Whether all the files are one student's.
    pub is_single: bool,
    pub names: Option<Names>,
    /// The K and N of `--shard K/N`.
    pub shard: Option<(usize, usize)>,
    /// What the command writes, which may lie among the submissions.
    pub outputs: Vec<PathBuf>,
}

impl ClassGrading {
    /// Whatever goes wrong is part of the result.
    pub(crate) fn run(&self, listener: Listener) -> Class {
        let (started, cancel) = (Instant::now(), Cancel::default());
        let class = self.try_run(&cancel, listener).unwrap_or_else(|error| Class::failed(&error));
        listener(Event::Idle);
        Class { wall_ms: millis(started.elapsed()), interrupted: cancel.is_set(), ..class }
    }

    fn try_run(&self, cancel: &Cancel, listener: Listener) -> Result<Class> {
        let private = [&self.outputs[..], std::slice::from_ref(&self.submissions)].concat();
        let problem = open(&self.request, Policy::Mark(private), listener)?;
        let cases = problem.cases(listener)?;
        let settings = problem.file.as_deref().map_or("no settings".into(), text::path);
        listener(Event::Note(&format!(
            "grading on {}, with {settings}",
            text::count(cases.len(), "case")
        )));
        let teachers = teachers_files(&problem, &cases);
        let download = Download::open(&self.submissions, &[&teachers[..], &self.outputs].concat())?;
        let Roster { mut uploads, strays, inference } =
            self.roster(&download, &teachers, &problem)?;
        let problem = set_up::with_function(problem, &uploads, &download)?;
        problem.report_inferences(listener);
        let mut notes = Vec::from_iter((!strays.is_empty()).then(|| {
            format!(
                "left out as no student's: {}",
                text::brief(Vec::from_iter(strays).join(", "), 500)
            )
        }));

        let grouping = problem
            .shown_grouping(&cases)?
            .filter(|grouping| grouping.covers_all || grouping.scheme.is_scored);
        if grouping.as_ref().is_some_and(|grouping| !grouping.covers_all) {
            let error = Error::new(
                "only the whole suite has a score",
                "leave out the path, or name the folder of all cases",
            );
            return Err(error.at(&problem.paths[0]));
        }
        let scheme = grouping.as_ref().map(|grouping| &grouping.scheme);
        if let Some(Grouping { scheme, ungrouped, .. }) = &grouping {
            notes.extend(ungrouped.clone());
            notes.extend(score::point_mismatches(scheme));
        }
        let pool = &mut Pool::new(self.request.jobs, cancel);
        let grader = Grader::new(&problem, &cases, pool, listener)?;
        let grader = grader.with_scheme(scheme).with_inferred_limit(pool)?.for_many(pool)?;

        let shard = self.shard.map(|(index, count)| {
            let whole = shard(index, count, &uploads, &cases, &problem, grader.rulebook);
            uploads =
                std::mem::take(&mut uploads).into_iter().skip(index - 1).step_by(count).collect();
            whole
        });
        listener(Event::Counting(uploads.len()));
        let (marker, nest) = (
            Marker { grader: &grader, cases: &cases, download: &download },
            pool.for_nested_work(),
        );
        let mut rows = pool.map(uploads.len(), |turn| {
            let row = marker.mark(&uploads[turn.index], &mut nest.pool());
            listener(Event::Progress(if row.score.is_some() { Verdict::Ac } else { Verdict::Je }));
            Ok(row)
        })?;
        rows.extend(uploads[rows.len()..].iter().map(|upload| marker.interrupted(upload)));
        if !self.is_single && shard.is_none() && !cancel.is_set() {
            set_up::withdraw_zeros_if_all_fail(&mut rows);
        }
        let inferences = problem.inferences.iter().cloned().chain(inference).collect();
        Ok(Class { notes, inferences, shard, ..Class::new(rows) })
    }

    fn roster(
        &self,
        download: &Download,
        teachers: &[PathBuf],
        problem: &Problem,
    ) -> Result<Roster> {
        let path = &self.submissions;
        let title = if path.is_dir() { path.file_name() } else { path.file_stem() };
        let title = download::composed(title.unwrap_or_default());
        let entries = download.entries.clone();
        if self.is_single {
            let student = Student { name: title, id: None };
            let uploads = vec![Upload { student, entries, ..Upload::default() }];
            return Ok(Roster { uploads, ..Roster::default() });
        }
        let start_of = |entry: &_| {
            let start =
                download.read(entry, |content| std::io::read_to_string(content.take(1 << 16)));
            start.ok().flatten().unwrap_or_default()
        };
        let mut roster = roster::by_student(
            entries,
            &title,
            self.names,
            &|path| problem.builder.is_source(path),
            &start_of,
        )?;
        if roster.uploads.is_empty() {
            let next_step =
                "name the download, or a folder with a file or a folder for each student";
            return Err(Error::new("no submissions found", next_step).at(path));
        }
        let tops = teachers.iter().filter_map(|other| other.strip_prefix(path).ok()?.iter().next());
        roster.strays.extend(tops.map(|top| top.to_string_lossy().into()));
        Ok(roster)
    }
}

/// The problem's own files, which may lie among the submissions.
fn teachers_files(problem: &Problem, cases: &[Case]) -> Vec<PathBuf> {
    let programs =
        problem.programs.private().chain(&problem.programs.solution).filter_map(ProgramSpec::path);
    let files = programs.chain(cases.iter().flat_map(Case::paths)).map(Path::to_path_buf);
    files.chain(problem.sandbox.provided.iter().chain(&problem.paths).cloned()).collect()
}

fn shard(
    index: usize,
    count: usize,
    uploads: &[Upload],
    cases: &[Case],
    problem: &Problem,
    rulebook: Rulebook,
) -> Shard {
    let students: Vec<&Student> = uploads.iter().map(|upload| &upload.student).collect();
    let hidden: Vec<bool> = cases.iter().map(|case| rulebook.is_hidden(&case.name)).collect();
    let scheme = problem.grouping(cases).ok().flatten().map(|grouping| grouping.scheme);
    let more = (students, hidden, scheme, rulebook.time_limit, problem.uses_sandbox());
    Shard {
        index,
        count,
        cases: uploads.len(),
        suite: shards::fingerprint(cases, problem, &more),
        scheme: None,
    }
}
