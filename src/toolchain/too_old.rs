//! Tells a build that failed for want of a newer compiler, or of a library, from a source's own mistake.

use serde::Deserialize;

use super::BuildFailure;
use super::recipe::Recipe;
use crate::base::Error;
use crate::base::text::regex;

/// An entry of `too_old`, in a language's row or its driver's table.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TooOld {
    /// Matches the compiler's message. Its first group, if it has one, names what is lacking.
    when: String,
    /// The first version that has it. Without one, `when` must match no plain mistake.
    before: Option<String>,
    /// Prints the compiler's version, in place of the language's `version`.
    #[serde(default)]
    version: Vec<String>,
    /// Completes "the file needs ...".
    needs: String,
    /// The next step, where that isn't to install it.
    advice: Option<String>,
}

/// `ask` gives what a command prints.
pub(super) fn explain(
    message: &str,
    recipe: &Recipe,
    mut ask: impl FnMut(&[String]) -> Option<String>,
) -> Option<BuildFailure> {
    let language = &recipe.language;
    language.too_old.iter().find_map(|entry| {
        let found = regex(&entry.when).captures(message)?;
        let lacking = found.iter().skip(1).flatten().next();
        let mut cause = format!("the file needs {}", entry.needs);
        cause.extend(lacking.map(|lacking| format!(" for `{}`", lacking.as_str())));
        if let Some(before) = &entry.before {
            // A build from the settings may use another compiler than the one that would be asked.
            let own = (!language.has_custom_build).then_some(&entry.version);
            let command =
                own.into_iter().chain([&language.version]).find(|words| !words.is_empty())?;
            let printed = ask(command)?;
            let installed = regex(r"\d+(?:\.\d+)+").find(&printed)?.as_str();
            if numbers(installed) >= numbers(before) {
                return None;
            }
            cause += &format!(", and this is version {installed}");
        }
        let advice = entry.advice.as_deref().unwrap_or("install that, and put it first on PATH");
        Some(BuildFailure::Unsupported(Error::new(cause, advice).at(&recipe.sources.first()?.path)))
    })
}

fn numbers(version: &str) -> Vec<u64> {
    version.split('.').map_while(|part| part.parse().ok()).collect()
}
