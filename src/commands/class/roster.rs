//! Tells from the names in a download which files are whose.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::download::{Entry, Origin};
use crate::base::text::regex;
use crate::base::{Evidence, Inference, Inferred, Reading, Result, Student, text};

/// The name, the number, and then the file's own name, which a folder lacks.
static MOODLE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?s)\A(.*)_(\d+)_assignsubmission_[a-z]+(?:_(.*))?\z"));

/// The name, whether it is late, the student's number, the upload's number and the file's own name.
static CANVAS: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?s)\A(.*?)_((?i:late)_)?(\d+)_(?:(\d+)_(.+)|(?:link|text)\.html)\z"));

/// What Canvas adds to a file that is uploaded again.
static REPEAT: LazyLock<Regex> = LazyLock::new(|| regex(r"-\d{1,2}(\.\w+)?\z"));

/// What a teacher keeps beside the submissions.
static STRAY: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?i)\A(?:readme(?:\.\w+)?|judge\.toml|index\.html|.*\.(?:csv|xlsx?|ods|json))\z")
});

const GITHUB_ENDING: &str = "-submissions";

/// How a download names its files.
#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Names {
    Moodle,
    Canvas,
    /// Each file or folder at the top has its student's name
    Plain,
}

impl Reading for Names {
    fn what(&self) -> String {
        match self {
            Self::Moodle => "a download from Moodle",
            Self::Canvas => "a download from Canvas",
            Self::Plain => "a file or a folder for each student",
        }
        .into()
    }

    fn how_to_state(&self) -> String {
        let value = clap::ValueEnum::to_possible_value(self).unwrap_or_default();
        format!("pass --names {}", value.get_name())
    }
}

/// What one student has handed in.
#[derive(Default)]
pub(super) struct Upload {
    pub student: Student,
    pub late: bool,
    /// The paths of these entries start in the student's own folder.
    pub entries: Vec<Entry>,
    pub notes: Vec<String>,
}

#[derive(Default)]
pub(super) struct Roster {
    /// In the order of the students' names.
    pub uploads: Vec<Upload>,
    /// The names of the files that are nobody's.
    pub strays: BTreeSet<String>,
    /// Present unless the user has said how the files are named.
    pub inference: Option<Inference>,
}

/// A file of a Canvas download.
struct Numbered {
    upload: u128,
    entry: Entry,
}

/// `title` is the download's own name, and `is_source` tells a source by its name.
pub(super) fn sort_out(
    mut entries: Vec<Entry>,
    title: &str,
    stated: Option<Names>,
    is_source: &dyn Fn(&Path) -> bool,
) -> Result<Roster> {
    let mut title = title.to_string();
    let mut strays = BTreeSet::new();
    loop {
        let is_stray = |entry: &mut Entry| {
            let top = &entry.parts[0];
            let is_known = MOODLE.is_match(top) || CANVAS.is_match(top);
            top == ".." || (is_top_file(entry) && !is_known && STRAY.is_match(top))
        };
        strays.extend(entries.extract_if(.., is_stray).map(|entry| entry.parts.join("/")));
        let Some(folder) = wrapping_folder(&entries, &title) else { break };
        entries.iter_mut().for_each(|entry| drop(entry.parts.remove(0)));
        entries.retain(|entry| !entry.parts.is_empty());
        title = folder;
    }

    let inferred = stated.is_none().then(|| infer_names(&entries, &title));
    // Such a guess joins files that the plain reading keeps apart, so the two rosters differ.
    if let Some(guess) = inferred.as_ref().filter(|own| !own.is_sure()) {
        return Err(guess.undecided());
    }
    let names = stated.or(inferred.as_ref().map(|own| own.value));
    let uploads = uploads(entries, &title, names, is_source);
    Ok(Roster { uploads, strays, inference: inferred.map(|own| own.listed()) })
}

/// Only Moodle writes its word into a name. Canvas's form is three plain parts, which a teacher may choose too.
/// It is a guess if it gives all files to one student, or two files of one name to any, as Canvas never does.
fn infer_names(entries: &[Entry], title: &str) -> Inferred<Names> {
    let tops = names_at(entries, 0);
    if let Some(top) = tops.iter().find(|top| MOODLE.is_match(top)) {
        return Inferred::sure(Names::Moodle, Evidence::file(*top));
    }
    let found = Vec::from_iter(tops.iter().filter_map(|top| CANVAS.captures(top)));
    if found.is_empty() || found.len() * 2 < tops.len() {
        return Inferred::sure(Names::Plain, Evidence::file(title));
    }
    let distinct = |groups: &[usize]| {
        BTreeSet::from_iter(
            found.iter().map(|own| Vec::from_iter(groups.iter().map(|&at| part(own, at)))),
        )
        .len()
    };
    let joins_others =
        found.len() > 1 && distinct(&[1, 3]) == 1 || distinct(&[1, 3, 5]) < found.len();
    let others = Vec::from_iter(joins_others.then_some(Names::Plain));
    Inferred { value: Names::Canvas, evidence: Evidence::file(part(&found[0], 0)), others }
}

fn uploads(
    entries: Vec<Entry>,
    title: &str,
    names: Option<Names>,
    is_source: &dyn Fn(&Path) -> bool,
) -> Vec<Upload> {
    let slug = title.strip_suffix(GITHUB_ENDING).map(|slug| format!("{slug}-"));
    let mut uploads: BTreeMap<_, (Upload, Vec<Numbered>)> = BTreeMap::new();
    for mut entry in entries {
        let (is_file, top) = (is_top_file(&entry), entry.parts.remove(0));
        let in_canvas = CANVAS.captures(&top).filter(|_| names == Some(Names::Canvas) && is_file);
        let (name, id, own_name) =
            match (MOODLE.captures(&top).filter(|_| names == Some(Names::Moodle)), &in_canvas) {
                (Some(found), _) => (part(&found, 1), Some(part(&found, 2)), part(&found, 3)),
                (_, Some(found)) => (part(found, 1), Some(part(found, 3)), part(found, 5)),
                _ if is_file => (top.rsplit_once('.').map_or(&*top, |(stem, _)| stem), None, &*top),
                _ => (
                    slug.as_ref().and_then(|slug| top.strip_prefix(slug)).unwrap_or(&top),
                    None,
                    "",
                ),
            };
        if is_file || !own_name.is_empty() {
            entry.parts.insert(0, if own_name.is_empty() { &top } else { own_name }.into());
        }
        let name = Some(name.trim()).filter(|name| !name.is_empty()).or(id).unwrap_or(&top);
        let student = Student { name: name.into(), id: id.map(Into::into) };
        let (upload, numbered) = uploads.entry(student.clone()).or_default();
        upload.student = student;
        match &in_canvas {
            Some(found) => {
                upload.late |= found.get(2).is_some();
                numbered.push(Numbered { upload: part(found, 4).parse().unwrap_or(0), entry });
            }
            None => upload.entries.push(entry),
        }
    }
    let finish = |(upload, numbered)| with_first_names(upload, numbered, is_source);
    let mut uploads: Vec<Upload> = uploads.into_values().map(finish).collect();
    uploads.sort_by(|a, b| {
        text::natural_order(&a.student.name.to_lowercase(), &b.student.name.to_lowercase())
    });
    uploads
}

fn part<'a>(found: &regex_lite::Captures<'a>, group: usize) -> &'a str {
    found.get(group).map_or("", |own| own.as_str())
}

fn is_top_file(entry: &Entry) -> bool {
    entry.parts.len() == 1 && entry.origin != Origin::Folder
}

fn names_at(entries: &[Entry], depth: usize) -> BTreeSet<&str> {
    entries.iter().filter_map(|entry| Some(entry.parts.get(depth)?.as_str())).collect()
}

/// The only folder at the top, if it holds the class. It may also be the only student's.
fn wrapping_folder(entries: &[Entry], title: &str) -> Option<String> {
    let [top] = Vec::from_iter(names_at(entries, 0))[..] else { return None };
    let inner = names_at(entries, 1);
    let is_known = |name: &&str| {
        MOODLE.is_match(name) || CANVAS.is_match(name) || name.ends_with(GITHUB_ENDING)
    };
    let is_part_of_program = |name: &&str| {
        let stem = name.split('.').next().unwrap_or(name).to_lowercase();
        ["src", "include", "lib", "main", "makefile", "test", "tests", "pom", "solution"]
            .contains(&&*stem)
    };
    let is_likely = (top == title || inner.len() > 4) && !inner.iter().any(is_part_of_program);
    let is_named_so = top.to_lowercase().ends_with("submissions");
    let holds_class = is_named_so || inner.iter().any(is_known) || is_likely;
    (holds_class && !inner.is_empty() && !MOODLE.is_match(top)).then(|| top.into())
}

/// Gives Canvas's files the names that the student gave them, by which their code knows them. Of several
/// with one name, the latest counts. A data file also keeps the longer name, which may be its true one.
fn with_first_names(
    mut upload: Upload,
    mut files: Vec<Numbered>,
    is_source: &dyn Fn(&Path) -> bool,
) -> Upload {
    files.sort_by_key(|file| std::cmp::Reverse(file.upload));
    let mut taken: BTreeMap<String, String> = BTreeMap::new();
    for Numbered { entry, .. } in files {
        let name = entry.parts[0].clone();
        let first = REPEAT.replace(&name, "$1").into_owned();
        if first != name && !is_source(Path::new(&name)) && !name.to_lowercase().ends_with(".zip") {
            upload.entries.push(entry.clone());
        }
        match taken.get(&first) {
            Some(later) => upload.notes.push(format!("{name} is left out for the later {later}")),
            None => {
                taken.insert(first.clone(), name);
                upload.entries.push(Entry { parts: vec![first], ..entry });
            }
        }
    }
    upload
}
