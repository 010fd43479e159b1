//! The files and folders that a command names, in its words or in the scripts that those name.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::language::Languages;
use crate::base::files;

const LARGEST_SCRIPT: u64 = 64 << 10;
const MOST_FILES: usize = 20_000;

/// These find a project's files in the current folder by themselves.
const PROJECT_TOOLS: [&str; 9] =
    ["cargo", "cmake", "dotnet", "go", "gradle", "make", "mvn", "npm", "npx"];
const PROJECT_FILES: [&str; 10] = [
    "CMakeLists.txt",
    "Cargo.toml",
    "Makefile",
    "build",
    "build.gradle",
    "go.mod",
    "makefile",
    "package.json",
    "pom.xml",
    "run",
];
const OTHER_CODE_ENDINGS: [&str; 9] = ["csproj", "h", "hh", "hpp", "inc", "mk", "sh", "ts", "zig"];
/// A command may well write such a file, so it is no part of the program.
const DATA_ENDINGS: [&str; 8] = ["ans", "csv", "in", "json", "log", "out", "tmp", "txt"];

#[derive(Default)]
pub(super) struct CommandPaths {
    pub files: BTreeSet<PathBuf>,
    /// Places to search, such as those after `-I` and `-cp`.
    pub folders: BTreeSet<PathBuf>,
    /// Whether it runs a tool such as `make`.
    pub is_project: bool,
    outputs: BTreeSet<PathBuf>,
}

impl CommandPaths {
    pub(super) fn of(words: &[String], folder: &Path, languages: &Languages) -> Self {
        let mut named = Self::default();
        named.read(words, &[folder], languages);
        named.files.retain(|file| !named.outputs.contains(file));
        named
    }

    /// `bases` are the folders that a relative name may start from.
    fn read(&mut self, words: &[String], bases: &[&Path], languages: &Languages) {
        let mut previous = "";
        for piece in words.iter().flat_map(|word| pieces(word)) {
            let is_list = piece.starts_with('@') || previous == "cat";
            let is_output = std::mem::replace(&mut previous, piece) == "-o";
            self.is_project |= PROJECT_TOOLS.contains(&piece);
            for path in names(piece)
                .flat_map(|name| bases.iter().map(move |base| files::absolute(&base.join(name))))
            {
                if is_output {
                    self.outputs.insert(path);
                } else if path.is_dir() && path.parent().is_some() {
                    self.folders.insert(path);
                } else if path.is_file()
                    && self.files.insert(path.clone())
                    && (is_list || is_script(&path, languages))
                {
                    let text = files::read(&path, LARGEST_SCRIPT)
                        .ok()
                        .and_then(|bytes| String::from_utf8(bytes).ok());
                    let lines: Vec<String> = text
                        .unwrap_or_default()
                        .lines()
                        .filter(|line| !line.starts_with('#'))
                        .map(String::from)
                        .collect();
                    self.read(&lines, &[bases[0], path.parent().unwrap_or(bases[0])], languages);
                }
            }
        }
    }
}

/// Whether the file is code in no known language, so that any word in it may name another file.
fn is_script(path: &Path, languages: &Languages) -> bool {
    let is_code = files::is_executable(path) || path.extension().is_some();
    is_code
        && languages.of(path).is_none()
        && !has_ending(path, &DATA_ENDINGS)
        && !has_ending(path, &["h", "hpp", "md"])
}

/// The paths that a piece may stand for: itself; without `@` or a flag such as `-L`; without a folder
/// that the shell works out, as in `$DIR/a.py`; and the folder of a pattern.
fn names(piece: &str) -> impl Iterator<Item = &str> {
    let without_flag =
        piece.strip_prefix('@').or(piece.get(2..).filter(|_| piece.starts_with('-')));
    let after_folder =
        piece.split_once('/').filter(|(folder, _)| folder.is_empty() || folder.starts_with('$'));
    let of_pattern = piece
        .split_once('*')
        .filter(|_| piece.contains('.'))
        .map(|(start, _)| start.rsplit_once('/').map_or(".", |(folder, _)| folder));
    [Some(piece), without_flag, after_folder.map(|(_, rest)| rest), of_pattern]
        .into_iter()
        .flatten()
        .filter(|name| !name.is_empty())
}

/// The word, and the parts that a shell or a list of paths would make of it.
fn pieces(word: &str) -> Vec<&str> {
    let parts = word.split(|c: char| c.is_whitespace() || "\"';&|()<>=,:".contains(c));
    let mut pieces: Vec<&str> =
        [word].into_iter().chain(parts).filter(|part| !part.is_empty()).collect();
    pieces.dedup();
    pieces
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|extension| endings.iter().any(|ending| extension == *ending))
}

pub(super) fn is_code(path: &Path, languages: &Languages) -> bool {
    languages.of(path).is_some()
        || has_ending(path, &OTHER_CODE_ENDINGS)
        || PROJECT_FILES.iter().any(|name| path.ends_with(name))
}

/// A folder that is too large to go through counts as empty.
fn files_under(folder: &Path) -> Vec<PathBuf> {
    let walk = files::Walk::new(folder)
        .without(|entry| entry.file_type().is_dir() && files::is_generated(entry.path()));
    let found: Vec<PathBuf> = walk.files().take(MOST_FILES + 1).collect();
    if found.len() > MOST_FILES { Vec::new() } else { found }
}

pub(super) fn code_under(folder: &Path, languages: &Languages) -> Vec<PathBuf> {
    files_under(folder).into_iter().filter(|path| is_code(path, languages)).collect()
}

/// The user's code that a command runs, without the interpreters and tools of the machine.
pub(super) fn code_in_command(
    words: &[String],
    folder: &Path,
    languages: &Languages,
) -> Vec<PathBuf> {
    let named = CommandPaths::of(words, folder, languages);
    let real_folder = folder.canonicalize().unwrap_or_else(|_| folder.into());
    let is_users =
        |path: &Path| path.canonicalize().is_ok_and(|real| real.starts_with(&real_folder));
    let is_program = |path: &PathBuf| match files::is_executable(path) {
        true => is_users(path) || !files::is_compiled(path),
        false => path.extension().is_some() && !has_ending(path, &DATA_ENDINGS),
    };
    let mut found: Vec<PathBuf> = named.files.into_iter().filter(is_program).collect();
    // `python3 -m solver` and `java Main` leave the ending out.
    for stem in words.iter().skip(1).map(|word| folder.join(word.replace('.', "/"))) {
        let endings = languages.all_extensions().map(String::as_str).chain(["class"]);
        found.extend(
            endings.map(|ending| stem.with_added_extension(ending)).filter(|path| path.is_file()),
        );
    }
    for inner in named.folders.iter().filter(|inner| is_users(inner)) {
        let is_used = |path: &PathBuf| is_code(path, languages) || files::is_library(path);
        found.extend(files_under(inner).into_iter().filter(is_used));
    }
    found.extend(if named.is_project { code_under(folder, languages) } else { Vec::new() });
    found
}
