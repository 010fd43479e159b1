//! Runs one command of a build, and puts its failure into words.

use std::path::Path;

use super::language::EDITION;
use super::recipe::Recipe;
use super::template::Placeholders;
use super::{BuildFailure, Rejection};
use crate::base::Error;
use crate::base::files::Blob;
use crate::base::text::{self, regex};
use crate::base::units::{show_bytes, show_time};
use crate::exec::{Capture, Exit, Finished, Job, Log, Runner, Sink, Stop};

/// How compilers and linkers say that a source is fine, but is no whole program.
const NO_MAIN: &str = r#"undefined (reference|symbol).*\bmain\b|"_main"|`main` function not found|main is undeclared|expected 'package'|CS5001"#;

/// Runs the first command, again with the flags of each retry that fits its message. If every try fails,
/// the one with the fewest errors is the likeliest to be about the source.
pub(super) fn run_with_retries(
    mut job: Job,
    recipe: &Recipe,
    values: &Placeholders,
    dir: &Path,
    runner: &mut dyn Runner,
) -> Result<Vec<u8>, BuildFailure> {
    let mut retries: Vec<_> = recipe.language.retries.iter().collect();
    retries.retain(|retry| !retry.flags.iter().all(|flag| recipe.steps[0].contains(flag)));
    let mut rejections: Vec<Rejection> = Vec::new();
    loop {
        let rejection = match run_step(&job, recipe, dir, runner) {
            Err(BuildFailure::Rejected(rejection)) => rejection,
            other => return other,
        };
        let fitting =
            retries.iter().position(|retry| regex(&retry.when).is_match(&rejection.message));
        rejections.push(rejection);
        let Some(fitting) = fitting else { break };
        job.words.retain(|word| !word.to_string_lossy().starts_with(EDITION));
        job.words.extend(values.words(&retries.remove(fitting).flags));
    }
    let unknown_flag = regex(
        "unrecognized command.line option|invalid value .* in .-std|`--edition` must be|edition \\d+ is unstable",
    );
    let rank =
        |rejection: &Rejection| (unknown_flag.is_match(&rejection.message), rejection.errors);
    Err(BuildFailure::Rejected(
        rejections.into_iter().min_by_key(rank).expect("there was a first try"),
    ))
}

/// Gives the list of the files that the command has read, if it prints one.
pub(super) fn run_step(
    job: &Job,
    recipe: &Recipe,
    dir: &Path,
    runner: &mut dyn Runner,
) -> Result<Vec<u8>, BuildFailure> {
    let (mut stdout, mut list) = (Log::default(), Capture::new(job.limits.output, None));
    let sink: &mut dyn Sink = if recipe.language.prints_inputs { &mut list } else { &mut stdout };
    let Finished { outcome, stderr, .. } = runner.run(job, &Blob::default(), sink)?;
    let ending = match (outcome.stopped, outcome.exit) {
        (None, Exit::SUCCESS) => return Ok(list.finish()?.to_vec()?),
        // A shell's way to say that a wrapper script found no compiler behind it.
        (None, Exit::Code(126 | 127)) => {
            let fault = format!("doesn't work: {}", stderr.excerpt((3, 0)));
            return Err(super::tools::missing(
                &job.words[0].to_string_lossy(),
                &fault,
                &recipe.language,
            ));
        }
        (None, exit @ Exit::Signal(libc::SIGKILL)) => {
            let cause = format!("the compiler ended with {exit}, which the judge didn't send");
            return Err(Error::new(cause, "free some memory, or lower --jobs").into());
        }
        (Some(Stop::Cancelled), _) => return Err(BuildFailure::Cancelled),
        (Some(Stop::Memory), _) => {
            format!("the build passed its memory limit of {}", show_bytes(job.limits.memory))
        }
        (Some(Stop::Disk), _) => "the build wrote more than the sandbox allows".into(),
        (Some(Stop::Processes), _) => {
            "the build started more processes than the sandbox allows".into()
        }
        (Some(_), _) => {
            format!("the build passed its time limit of {}", show_time(job.limits.time))
        }
        (None, exit) => format!("the build failed: {exit}"),
    };
    // A wrapper around the compiler may complain amid the list.
    let listed = String::from_utf8_lossy(&list.finish()?.to_vec()?).into_owned();
    let complaints = listed.split_inclusive('\n').filter(|line| line.contains("error: "));
    complaints.for_each(|line| stdout.push(line.as_bytes()));
    let mut aliases = recipe.aliases(dir);
    aliases.push((format!("{}/", dir.display()), String::new()));
    // Some compilers name a file relative to their working folder.
    aliases.extend(recipe.copies.iter().flat_map(|(name, original)| {
        ["./", ""].map(|start| (format!("{start}{name}:"), format!("{}:", text::path(original))))
    }));
    let errors = [&stdout, &stderr].map(|log| log.text().matches("error").count()).iter().sum();
    let mut parts = [stdout, stderr].map(|log| log.replacing(&aliases).excerpt((30, 4))).to_vec();
    parts.retain(|part| !part.is_empty());
    if parts.is_empty() || outcome.stopped.is_some() {
        parts.push(ending);
    }
    let mut message = parts.join("\n");
    let legacy = recipe.sources.iter().find(|source| !source.is_utf8());
    if let Some(source) = legacy.filter(|_| regex("(?i)utf-?8|encoding").is_match(&message)) {
        message += &format!("\n{} isn't in UTF-8; save it as UTF-8", text::path(&source.path));
    }
    let has_no_main = regex(NO_MAIN).is_match(&message);
    Err(BuildFailure::Rejected(Rejection { message, errors, has_no_main, wanted: None }))
}
