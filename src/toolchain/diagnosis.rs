//! Decides whose fault a failed build is: the source's, or the toolchain's or the machine's.

use super::driver::Driver;
use super::recipe::Recipe;
use super::source::Source;
use super::{BuildFailure, Rejection};
use crate::base::Error;

/// These faults can hit a large build and spare a small one, so building the sample wouldn't show them.
const MACHINE_FAULTS: [&str; 12] = [
    "No space left on device",
    "no space left on device",
    "Disk quota exceeded",
    "File size limit exceeded",
    "Read-only file system",
    "Input/output error",
    "Too many open files",
    "Cannot allocate memory",
    "Resource temporarily unavailable",
    "Killed signal terminated",
    "PCH file",
    "precompiled header",
];

/// Builds the language's smallest program, to see whether the toolchain works at all. `compile` builds
/// a recipe in the same way as the one that failed.
pub(super) fn diagnose(
    rejection: Rejection,
    recipe: &Recipe,
    is_confined: bool,
    compile: impl FnOnce(&Recipe) -> Result<(), BuildFailure>,
) -> BuildFailure {
    let language = &recipe.language;
    // A compiler quotes the source, which may hold any words.
    let is_said = |fault: &&str| {
        rejection.message.contains(fault)
            && !recipe.sources.iter().any(|source| source.text.contains(fault))
    };
    if MACHINE_FAULTS.iter().any(is_said) {
        let cause = format!("the build failed by the machine's fault:\n{}", rejection.message);
        return Error::new(
            cause,
            "check the free space in the cache and in TMPDIR, and the free memory",
        )
        .into();
    }

    let is_classless = || {
        let outline = recipe.sources.first().map(|source| source.outline(&language.name));
        outline.is_some_and(|outline| outline.has_classless_main() || outline.starts_at_top_level())
    };
    let classless = language.classless_sample.as_ref().filter(|_| is_classless());
    let of_text =
        |text: &str| Recipe::new(language, vec![Source::sample(text, &language.extensions[0])]);
    let sample = match classless {
        // A command from the settings may well need more than the smallest program has.
        _ if language.has_custom_build => None,
        Some(sample) => Some(of_text(&sample.text)),
        None if recipe.has_driver => {
            Driver::of(language).map(|driver| driver.sample_recipe(language))
        }
        None => language.sample.as_deref().map(of_text),
    };
    match (sample.as_ref().map(compile), classless) {
        (None | Some(Ok(())), _) => BuildFailure::Rejected(rejection),
        (Some(Err(BuildFailure::Rejected(_))), Some(sample)) => {
            let cause = format!("code outside any class needs {}", sample.needs);
            BuildFailure::Unsupported(
                Error::new(cause, "install that, or put it in a class").at(&recipe.sources[0].path),
            )
        }
        (Some(Err(BuildFailure::Rejected(rejection))), None) => {
            let what = if recipe.has_driver { "function" } else { "program" };
            let cause = format!(
                "`{}` can't build even the smallest {what}:\n{}",
                recipe.steps[0][0], rejection.message
            );
            let tool = language.install.as_deref().unwrap_or("the toolchain");
            let next_step = match is_confined {
                true => {
                    "if it works with --no-sandbox, list its folders as `readable` in judge.toml"
                        .into()
                }
                false => format!("mend that, or install a current version of {tool}"),
            };
            Error::new(cause, next_step).into()
        }
        (Some(Err(other)), _) => other,
    }
}
