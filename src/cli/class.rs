//! `judge class`: grades each submission in a folder or a zip file.

use std::path::{Path, PathBuf};

use super::options::{Common, JudgingFlags};
use super::selection;
use crate::base::files;
use crate::base::{Class, Error, Result, Status, text};
use crate::commands::class::{ClassGrading, Names};
use crate::exec;
use crate::report::class::{Format, Output};
use crate::report::{self, Console, Live};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A folder or zip file from a course system, or with a file or folder for each student
    submissions: PathBuf,
    /// The folder of cases, a package or a statement [default: the cases folder]
    path: Option<PathBuf>,
    /// How the download names its files: moodle, canvas, blackboard, brightspace or plain [default: inferred]
    #[arg(long, value_name = "SYSTEM", hide_possible_values = true)]
    names: Option<Names>,
    /// Let students see every case, and not only those of the groups that are shown
    #[arg(long)]
    show_cases: bool,
    /// Only every Nth submission, from the Kth on; `judge merge` joins the reports
    #[arg(long, value_name = "K/N", value_parser = selection::shard)]
    shard: Option<(usize, usize)>,
    #[command(flatten)]
    judging: JudgingFlags,
    /// What goes to stdout: human, json, csv, html, or gradescope for one student's files
    #[arg(long, default_value = "human", hide_possible_values = true, help_heading = "Reports")]
    format: Format,
    /// Also write .csv, .html or .json; may repeat. A course system's own .csv export is filled in
    #[arg(long, value_name = "FILE", value_parser = report_file, help_heading = "Reports")]
    report: Vec<(PathBuf, Format)>,
    #[command(flatten)]
    more: ClassOutputFlags,
}

/// What `merge` takes too.
#[derive(clap::Args)]
#[command(next_help_heading = "Reports")]
pub(super) struct ClassOutputFlags {
    /// Write a page for each student into this folder
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// The column to fill in a roster, or in an export that has several assignments
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
}

pub(super) fn report_file(path: &str) -> std::result::Result<(PathBuf, Format), String> {
    let format = Format::of_file(Path::new(path))
        .ok_or("a class's report must end in .csv, .html or .json")?;
    match format {
        // Any existing CSV file may be named, since the judge changes only its own cells in it.
        Format::Csv => Ok((files::absolute(Path::new(path)), format)),
        _ => Ok((super::output::safe_report_path(path)?, format)),
    }
}

impl ClassOutputFlags {
    pub(super) fn are_used(&self) -> bool {
        self.feedback.is_some() || self.column.is_some()
    }

    pub(super) fn output(
        &self,
        format: Format,
        files: Vec<(PathBuf, Format)>,
        common: &Common,
    ) -> Output {
        let feedback = self.feedback.as_deref().map(files::absolute);
        Output {
            format,
            files,
            feedback,
            column: self.column.clone(),
            verbosity: common.verbosity(),
        }
    }
}

pub(super) fn class(args: &Args, common: &Common, console: &Console) -> Result<Status> {
    exec::catch_signals();
    let output = args.more.output(args.format, args.report.clone(), common);
    output.mark_failed_until_written();
    if output.has_export()? && args.shard.is_some_and(|(_, count)| count > 1) {
        return Err(Error::new(
            "a shard can't fill in an export, as it has only some of the marks",
            "give the export to `judge merge`",
        ));
    }
    let submissions = files::absolute(&args.submissions);
    let mut private = output.files.iter().map(|(path, _)| path).chain([&submissions]);
    if let Some(path) =
        private.find(|path| output.feedback.as_ref().is_some_and(|other| path.starts_with(other)))
    {
        let error = Error::new(
            "this would lie among the students' pages",
            "give --feedback a folder of its own",
        );
        return Err(error.at(path));
    }
    let mut request = args.judging.request(args.path.as_slice(), common);
    request.flags.shows_cases = args.show_cases;
    let grading = ClassGrading {
        request,
        submissions: submissions.clone(),
        is_single: args.format == Format::Gradescope,
        names: args.names,
        shard: args.shard,
        outputs: output.paths(),
    };
    let live = Live::new(console, common.verbosity(), false);
    finish(&grading.run(&|event| live.hear(event)), &output, console)
}

pub(super) fn finish(class: &Class, output: &Output, console: &Console) -> Result<Status> {
    let delivered = output.deliver(class, console, || exec::caught_signal().is_some());
    let ungraded = class.ungraded().collect::<Vec<_>>();
    match (&class.error, ungraded.first()) {
        (Some(error), _) => report::complain(error),
        _ if class.submissions.is_empty() => {
            report::complain("this shard has no submissions; use fewer shards")
        }
        (_, Some(first)) if output.format != Format::Human && !class.interrupted => {
            report::complain(format!(
                "{} couldn't be graded, such as that of {}: {}",
                text::count(ungraded.len(), "submission"),
                first.student.name,
                first.cause.as_deref().unwrap_or_default()
            ))
        }
        _ => {}
    }
    delivered.map(|()| class.status())
}
