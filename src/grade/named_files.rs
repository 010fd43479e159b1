//! Solutions that read and write named files, whether the problem says so or not.

use std::path::PathBuf;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::{Attempt, Failure, Invocation, Jury, verdict};
use crate::base::files::{self, Blob};
use crate::base::text::{self, escape, shell_word};
use crate::base::{FileName, NamedFiles, Result, Verdict};
use crate::exec::{Capture, Finished, Log, Role, Runner, Sink};
use crate::toolchain::Program;

/// How Python, Java and Node say that a file in the working folder isn't there.
static NO_SUCH_FILE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(?:no such file or directory(?::|, open) '|(?:FileNotFound|NoSuchFile)Exception: )([^\s'/]+)(?:['\s]|\z)")
        .expect("the pattern is valid")
});

static UNREACHABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)no such file|permission denied|not permitted|FileNotFound|NoSuchFile|AccessDenied|not found|can(not|.t) (find|open)")
        .expect("the pattern is valid")
});

impl Jury {
    /// Runs a program that has an input file or an output file. The reference may use either the
    /// files or the streams, since it is often written in haste.
    pub(super) fn attempt_with_files(
        &self,
        program: &Program,
        invocation: &Invocation,
        runner: &mut dyn Runner,
    ) -> Result<Attempt> {
        let (NamedFiles { input, output, allow_stdio }, limits) =
            (&self.named_files, invocation.limits);
        let (takes_either, nothing) =
            (*allow_stdio || program.role == Role::Reference, Blob::default());
        let job = invocation.with_files(program.job(limits))?;
        let mut job = job.with(&invocation.arguments).with_hash_seed(invocation.hash_seed);
        if let Some(FileName(name)) = input {
            job = job.reading(name, invocation.input.text.share()?);
        }
        if let Some(FileName(name)) = output {
            job = job.writing(name, limits.output);
        }
        let stdin = if input.is_none() || takes_either { &invocation.input.text } else { &nothing };
        let (mut stdout, mut prints) = (Capture::new(limits.output, None), Log::default());
        let sink: &mut dyn Sink =
            if output.is_none() || takes_either { &mut stdout } else { &mut prints };
        let Finished { outcome, stderr, mut written } = runner.run(&job, stdin, sink)?;

        let mut failure = verdict::of_run(&outcome, &limits, &stderr);
        let file = written.pop().flatten();
        if let (None, Some(FileName(name)), false) = (&file, output, takes_either) {
            let silence =
                Failure::new(Verdict::Wa, format!("it wrote no file named {}", escape(name)));
            failure = failure.or_else(|| Some(verdict::of_wrong_answer(silence, &limits, &stderr)));
        }
        let output = file.map_or_else(|| stdout.finish(), Ok)?;
        Ok(Attempt { outcome, output, prints, stderr, failure, ..Attempt::default() })
    }

    /// Turns a failure into JE if it names a file that the private folder lacks or keeps read-only,
    /// since the judge has then caused it.
    pub(super) fn excuse_missing_file(program: &Program, attempt: &mut Attempt) {
        let said = program.translate(&attempt.stderr).text();
        if let Some(path) = file_left_out(program, &said, false) {
            let path = shell_word(text::relative(&path));
            let cause = format!(
                "{path} wasn't copied to its private folder; list it as `provided` in judge.toml"
            );
            attempt.failure = Some(Failure::new(Verdict::Je, cause));
        } else if program.layout().is_some()
            && !program.is_confined()
            && said.to_lowercase().contains("permission denied")
        {
            let cause = "it was denied a file, and a source may write only to its copies of small files, to new files and in temporary folders; give it as a command with -c";
            attempt.failure = Some(Failure::new(Verdict::Je, cause));
        }
    }

    /// Names the file that may hold the answer of a program which has just run and printed nothing.
    pub(super) fn stray_output(runner: &dyn Runner) -> Option<String> {
        let names =
            runner.files_just_written().into_iter().filter_map(|name| name.into_string().ok());
        names
            .filter(|name| !is_source_or_report(name))
            .min_by_key(|name| !looks_like_an_answer(name))
    }

    pub(super) fn file_hints(&self, program: &Program, attempt: &Attempt) -> Vec<String> {
        let mut hints = Vec::new();
        if let Some(name) = attempt.stray_output.as_ref().map(shell_word) {
            let also = if self.named_files.input.is_none() {
                ",\nand --input-file NAME if it reads one too"
            } else {
                ""
            };
            hints.push(format!("it gave no output, but wrote {name}. If that is its answer, pass --output-file {name}{also}."));
        }
        let said = program.translate(&attempt.stderr).text();
        let left_out = file_left_out(program, &said, attempt.output.len() == 0);
        if let Some(path) = left_out.as_deref().map(text::relative).map(shell_word) {
            hints.push(format!("{path} wasn't copied to its private folder. If it needs that, list it as `provided` in judge.toml."));
        } else if let Some(found) = NO_SUCH_FILE.captures(&said) {
            let name = shell_word(&found[1]);
            hints.push(format!(
                "it looked for {name}. If that is its input, pass --input-file {name}."
            ));
        }
        if program.is_confined() && UNREACHABLE.is_match(&said) {
            hints.push("in the sandbox it has only the files of its own folder, or a source and the code that it imports.".into());
        }
        hints
    }
}

/// The user's file that the private folder lacks and that a failed program may have needed. That is
/// one which it names in an error, or any such file if it says nothing.
fn file_left_out(program: &Program, said: &str, has_no_output: bool) -> Option<PathBuf> {
    let layout = program.layout().filter(|_| !program.is_confined())?;
    if said.is_empty() || said.contains("No module named") {
        return layout.first_left_out.clone().filter(|_| has_no_output);
    }
    let errors = said.lines().filter(|line| UNREACHABLE.is_match(line));
    let mut words = errors.flat_map(|line| line.split(['\'', '"']).chain(line.split([' ', ':'])));
    // An executable in an error is the tool that reports it, and not the missing file.
    words.find_map(|word| layout.left_out(word.as_ref()).filter(|path| !files::is_executable(path)))
}

/// In a shared folder, such files may have been saved by the user just before the run.
fn is_source_or_report(name: &str) -> bool {
    ["c", "cpp", "html", "java", "js", "json", "md", "py", "sh", "toml", "xml"]
        .iter()
        .any(|ending| name.ends_with(&format!(".{ending}")))
}

pub(super) fn looks_like_an_answer(name: &str) -> bool {
    let name = name.to_lowercase();
    (name.contains("out") || name.contains("ans"))
        && !name.contains("debug")
        && !name.contains("log")
}
