//! A folder of C or C++ that is built by its own Makefile.

use std::path::{Path, PathBuf};

use super::language::Language;
use super::recipe::Recipe;
use super::{BuildFailure, Built, Program, entry};
use crate::base::files;
use crate::base::text::regex;
use crate::base::{Error, text};

const NAMES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];

/// Copies the folder to the same path below `$2/copy`.
const COPY: &str = r#"mkdir -p "$2/copy$1" && cp -RL "$1"/. "$2/copy$1" && chmod -R u+rwx "$2""#;
/// Links what lies above the folder into the copy, so that `../lib` is found.
const LINK: &str = r#" && until [ "$1" = / ]; do set -- "$(dirname "$1")" "$2"; ln -s "$1"/* "$2/copy$1" 2>/dev/null || :; done"#;

/// Whether the folder itself has a Makefile, and there is C or C++ among these files.
pub(super) fn builds(folder: &Path, paths: &[PathBuf]) -> bool {
    let is_c =
        |path: &PathBuf| regex(r"\.(c|cc|cpp|cxx|c\+\+|C)$").is_match(&path.to_string_lossy());
    paths.iter().any(is_c) && NAMES.iter().any(|name| folder.join(name).is_file())
}

/// An isolated program sees nothing outside its folder.
pub(super) fn recipe(folder: &Path, is_isolated: bool) -> Recipe {
    let script = [COPY, if is_isolated { "" } else { LINK }].concat();
    let language =
        Language { install: Some("make".into()), ..Language::in_copy(&script, &["{exe}"]) };
    let mut recipe = Recipe::of_files(&language, folder);
    // Objects that came along may be stale, or for another system.
    recipe.steps.push(["make", "-B", "-s", "-C", "{dir}/copy{source}"].map(String::from).into());
    recipe
}

pub(super) fn is_named_like_a_test(name: &str) -> bool {
    regex(r"(?:^|[^a-zA-Z])(?:run|unit)?test|Test").is_match(name)
}

/// Finds the one executable that `make` has made from the files in `folder`, and has the program run
/// it.
pub(super) fn find_program(program: Program, folder: &Path) -> Built {
    let mut made = program.built_files.clone().unwrap_or_default().join("copy");
    made.extend(folder.iter().skip(1));
    let mut programs = files::files_under(&made);
    programs.retain(|(name, path)| {
        let is_library = regex(r"\.(so(\.\d+)*|dylib)$").is_match(&name.to_string_lossy());
        files::is_executable(path) && files::is_compiled(path) && !is_library
    });
    entry::prefer(&mut programs, |(name, _)| !folder.join(name).exists());
    entry::prefer(&mut programs, |(name, _)| !is_named_like_a_test(&name.to_string_lossy()));
    entry::prefer(&mut programs, |(name, _)| name.ends_with("main"));
    match &programs[..] {
        [(_, path)] => Ok(Program { executable: path.clone(), built_files: Some(made), ..program }),
        [] => Err(BuildFailure::rejected("`make` made no program".into())),
        _ => {
            let names: Vec<_> = programs.iter().map(|(name, _)| name.to_string_lossy()).collect();
            let cause =
                format!("`make` made several programs: {}", text::brief(names.join(", "), 1000));
            Err(Error::new(cause, "have it make only the one to grade").at(folder).into())
        }
    }
}

/// A compiler that this machine lacks is no fault of the Makefile.
pub(super) fn with_missing_tool(build_failure: BuildFailure) -> BuildFailure {
    let BuildFailure::Rejected(rejection) = &build_failure else { return build_failure };
    let missing =
        regex(r"([\w+.-]+): (?:No such file or directory|(?:[Cc]ommand )?not found)\n.*Error 127");
    let Some(tool) = missing.captures(&rejection.message).map(|found| found[1].to_string()) else {
        return build_failure;
    };
    BuildFailure::Unsupported(Error::new(format!("its Makefile needs `{tool}`"), "install that"))
}
