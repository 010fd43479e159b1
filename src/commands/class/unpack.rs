//! Writes one student's files to a temporary folder, within limits, and finds where their program starts.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::download::{Download, Entry, Origin};
use super::notebook;
use crate::base::files::{self, Extractor, Zip};
use crate::base::text::regex;
use crate::base::units::MIB;
use crate::base::{Error, Result, text};

const MOST_BYTES: u64 = 128 * MIB;
const MOST_FILES: usize = 2000;
const DEEPEST_ZIP: usize = 3;

/// The folders of build tools and of installed libraries.
const GENERATED: &str =
    r"\A(?:target|obj|Debug|Release|x64|CMakeFiles|cmake-build-.*|venv|site-packages|.*\.dSYM)\z";

/// Files that no build needs and no program reads, and that may be large.
const USELESS: &str = r"(?i)\.(?:pdf|docx?|hwpx?|pptx?|odt|mp4|mov|exe|pdb|pyc|gch)\z";

/// Files that hold no program, in any language.
const DOCUMENT: &str = r"(?i)\.(?:pdf|docx?|hwpx?|pptx?|odt|mp4|mov|md|png|jpe?g|gif|iml)\z|(?:\A|/)(?:readme|license)[^/]*\z";

/// Text that is no data for the program. It isn't a `DOCUMENT`, since a program may be pasted into it.
const REPORT: &str = r"(?i)(?:report|notes?|write-?up|보고서|[레리]포트|설명)[^/]*\.(?:txt|rtf)\z|onlinetext\.html\z";

/// Files that the judge can't open, and that may hold a program.
const SEALED: &str = r"(?i)\.(?:7z|rar|egg|alz|gz|xz|bz2|zst|ipynb)\z";

/// A program may name its data by a path that starts with one of these.
const INNER_FOLDERS: [&str; 4] = ["src", "source", "sources", "lib"];

pub(super) struct Unpacked {
    temporary: tempfile::TempDir,
    /// The name of every file that isn't empty, whether it was written to disk or not.
    names: Vec<String>,
    /// The files that were left out because they lie in a build tool's folder.
    skipped: Vec<PathBuf>,
    pub notes: Vec<String>,
    /// How many cells of notebooks have been made into sources.
    pub notebook_cells: usize,
    extractor: Extractor,
    files: usize,
}

/// The folder always has the same name, so that the same files find their build in the cache.
fn root(temporary: &tempfile::TempDir) -> PathBuf {
    files::absolute(temporary.path()).join("submission")
}

impl Unpacked {
    pub(super) fn new(
        download: &Download,
        entries: &[Entry],
        is_source: &dyn Fn(&Path) -> bool,
    ) -> Result<Self> {
        let temporary = tempfile::TempDir::with_prefix("judge-")?;
        let extractor = Extractor::new(root(&temporary), MOST_BYTES)?;
        let mut unpacker = Self {
            temporary,
            names: Vec::new(),
            skipped: Vec::new(),
            notes: Vec::new(),
            notebook_cells: 0,
            extractor,
            files: 0,
        };

        unpacker.add_all(download, entries, Path::new(""), 0)?;
        for at in 0..unpacker.names.len() {
            unpacker.make_source(at, is_source)?;
        }
        Ok(unpacker)
    }

    /// Puts a source in place of a notebook, or of a file such as `hw.py.txt`.
    fn make_source(&mut self, at: usize, is_source: &dyn Fn(&Path) -> bool) -> Result<()> {
        let (name, top) = (&self.names[at], root(&self.temporary));
        let Some((stem, ending)) = name.rsplit_once('.') else { return Ok(()) };
        let read = || files::read(&top.join(name), MOST_BYTES);
        let (new, content) = match &*ending.to_lowercase() {
            "txt" if is_source(Path::new(stem)) => (PathBuf::from(stem), read()?),
            "ipynb" => {
                let Some(code) = notebook::code(&read()?) else { return Ok(()) };
                self.notebook_cells += code.cells.len();
                ([stem, &code.extension].concat().into(), code.cells.join("\n").into())
            }
            _ => return Ok(()),
        };
        let new = if top.join(&new).exists() {
            copy_name(&new.to_string_lossy(), 1000 + at)
        } else {
            new.to_string_lossy().into()
        };
        files::create(&top.join(&new), &content[..])?;
        fs::remove_file(top.join(name))?;
        self.names[at] = new;
        Ok(())
    }

    /// A new place for another version of the files.
    pub(super) fn spare_folder(&self, number: usize) -> PathBuf {
        root(&self.temporary).with_file_name(number.to_string())
    }

    fn add_all(
        &mut self,
        download: &Download,
        entries: &[Entry],
        folder: &Path,
        depth: usize,
    ) -> Result<()> {
        for entry in entries.iter().filter(|entry| entry.origin != Origin::Folder) {
            let name = folder.join(entry.parts.join("/"));
            let refuse = |cause: &dyn ToString| {
                Error::new(format!("can't unpack it: {}", cause.to_string()), "look at it yourself")
                    .at(&name)
            };
            if entry.parts.iter().any(|part| part == "..") {
                return Err(refuse(&"its name leads outside the submission"));
            }
            let folders = entry.parts.split_last().map_or(&[][..], |(_, folders)| folders);
            if folders.iter().any(|part| regex(GENERATED).is_match(part)) {
                self.skipped.push(name);
                continue;
            }
            if let Some(zip) = self.add(download, entry, &name).map_err(|error| refuse(&error))? {
                if depth == DEEPEST_ZIP {
                    return Err(refuse(&format!("archives lie more than {DEEPEST_ZIP} deep")));
                }
                let inner = Download::of_zip(zip);
                self.add_all(&inner, &inner.entries, &name, depth + 1)?;
            }
        }
        Ok(())
    }

    /// Writes one file. If it is a zip file, it is returned instead, to be unpacked into a folder
    /// of its name.
    fn add(&mut self, download: &Download, entry: &Entry, name: &Path) -> io::Result<Option<Zip>> {
        let shown = name.to_string_lossy().into_owned();
        if regex(USELESS).is_match(&shown) || files::is_library(name) {
            self.names.push(shown);
            return Ok(None);
        }
        self.files += 1;
        if self.files > MOST_FILES {
            return Err(io::Error::other(format!(
                "the submission has more than {MOST_FILES} files"
            )));
        }
        let path = self.extractor.place(name)?;
        // Of two uploads with one name, the later stands.
        files::remove_all(&path)?;
        let written =
            download.read(entry, |content| self.extractor.write(&path, content, 0o666))?;
        let is_zip = files::archive_stem(&shown).is_some() && written > Some(0);
        let zip = is_zip.then(|| Zip::of_any_kind(&path, MOST_BYTES)).transpose()?;
        if is_zip || files::is_compiled(&path) {
            fs::remove_file(&path)?;
        }
        match written {
            None => self.notes.push(format!("{shown} is a link, and is left out")),
            Some(1..) if !is_zip => self.names.push(shown),
            Some(_) => {}
        }
        Ok(zip)
    }

    pub(super) fn contents(&self, is_source: &dyn Fn(&Path) -> bool) -> Contents {
        let listed = text::brief(self.names.join(", "), 200);
        if self.names.iter().any(|name| is_source(Path::new(name))) {
            return Contents::Program(below_wrappers(root(&self.temporary)));
        }
        if let Some(source) = self.skipped.iter().find(|name| is_source(name)) {
            let error =
                Error::new("the only sources lie in a build tool's folder", "look at it yourself");
            return Contents::Unknown(error.at(source));
        }
        match &self.names[..] {
            [] => Contents::Nothing("the submission is empty".into()),
            names if names.iter().all(|name| regex(DOCUMENT).is_match(name)) => {
                Contents::Nothing(format!("the submission has no program, only {listed}"))
            }
            names
                if names.iter().any(|name| {
                    regex(SEALED).is_match(name) || name.to_lowercase().ends_with(".html")
                }) =>
            {
                Contents::Unknown(Error::new(
                    format!("the judge finds no program in {listed}"),
                    "unpack or read it yourself",
                ))
            }
            _ => Contents::Unknown(Error::new(
                format!("no source in a known language among {listed}"),
                "look at it yourself, or add a [language.NAME] table to judge.toml",
            )),
        }
    }

    /// A file that may hold another version of the program. One that a source names is its data.
    pub(super) fn sealed_file(&self, is_source: &dyn Fn(&Path) -> bool) -> Option<&String> {
        self.names.iter().filter(|name| regex(SEALED).is_match(name)).find(|name| {
            let file_name = name.rsplit('/').next().unwrap_or(name);
            !self.mentions(&regex_lite::escape(file_name), is_source)
        })
    }

    /// Whether any of the files that are `wanted` has a match of the pattern.
    pub(super) fn mentions(&self, pattern: &str, is_wanted: &dyn Fn(&Path) -> bool) -> bool {
        let mut sources = self.names.iter().map(Path::new).filter(|name| is_wanted(name));
        sources.any(|name| {
            let source = files::first_bytes(&root(&self.temporary).join(name), MIB);
            regex(pattern).is_match(&String::from_utf8_lossy(&source))
        })
    }
}

/// The name that a browser gives another file of the same name.
pub(super) fn copy_name(name: &str, number: usize) -> String {
    let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    format!("{stem} ({number}){ending}")
}

/// Goes down through the folders that only wrap the program.
pub(super) fn below_wrappers(folder: PathBuf) -> PathBuf {
    let has_more_than_documents = |path: &PathBuf| {
        files::files_under(path)
            .iter()
            .map(|(name, _)| name.to_string_lossy())
            .any(|name| !regex(DOCUMENT).is_match(&name) && !regex(REPORT).is_match(&name))
    };
    match &Vec::from_iter(files::list(&folder).into_iter().filter(has_more_than_documents))[..] {
        [only] if only.is_dir() && !INNER_FOLDERS.iter().any(|name| only.ends_with(name)) => {
            below_wrappers(only.clone())
        }
        _ => folder,
    }
}

pub(super) enum Contents {
    /// The program is in this folder.
    Program(PathBuf),
    /// The submission scores 0, for this cause.
    Nothing(String),
    /// The judge finds no program, but a person might.
    Unknown(Error),
}
