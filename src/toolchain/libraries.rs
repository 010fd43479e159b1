//! The libraries that the sites have. Those installed in the judge's own folder join builds and runs, and a
//! failure for lack of one gives the command that puts it there.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::recipe::Recipe;
use super::template::Placeholders;
use crate::base::text::{regex, shell_word};
use crate::base::{Error, Site};

/// A language's `libraries`. In its texts, `{libraries}` is its folder, `{tool}` its interpreter, and `{name}`
/// what a source imports.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Libraries {
    /// Matches the complaint of the compiler or the runtime. Its first group that matches is the name.
    missing: Option<String>,
    /// The command that installs `{package}`, with its `{options}`.
    install: String,
    /// The package and its options, where that isn't just the name.
    packages: BTreeMap<String, String>,
    /// Takes the place of `install` for one library.
    commands: BTreeMap<String, String>,
    /// The file that an installed library has, and the compiler's flags for it.
    file: Option<String>,
    flags: Vec<String>,
    /// The variable that leads the runtime to them, and its value.
    path: Option<(String, String)>,
    /// Each interpreter has its own folder, since packages are compiled for one version.
    by_interpreter: bool,
    #[serde(skip)]
    language: String,
    #[serde(skip)]
    values: Placeholders,
}

/// Holds a folder for each language.
pub(super) fn folder() -> PathBuf {
    let named = std::env::var_os("XDG_DATA_HOME").map(PathBuf::from);
    let usual = || std::env::home_dir().unwrap_or("/".into()).join(".local/share");
    named.filter(|path| path.is_absolute()).unwrap_or_else(usual).join("judge/libraries")
}

/// Leads the build and its runs to the installed libraries.
pub(super) fn provide(recipe: &mut Recipe, runtime: Option<&Path>) {
    let language = &mut recipe.language;
    let libraries = &mut language.libraries;
    let real =
        runtime.filter(|_| libraries.by_interpreter).and_then(|path| path.canonicalize().ok());
    let own = real.as_deref().and_then(Path::file_name).unwrap_or(language.name.as_ref());
    let folder = folder().join(own);
    libraries.language.clone_from(&language.name);
    libraries.values.set("tool", shell_word(runtime.unwrap_or(Path::new(""))));
    libraries.values.set("libraries", &folder);
    if !folder.is_dir() || recipe.sources.is_empty() {
        return;
    }
    if let Some((variable, value)) = &libraries.path {
        let earlier = language.env.remove(variable).or(std::env::var(variable).ok());
        let all = Vec::from_iter(earlier.into_iter().chain([libraries.values.fill_text(value)]));
        language.env.insert(variable.clone(), all.join(":"));
    }
    let mut names = Vec::from_iter(libraries.known().map(|(_, name)| name));
    names.sort();
    names.dedup();
    for name in names.into_iter().filter(|name| libraries.has_file_of(name)) {
        let flags = libraries.flags.iter().map(|flag| libraries.values_of(name).fill_text(flag));
        if let Some(build) = recipe.steps.first_mut().filter(|_| !language.has_custom_build) {
            build.extend(flags);
        }
    }
}

impl Libraries {
    fn known(&self) -> impl Iterator<Item = (&'static Site, &'static String)> {
        Site::all().iter().flat_map(|site| {
            site.libraries.get(&self.language).into_iter().flatten().map(move |name| (site, name))
        })
    }

    fn values_of(&self, name: &str) -> Placeholders {
        let mut values = self.values.clone();
        values.set("name", name);
        values
    }

    fn has_file_of(&self, name: &str) -> bool {
        self.file.as_ref().is_some_and(|file| Path::new(&self.values_of(name).fill(file)).exists())
    }

    /// Any other missing name may be a typing mistake, and so is the source's fault.
    pub(super) fn missing_in(&self, complaint: &str) -> Option<Error> {
        let name = regex(self.missing.as_ref()?).captures_iter(complaint).find_map(|found| {
            let lacking = format!("{}/", found.iter().skip(1).flatten().next()?.as_str());
            let is_it = |name: &&String| lacking.starts_with(&format!("{name}/"));
            // A header that an installed library lacks is a mistake too.
            let is_installed =
                |name: &str| lacking.len() > name.len() + 1 && self.has_file_of(name);
            self.known().map(|(_, name)| name).find(is_it).filter(|name| !is_installed(name))
        })?;
        let sites = self.known().filter(|(_, text)| *text == name);
        let sites = Vec::from_iter(sites.filter_map(|(site, _)| site.title.as_deref()));
        let sites = match &sites[..] {
            [others @ .., last] if !others.is_empty() => {
                format!("{} and {last}", others.join(", "))
            }
            only => only.concat(),
        };
        let package = self.packages.get(name).unwrap_or(name);
        let (package, options) = package.split_at(package.find(' ').unwrap_or(package.len()));
        let mut values = self.values_of(name);
        values.set("libraries", shell_word(self.values.fill("{libraries}")));
        values.set("package", package);
        values.set("options", options);
        let command = values.fill_text(self.commands.get(name).unwrap_or(&self.install));
        let cause =
            format!("the file needs {name}, a library of {sites} that isn't installed here");
        Some(Error::new(cause, format!("install it: {command}")))
    }
}
