//! Decides what a build consists of: the files to write, the commands, and how the result runs.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::embedded;
use super::language::{Additions, EDITION, Language};
use super::outline::Outline;
use super::source::Source;
use super::template::Placeholders;
use crate::base::units::Time;
use crate::base::{BuildHints, text};
use crate::exec;

/// A complete description of one build, before anything is run: its sources, the files to write, and
/// its commands (`steps`).
#[derive(Clone, Default)]
pub(super) struct Recipe {
    pub language: Language,
    /// The user's files, with the bytes that they had when they were read.
    pub sources: Vec<Source>,
    /// What the compiler gets, the main file first: absolute, or relative to the build folder.
    pub inputs: Vec<PathBuf>,
    /// Written to the build folder.
    pub files: BTreeMap<String, Vec<u8>>,
    /// Names in `files` that are copies of the user's files, each with the original.
    pub copies: Vec<(String, PathBuf)>,
    /// A folder of the user's on the class path.
    pub resources: Option<PathBuf>,
    /// Other programs in the same folder, which were passed over for this one.
    pub other_programs: Vec<PathBuf>,
    pub steps: Vec<Vec<String>>,
    /// A driver calls the source's function.
    pub has_driver: bool,
    /// What a driver has the build start with, where that is worth compiling ahead.
    pub first_lines: Option<String>,
    pub values: Placeholders,
}

impl Recipe {
    /// `folder` is where the user's files lie.
    pub(super) fn empty(language: &Language, folder: &Path) -> Self {
        let mut values = Placeholders::default();
        values.set("folder", folder);
        let mut language = language.clone();
        // Many solutions read a local file in place of stdin unless this variable is set.
        language.env.insert("ONLINE_JUDGE".into(), "true".into());
        if let Some((name, variable)) = &language.packages {
            // Installed packages may be too large to copy into the private folder.
            let installed =
                folder.ancestors().map(|above| above.join(name)).filter(|path| path.is_dir());
            let mut list: Vec<String> =
                installed.map(|path| path.to_string_lossy().into()).collect();
            if !list.is_empty() {
                list.extend(std::env::var(variable));
                language.env.insert(variable.clone(), list.join(":"));
            }
        }
        let embedded =
            language.embedded_files.iter().map(|name| (name.clone(), embedded::file(name)));
        let files = language.files.clone().into_iter().chain(embedded);
        Self {
            files: files.map(|(name, text)| (name, text.into())).collect(),
            steps: Vec::from_iter(Some(language.build.clone()).filter(|words| !words.is_empty())),
            values,
            language,
            ..Self::default()
        }
    }

    /// The recipe of a stdin program, whose main file is the first source.
    pub(super) fn new(language: &Language, sources: Vec<Source>) -> Self {
        let mut recipe = Self::empty(language, sources[0].path.parent().unwrap_or(Path::new("/")));
        sources.into_iter().for_each(|source| recipe.add(source));
        recipe
    }

    /// The recipe for a language whose build starts by copying a whole folder.
    pub(super) fn of_files(language: &Language, folder: &Path) -> Self {
        Self { inputs: vec![folder.into()], ..Self::empty(language, folder) }
    }

    pub(super) fn add_to_class_path(&mut self, folder: &Path) {
        let run = &mut self.language.run;
        if let Some(at) = run.windows(2).position(|pair| pair[0] == "-cp") {
            run[at + 1] += ":{resources}";
            self.resources = Some(folder.into());
            // The server has a class path of its own, which would lack the resources.
            self.language.server = None;
        }
    }

    pub(super) fn with_hints(mut self, hints: &BuildHints) -> Self {
        self.language.build_time = self.language.build_time.or(hints.build_time.map(Time));
        if let Some(class) = &hints.main_class {
            self.values.set("main", class);
        }
        let of_site = hints.site.and_then(|site| site.language.get(&self.language.name));
        let of_site = of_site.map(|language| Additions {
            flags: language.flags.clone(),
            options: language.options.clone(),
            ..Additions::default()
        });
        let debug = self.language.debug.clone().filter(|_| hints.debug);
        let whole_heap = self.language.whole_heap.clone().filter(|_| hints.has_whole_heap);
        [of_site, debug, whole_heap].iter().flatten().fold(self, Self::with)
    }

    /// With the language's sanitizers, if the site or the user asks for them.
    pub(super) fn with_checks(&self, hints: &BuildHints) -> Option<Self> {
        let of_site = hints.site.and_then(|site| site.language.get(&self.language.name));
        let is_wanted = hints.debug
            || hints.is_under_test && of_site.is_some_and(|language| language.is_sanitized);
        let checks =
            self.language.checks.as_ref().filter(|_| is_wanted && self.is_built_by_judge())?;
        Some(self.clone().with(checks))
    }

    /// Whether the judge's own command builds it, and no tool or command of the user's.
    pub(super) fn is_built_by_judge(&self) -> bool {
        !self.language.has_custom_build && !self.sources.is_empty()
    }

    /// Adds flags, options and variables. Commands from the settings stay as they are, since nothing is
    /// known of them.
    fn with(mut self, Additions { flags, options, env }: &Additions) -> Self {
        let is_built_by_judge = self.is_built_by_judge();
        if let Some(build) = self.steps.first_mut().filter(|_| is_built_by_judge) {
            for flag in flags {
                match flag.starts_with(EDITION) {
                    true if self.language.has_custom_standard => continue,
                    true => build.retain(|word| !word.starts_with(EDITION)),
                    false => {}
                }
                build.push(flag.clone());
            }
        }
        if !self.language.has_custom_run {
            let run = &mut self.language.run;
            let at = 1 + run.iter().position(|word| word == "{jvm_options}").unwrap_or(0);
            run.splice(at..at, options.iter().cloned());
        }
        self.language.env.extend(env.clone());
        self
    }

    pub(super) fn for_pypy(&self) -> Option<Self> {
        let language = self.language.with_pypy()?;
        Some(Self { steps: vec![language.build.clone()], language, ..self.clone() })
    }

    /// The name that the compiler needs this file to have, if it cares.
    pub(super) fn required_name(&self, outline: &Outline) -> Option<String> {
        Some(self.language.file_name.as_ref()?.replace(
            "{class}",
            outline.public_class().filter(|_| !outline.has_classless_main()).unwrap_or("Main"),
        ))
    }

    /// The JVM class of the source's top-level code.
    pub(super) fn outer_class(&self, source: &Source) -> String {
        let renamed = crate::base::text::regex(r#"(?m)^\s*@file:\s*JvmName\("([^"]+)"#)
            .captures(&source.text);
        renamed.map_or_else(|| self.language.outer_class.clone(), |found| found[1].into())
    }

    /// A file is compiled where it lies, beside its headers and modules, unless its name won't do.
    pub(super) fn add(&mut self, source: Source) {
        let needs_outline = self.language.file_name.is_some()
            || self.language.run.iter().any(|word| word.contains("{main}"));
        let outline = needs_outline.then(|| source.outline(&self.language.name));
        if let Some(outline) = outline.as_ref().filter(|_| self.sources.is_empty()) {
            self.values.set("main", outline.jvm_main_class(&self.outer_class(&source)));
        }
        let extension = source.path.extension().unwrap_or_default().to_string_lossy();
        let is_known = self.language.extensions.iter().any(|known| *known == extension);
        let extension = if is_known { &extension } else { self.language.extensions[0].as_str() };
        let renamed = (source.is_sample || !is_known).then(|| format!("main.{extension}"));
        // Beside the main file, javac would take a class of another package for one of its own.
        let is_apart = self.language.finds_classes
            && !self.sources.is_empty()
            && outline.as_ref().is_some_and(|outline| outline.package().is_some());
        let Some(mut name) = outline.and_then(|outline| self.required_name(&outline)).or(renamed)
        else {
            self.inputs.push(source.path.clone());
            return self.sources.push(source);
        };
        if is_apart || self.files.contains_key(&name) {
            // A Java file keeps its name, in a folder of its own.
            let number = self.inputs.len();
            name = if self.language.finds_classes {
                format!("part{number}/{name}")
            } else {
                format!("part{number}.{extension}")
            };
        }
        self.inputs.push(name.clone().into());
        self.copy(name, source.code().into(), source);
    }

    /// Has the build work on `code` under this name, in place of the source.
    pub(super) fn copy(&mut self, name: String, code: Vec<u8>, source: Source) {
        self.files.insert(name.clone(), code);
        self.copies.push((name, source.path.clone()));
        self.sources.push(source);
        if let Some(variable) = &self.language.import_path {
            let inherited =
                self.language.env.get(variable).cloned().or(std::env::var(variable).ok());
            let inherited = inherited.map_or(String::new(), |paths| format!(":{paths}"));
            self.language.env.insert(variable.clone(), format!("{{folder}}{inherited}"));
        }
    }

    /// The placeholders of the build in `dir`.
    pub(super) fn values_in(&self, dir: &Path) -> Placeholders {
        self.values_with(dir, |path| path.into())
    }

    /// The placeholders of a run, in which the paths of the user's files lead to their private copies.
    pub(super) fn values_to_run(&self, dir: &Path) -> Placeholders {
        let mut values = self.values_with(dir, exec::private_path);
        values.set("folder", exec::private_path(self.values.fill("{folder}").as_ref()));
        values
    }

    fn values_with(&self, dir: &Path, of_user: fn(&Path) -> OsString) -> Placeholders {
        let mut values = self.values.clone();
        values.set("dir", dir);
        values.set("exe", dir.join("main"));
        values.set("deps", dir.join("main.d"));
        let place =
            |path: &PathBuf| if path.is_absolute() { of_user(path) } else { dir.join(path).into() };
        values.set("source", place(&self.inputs[0]));
        values.set_list("sources", self.inputs.iter().map(place).collect());
        values.set_list(
            "original",
            Vec::from_iter(self.sources.first().map(|source| of_user(&source.path))),
        );
        values.set_list("resources", Vec::from_iter(self.resources.as_deref().map(of_user)));
        values
    }

    /// The user's main file, if a run reads that or the code beside it.
    pub(super) fn file_to_run(&self) -> Option<PathBuf> {
        let names_one = |word: &String| word.contains("{source") || word.contains("{folder}");
        self.sources
            .first()
            .filter(|_| self.language.run.iter().any(names_one))
            .map(|source| source.path.clone())
    }

    /// How messages might name each file, and how the user does.
    pub(super) fn aliases(&self, dir: &Path) -> Vec<(String, String)> {
        let copies = self.copies.iter().map(|(name, original)| (dir.join(name), original));
        let originals = self.sources.iter().map(|source| (source.path.clone(), &source.path));
        let in_traces = self
            .copies
            .iter()
            .map(|(name, original)| (format!("({name}:"), format!("({}:", text::path(original))));
        let by_path = copies
            .chain(originals)
            .map(|(path, original)| (path.to_string_lossy().into_owned(), text::path(original)));
        let folder = self.values.fill("{folder}");
        let mapped = self.sources.iter().filter_map(|source| {
            let name = source.path.strip_prefix(&folder).ok()?.display();
            Some((format!("./{name}:"), format!("{}:", text::path(&source.path))))
        });
        by_path.chain(in_traces).chain(mapped).collect()
    }
}
