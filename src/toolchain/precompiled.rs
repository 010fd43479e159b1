//! Compiles the first lines of a C++ source ahead of time, where they include a slow header.
//!
//! That takes as long as three builds and over 100 MiB, so it pays only for someone who keeps building. It
//! starts when a second judge meets the same lines, in a process that the judge doesn't wait for.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use super::recipe::Recipe;
use crate::base::files;
use crate::base::text::regex;

const MOST_KEPT: usize = 4;
const TEXT: &str = "first-lines.h";
/// Marks lines that don't compile by themselves, so that nobody tries again.
const FAILED: &str = "failed";
/// GCC looks for this beside the text, and checks by itself that it fits the build.
const COMPILED: &str = "first-lines.h.gch";

pub(super) struct Header {
    folder: PathBuf,
}

#[derive(Clone, Copy)]
pub(super) struct Occasion {
    /// The header is compiled outside the sandbox, so it may then hold only standard includes.
    pub is_confined: bool,
    /// Many more sources are waiting, so the second already starts it, at full priority.
    pub is_urgent: bool,
}

impl Header {
    /// `None` unless the recipe can use one, and it is ready. To call before each build, which it counts.
    pub(super) fn of(
        recipe: &Recipe,
        compiler: &Path,
        toolchain: &str,
        occasion: Occasion,
    ) -> Option<Self> {
        let name = compiler.file_name()?.to_str()?;
        let ([source], slow_header) = (&recipe.sources[..], recipe.language.slow_header.as_ref()?)
        else {
            return None;
        };
        let own =
            || first_lines(&source.text, slow_header, recipe.has_driver || occasion.is_confined);
        let text = recipe.first_lines.clone().or_else(own)?;
        let is_about_code = |word: &&String| {
            ["-O", "-std=", "-D", "-U", "-f", "-m", "-g", "-pthread"]
                .iter()
                .any(|start| word.starts_with(start))
        };
        let flags: Vec<&String> = recipe.steps[0].iter().filter(is_about_code).collect();
        let has_own_headers = recipe.steps[0].iter().any(|word| {
            word.starts_with('@')
                || word.starts_with("-I")
                || word == "-include"
                || word == "-isystem"
                || word.ends_with(".c")
        });
        if !name.contains("g++") || name.contains("clang") || has_own_headers {
            return None;
        }
        let key = blake3::hash(format!("{:?}", (&text, &flags, toolchain)).as_bytes());
        let header =
            Self { folder: files::cache_folder()?.join("headers").join(&key.to_hex()[..32]) };
        if header.is_ready() {
            let _ = File::open(&header.folder)
                .and_then(|folder| folder.set_modified(SystemTime::now()));
            return Some(header);
        }
        let _ = header.count_build(&source.path, &text, compiler, &flags, occasion.is_urgent);
        None
    }

    pub(super) fn flags(&self) -> [String; 2] {
        ["-include".into(), self.folder.join(TEXT).to_string_lossy().into()]
    }

    pub(super) fn folder(&self) -> PathBuf {
        self.folder.clone()
    }

    pub(super) fn owns(&self, path: &Path) -> bool {
        path.starts_with(&self.folder)
    }

    pub(super) fn discard(&self) {
        let _ = fs::remove_dir_all(&self.folder);
    }

    /// The header's size was noted when it was made, since GCC may crash on one that is cut short.
    fn is_ready(&self) -> bool {
        let noted = fs::read_to_string(self.folder.join("size"))
            .ok()
            .and_then(|size| size.trim().parse().ok());
        let size = self.folder.join(COMPILED).metadata().ok().map(|metadata| metadata.len());
        size.is_some() && size == noted && self.folder.join(TEXT).exists()
    }

    fn count_build(
        &self,
        source: &Path,
        text: &str,
        compiler: &Path,
        flags: &[&String],
        is_urgent: bool,
    ) -> std::io::Result<()> {
        let visits = self.folder.join("visits");
        fs::create_dir_all(&self.folder)?;
        let own = format!("{} {}", std::process::id(), source.display());
        let Ok(first) = fs::read_to_string(&visits) else { return fs::write(&visits, own) };
        // Many sources in one run are no edits. The same source again is one, under --watch.
        let is_same_run = first != own && first.split(' ').next() == own.split(' ').next();
        if (is_same_run && !is_urgent) || self.folder.join(FAILED).exists() {
            return Ok(());
        }
        // The process keeps the lock as its stdin, so that no second one starts meanwhile.
        let lock = File::open(&self.folder)?;
        lock.try_lock()?;
        fs::write(self.folder.join(TEXT), text)?;
        self.remove_least_used();
        let niceness = if is_urgent { 0 } else { 19 };
        let script = format!(
            r#"nice -n {niceness} "$@" -x c++-header {TEXT} -o unfinished && wc -c <unfinished >size && mv unfinished {COMPILED} || {{ rm -f unfinished; : >{FAILED}; }}"#
        );
        let mut command = Command::new("/bin/sh");
        command
            .args(["-c", &script, "sh"])
            .arg(compiler)
            .args(flags)
            .current_dir(&self.folder)
            .env("TMPDIR", &self.folder);
        let mut child = command
            .process_group(0)
            .stdin(lock)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        std::thread::Builder::new().spawn(move || child.wait()).map(drop)
    }

    fn remove_least_used(&self) {
        let entries = self
            .folder
            .parent()
            .and_then(|root| root.read_dir().ok())
            .into_iter()
            .flatten()
            .flatten();
        let mut others: Vec<_> = entries
            .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())))
            .collect();
        others.retain(|(_, folder)| folder.join(COMPILED).exists());
        others.sort_by(|a, b| b.cmp(a));
        others.into_iter().skip(MOST_KEPT - 1).for_each(|(_, folder)| Self { folder }.discard());
    }
}

/// The directives up to the one that includes the slow header, if nothing else comes first and reading
/// them twice changes nothing. A driver's code precedes the source's, so there only includes will do.
fn first_lines(source: &str, slow_header: &str, only_includes: bool) -> Option<String> {
    let code = regex(r"(?s)//[^\n]*|/\*.*?\*/").replace_all(source, " ");
    let standard =
        regex(r"\A#\s*include\s*<(?:\w+|(?:std\w+|math|string|ctype|limits|time)\.h)>\z");
    let setting = regex(
        r"\A#\s*(?:pragma\s+(?:GCC\s+(?:optimize|target)|comment|warning)|define\s+(?:_\w+|NDEBUG))[^\\]*\z",
    );
    let slow = regex(&format!(r#"\A#\s*include\s*<{}>\z"#, regex_lite::escape(slow_header)));
    let mut text = String::new();
    for line in code.lines().map(str::trim).filter(|line| !line.is_empty()) {
        text.extend([line, "\n"]);
        if slow.is_match(line) {
            return Some(text);
        }
        if !standard.is_match(line) && (only_includes || !setting.is_match(line)) {
            return None;
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lines_that_may_be_read_twice_are_compiled_ahead() {
        let lines = |start: &str| {
            first_lines(&format!("{start}#include<bits/stdc++.h>\nint x;"), "bits/stdc++.h", false)
        };
        assert_eq!(lines("/* a\nb */\n// c\n\n").unwrap(), "#include<bits/stdc++.h>\n");
        for start in
            ["#pragma GCC optimize(\"O3\")\n", "#define _GLIBCXX_DEBUG\n", "#include <cstdio>\n"]
        {
            assert_eq!(lines(start).unwrap(), format!("{start}#include<bits/stdc++.h>\n"));
        }
        for start in
            ["#include \"mine.h\"\n", "#ifdef LOCAL\n", "int y;\n", "// ", "#define int long\n"]
        {
            assert_eq!(lines(start), None, "{start}");
        }
    }
}
