//! Decides what a build consists of: the files to write, the commands, and how the result runs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::language::Language;
use super::outline::Outline;
use super::source::Source;
use super::template::Values;
use crate::base::units::Time;
use crate::base::{BuildHints, text};

#[derive(Clone)]
pub(super) struct Recipe {
    pub language: Language,
    /// The user's files, with the bytes that they had when they were read.
    pub sources: Vec<Source>,
    /// What the compiler gets, the main file first: absolute, or relative to the build folder.
    pub inputs: Vec<PathBuf>,
    /// Written to the build folder.
    pub files: BTreeMap<String, String>,
    /// Names in `files` that are copies of the user's files, each with the original.
    pub copies: Vec<(String, PathBuf)>,
    /// Other files that the build is known to read.
    pub depends_on: Vec<PathBuf>,
    /// Other programs in the same folder, which were passed over for this one.
    pub rivals: Vec<PathBuf>,
    pub steps: Vec<Vec<String>>,
    /// A driver calls the source's function.
    pub has_driver: bool,
    /// What a driver has the build start with, where that is worth compiling ahead.
    pub first_lines: Option<String>,
    pub values: Values,
}

impl Recipe {
    /// `folder` is where the user's files lie.
    pub(super) fn empty(language: &Language, folder: &Path) -> Self {
        let mut values = Values::default();
        values.set("folder", folder);
        let mut language = language.clone();
        // Programs read a local file unless they see this.
        language.env.insert("ONLINE_JUDGE".into(), "true".into());
        Self {
            sources: Vec::new(),
            inputs: Vec::new(),
            files: language
                .files
                .clone()
                .into_iter()
                .chain(
                    language
                        .embedded_files
                        .iter()
                        .map(|name| (name.clone(), super::embedded::file(name))),
                )
                .collect(),
            copies: Vec::new(),
            depends_on: Vec::new(),
            rivals: Vec::new(),
            has_driver: false,
            first_lines: None,
            steps: Some(language.build.clone())
                .filter(|build| !build.is_empty())
                .into_iter()
                .collect(),

            values,
            language,
        }
    }

    /// The recipe of a stdin program, whose main file is the first source.
    pub(super) fn new(language: &Language, sources: Vec<Source>) -> Self {
        let mut recipe = Self::empty(language, sources[0].path.parent().unwrap_or(Path::new("/")));
        sources.into_iter().for_each(|source| recipe.add(source));
        recipe
    }

    /// The recipe for a language whose build starts by copying a whole folder.
    pub(super) fn of_files(language: &Language, folder: &Path, files: &[PathBuf]) -> Self {
        Self {
            inputs: vec![folder.into()],
            depends_on: files.into(),
            ..Self::empty(language, folder)
        }
    }

    pub(super) fn add_to_class_path(&mut self, folder: &Path) {
        let run = &mut self.language.run;
        if let Some(at) = run.windows(2).position(|pair| pair[0] == "-cp") {
            run[at + 1] += ":{resources}";
            self.values.set("resources", folder);
            // The server has a class path of its own, which would lack the resources.
            self.language.server = None;
        }
    }

    pub(super) fn with_hints(mut self, hints: &BuildHints) -> Self {
        self.language.build_time = self.language.build_time.or(hints.build_time.map(Time));
        if let Some(class) = &hints.main_class {
            self.values.set("main", class);
        }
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

    /// A file is compiled where it lies, beside its headers and modules, unless its name or its
    /// encoding won't do.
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
        let converted = (source.needs_copy || !is_known).then(|| format!("main.{extension}"));
        // Beside the main file, javac would take a class of another package for one of its own.
        let is_apart = self.language.finds_classes
            && !self.sources.is_empty()
            && outline.as_ref().is_some_and(|outline| outline.package().is_some());
        let Some(mut name) = outline.and_then(|outline| self.required_name(&outline)).or(converted)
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
        self.copy(name, &source.text.clone(), source);
    }

    /// Has the build work on `text` under this name, in place of the source.
    pub(super) fn copy(&mut self, name: String, text: &str, source: Source) {
        // A Python file may declare the encoding that its copy no longer has.
        let declaration =
            crate::base::text::regex(r"\A((?:.*\n)?[ \t]*#.*?coding[:=][ \t]*)[-\w.]+");
        self.files.insert(name.clone(), declaration.replace(text, "${1}utf-8").into_owned());
        self.copies.push((name, source.path.clone()));
        self.sources.push(source);
        if let Some(variable) = &self.language.import_path {
            let inherited =
                std::env::var(variable).map_or(String::new(), |paths| format!(":{paths}"));
            self.language.env.insert(variable.clone(), format!("{{folder}}{inherited}"));
        }
    }

    /// The placeholders, for a build that lies in `dir`.
    pub(super) fn values_in(&self, dir: &Path) -> Values {
        let mut values = self.values.clone();
        values.set("dir", dir);
        values.set("exe", dir.join("main"));
        values.set("deps", dir.join("main.d"));
        values.set("source", dir.join(&self.inputs[0]));
        values
            .set_list("sources", self.inputs.iter().map(|input| dir.join(input).into()).collect());
        values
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
        by_path.chain(in_traces).collect()
    }
}
