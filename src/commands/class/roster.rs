//! Tells from the names in a download which files are whose.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::hash::Hash;
use std::path::Path;

use super::download::{Entry, Origin};
use super::names::{Named, Names};
use super::unpack::copy_name;
use crate::base::text::regex;
use crate::base::{Evidence, Inference, Inferred, Result, Student, files, text};

/// What Canvas adds to the name of a file that was uploaded before.
const REPEAT: &str =
    r"-(?:\d{1,2}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})((?:\.tar)?\.\w+)?\z";

/// What a teacher keeps beside the submissions.
const STRAY: &str =
    r"(?i)\A(?:readme(?:\.\w+)?|judge\.toml|index\.html|.*\.(?:csv|xlsx?|ods|json))\z";

const GITHUB_ENDING: &str = "-submissions";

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

/// A file with the time or the number of its upload.
struct Dated {
    time: Option<u128>,
    entry: Entry,
}

/// Sorts the entries by student. `title` is the download's own name, `is_source` tells a source by
/// its name, and `start_of` reads the start of a file.
pub(super) fn by_student(
    mut entries: Vec<Entry>,
    title: &str,
    stated: Option<Names>,
    is_source: &dyn Fn(&Path) -> bool,
    start_of: &dyn Fn(&Entry) -> String,
) -> Result<Roster> {
    let mut title = title.to_string();
    let mut strays = BTreeSet::new();
    loop {
        let is_stray = |entry: &mut Entry| {
            let top = &entry.parts[0];
            let is_known = Named::read(top, None).is_some();
            top == ".." || (is_top_file(entry) && !is_known && regex(STRAY).is_match(top))
        };
        strays.extend(entries.extract_if(.., is_stray).map(|entry| entry.parts.join("/")));
        let Some(folder) = wrapping_folder(&entries, &title) else { break };
        entries.iter_mut().for_each(|entry| drop(entry.parts.remove(0)));
        entries.retain(|entry| !entry.parts.is_empty());
        title = folder;
    }

    let inferred = stated.map_or_else(
        || infer_names(&entries, &title),
        |names| Inferred::sure(names, Evidence::default()),
    );
    if !inferred.is_sure() {
        return Err(inferred.undecided());
    }
    let prefix =
        if inferred.value == Names::Blackboard { assignment_len(&entries, start_of) } else { 0 };
    let uploads = uploads(entries, &title, (inferred.value, prefix), is_source);
    Ok(Roster { uploads, strays, inference: stated.is_none().then(|| inferred.listed()) })
}

/// The system is sure if only it can have written the names, or if no other reading sorts the files otherwise.
fn infer_names(entries: &[Entry], title: &str) -> Inferred<Names> {
    let tops = names_at(entries, 0);
    let all = Vec::from_iter(tops.iter().filter_map(|top| Some((*top, Named::read(top, None)?))));
    let Some((top, first)) = all.iter().min_by_key(|(_, named)| !named.is_distinctive) else {
        return Inferred::sure(Names::Plain, Evidence::file(title));
    };
    let (value, evidence) = (first.system, Evidence::file(*top));
    if first.is_distinctive {
        let other = all.iter().find(|(_, named)| named.is_distinctive && named.system != value);
        return Inferred {
            value,
            evidence,
            others: Vec::from_iter(other.map(|pair| pair.1.system)),
        };
    }
    let named = || all.iter().map(|(_, named)| named).filter(|named| named.system == value);
    let students = count_distinct(named().map(|one| (one.name, one.id)));
    let (count, is_usual) = (named().count(), named().count() * 2 >= tops.len());
    if students == count {
        return Inferred::sure(if is_usual { value } else { Names::Plain }, evidence);
    }
    // Canvas writes names in lower case, numbers each student and each file once, and renames a namesake.
    let uploads = || named().filter(|one| one.file.is_some());
    let fits_canvas = named().all(|one| one.name == one.name.to_lowercase())
        && count_distinct(named().map(|one| one.name)) > 1
        && count_distinct(named().map(|one| one.id)) == students
        && count_distinct(uploads().map(|upload| upload.time))
            == count_distinct(uploads().map(|upload| (upload.id, upload.time)))
        && count_distinct(uploads().map(|upload| (upload.id, upload.file))) == uploads().count();
    let is_sure = value == Names::Canvas && is_usual && fits_canvas;
    Inferred { value, evidence, others: Vec::from_iter((!is_sure).then_some(Names::Plain)) }
}

fn count_distinct<T: Eq + Hash>(items: impl Iterator<Item = T>) -> usize {
    HashSet::<T>::from_iter(items).len()
}

/// The length of the assignment's name, which Blackboard writes before the user's. Both may have underscores, but a
/// receipt has the user's name in brackets.
fn assignment_len(entries: &[Entry], start_of: &dyn Fn(&Entry) -> String) -> usize {
    let all =
        Vec::from_iter(entries.iter().filter_map(|entry| {
            Some((entry, Named::read(&entry.parts[0], Some(Names::Blackboard))?))
        }));
    let by_receipt = |(entry, named): &(&Entry, Named)| {
        let receipt = named.file.is_none().then(|| start_of(entry))?;
        let user = regex(r"(?m)\(([^()]+)\)\r?$").captures(text::first_line(&receipt))?;
        Some(named.name.strip_suffix(&user[1]).filter(|text| text.ends_with('_'))?.len())
    };
    let names = BTreeSet::from_iter(all.iter().map(|pair| pair.1.name));
    let shared = text::shared_prefix(names.iter().copied(), &['_']);
    let shortest = || names.first()?.find('_').filter(|_| names.len() == 1).map(|at| at + 1);
    all.iter().find_map(by_receipt).or_else(shortest).unwrap_or(shared).min(shared)
}

/// `prefix` is the length of what the system writes before each name.
fn uploads(
    entries: Vec<Entry>,
    title: &str,
    (system, prefix): (Names, usize),
    is_source: &dyn Fn(&Path) -> bool,
) -> Vec<Upload> {
    let slug = title.strip_suffix(GITHUB_ENDING).map(|slug| format!("{slug}-"));
    let mut uploads: BTreeMap<_, (Upload, Vec<Dated>)> = BTreeMap::new();
    for mut entry in entries {
        let (is_file, top) = (is_top_file(&entry), entry.parts.remove(0));
        let named = Named::read(&top, Some(system));
        let stem = || {
            files::archive_stem(&top).or(top.rsplit_once('.').map(|pair| pair.0)).unwrap_or(&top)
        };
        let (name, id, own_name) = match &named {
            Some(named) => (named.name.get(prefix..).unwrap_or(named.name), named.id, named.file),
            None if is_file => (
                stem()
                    .rsplit_once('.')
                    .filter(|_| is_source(Path::new(stem())))
                    .map_or(stem(), |pair| pair.0),
                None,
                Some(&*top),
            ),
            None => {
                (slug.as_ref().and_then(|slug| top.strip_prefix(slug)).unwrap_or(&top), None, None)
            }
        };
        let name = Some(name.trim()).filter(|name| !name.is_empty()).or(id).unwrap_or(&top);
        let student = Student { name: name.into(), id: id.map(Into::into) };
        let (upload, dated) = uploads.entry(student.clone()).or_default();
        upload.student = student;
        upload.late |= named.as_ref().is_some_and(|named| named.late);
        match own_name {
            Some(text) => entry.parts.insert(0, text.into()),
            // The system has written this file, and it may hold what the student typed.
            None if is_file => {
                entry.parts.push(format!("notes{}", &top[top.rfind('.').unwrap_or(top.len())..]))
            }
            None => {}
        }
        match named.filter(|_| system != Names::Moodle && entry.origin != Origin::Folder) {
            Some(named) => dated.push(Dated { time: named.time, entry }),
            None => upload.entries.push(entry),
        }
    }
    let finish = |(upload, dated)| with_latest(upload, dated, system, is_source);
    let mut uploads: Vec<Upload> = uploads.into_values().map(finish).collect();
    uploads.sort_by(|a, b| {
        text::natural_order(&a.student.name.to_lowercase(), &b.student.name.to_lowercase())
    });
    uploads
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
    let is_known = |name: &&str| Named::read(name, None).is_some() || name.ends_with(GITHUB_ENDING);
    let is_part_of_program = |name: &&str| {
        let stem = name.split('.').next().unwrap_or(name).to_lowercase();
        ["src", "include", "lib", "main", "makefile", "test", "tests", "pom", "solution"]
            .contains(&&*stem)
    };
    let is_likely = (top == title || inner.len() > 4) && !inner.iter().any(is_part_of_program);
    let is_named_so = top.to_lowercase().ends_with("submissions");
    let holds_class = is_named_so || inner.iter().any(is_known) || is_likely;
    let is_an_upload = Named::read(top, None).is_some_and(|named| named.is_distinctive);
    (holds_class && !inner.is_empty() && !is_an_upload).then(|| top.into())
}

/// Of several uploads with one name, the latest counts. Where the times don't tell, both stay.
fn with_latest(
    mut upload: Upload,
    mut files: Vec<Dated>,
    system: Names,
    is_source: &dyn Fn(&Path) -> bool,
) -> Upload {
    files.sort_by_key(|file| std::cmp::Reverse(file.time));
    let names = BTreeSet::from_iter(files.iter().map(|dated| dated.entry.parts.join("/")));
    let mut taken: BTreeMap<String, (String, Option<u128>)> = BTreeMap::new();
    for (number, Dated { time, entry }) in files.into_iter().enumerate() {
        let name = entry.parts.join("/");
        let is_program = is_source(Path::new(&name)) || files::archive_stem(&name).is_some();
        let mut first = if system == Names::Canvas {
            original_name(&name, &names, is_program)
        } else {
            name.clone()
        };
        // A data file's longer name may be its true one.
        upload.entries.extend((first != name && !is_program).then(|| entry.clone()));
        match taken.get(&first) {
            Some((later, its_time)) if time.is_some() && time < *its_time => {
                upload.notes.extend(
                    is_program.then(|| format!("{name} is left out for the later {later}")),
                );
                continue;
            }
            Some(_) => first = copy_name(&first, number),
            None => {}
        }
        upload.entries.push(Entry { parts: first.split('/').map(Into::into).collect(), ..entry });
        taken.insert(first, (name, time));
    }
    upload
}

/// The name that the student gave a file from Canvas, by which their code knows it. A download holds only the
/// last attempt, so `step-1.c` and `step-2.c` are two files.
fn original_name(name: &str, all: &BTreeSet<String>, is_program: bool) -> String {
    let stripped = |name: &str| regex(REPEAT).replace(name, "$1").into_owned();
    let first = stripped(name);
    let is_alone = all.iter().filter(|other| stripped(other) == first).count() == 1;
    if is_alone || is_program && all.contains(&first) { first } else { name.into() }
}
