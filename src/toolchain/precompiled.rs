//! Precompiles the first lines of a C++ source, where they include a slow header such as
//! `bits/stdc++.h`.
//!
//! That takes as long as three builds and over 100 MiB, so it pays only for someone who keeps building.
//! It starts when a second run of the judge meets the same lines, in a process that the judge doesn't
//! wait for.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::recipe::Recipe;
use super::{cache, dependencies};
use crate::base::digest;
use crate::base::files::{self, Bucket, Entry};
use crate::base::text::regex;

const TEXT: &str = "first-lines.h";
/// Marks lines that don't compile by themselves, so that nobody tries again.
const FAILED: &str = "failed";
/// GCC looks for this beside the text, and checks by itself that it fits the build.
const COMPILED: &str = "first-lines.h.gch";

/// The compiler's list of the files that it has read.
const INPUTS: &str = "inputs.d";
/// Says which judge met the lines first, and in which source.
const FIRST_VISIT: &str = "first-visit";

pub(super) struct PrecompiledHeader {
    pub entry: Entry,
    /// The files that it was compiled from.
    pub inputs: Vec<PathBuf>,
}

#[derive(Clone, Copy)]
pub(super) struct BuildConditions {
    /// The header is compiled outside the sandbox, so it may then hold only standard includes.
    pub is_confined: bool,
    /// Many more sources are waiting, so the header is compiled as soon as a second one has the same
    /// lines, and at full priority.
    pub is_urgent: bool,
}

impl PrecompiledHeader {
    /// Returns the precompiled header if the recipe can use one and it is ready. Call it once before
    /// each build, since a second call for the same lines may start to compile them.
    pub(super) fn of(
        recipe: &Recipe,
        compiler: &Path,
        toolchain: &blake3::Hash,
        conditions: BuildConditions,
    ) -> Option<Self> {
        let name = compiler.file_name()?.to_str()?;
        let ([source], slow_header) = (&recipe.sources[..], recipe.language.slow_header.as_ref()?)
        else {
            return None;
        };
        let own =
            || first_lines(&source.text, slow_header, recipe.has_driver || conditions.is_confined);
        let text = recipe.first_lines.clone().or_else(own)?;
        let is_about_code = |word: &&String| {
            ["-O", "-std=", "-D", "-U", "-f", "-m", "-g", "-pthread"]
                .iter()
                .any(|start| word.starts_with(start) && !word.contains('{'))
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
        let visit = format!("{} {}", std::process::id(), source.path.display());
        let mut is_first = false;
        let entry = Bucket::HEADERS.find_or_fill(
            &digest(&(&text, &flags, toolchain.as_bytes())),
            |folder| {
                is_first = true;
                files::create(&folder.join(TEXT), text.as_bytes())?;
                files::create(&folder.join(FIRST_VISIT), visit.as_bytes())
            },
        );
        let header = Self::read(entry.ok()?);
        if header.is_ready() {
            return Some(header);
        }
        // Only someone who keeps editing gains from the header. Different sources in one run are no
        // sign of that, but the same source again is, as under --watch.
        let first = fs::read_to_string(header.path(FIRST_VISIT)).unwrap_or_default();
        let is_same_run = first != visit && first.split(' ').next() == visit.split(' ').next();
        if !is_first && (!is_same_run || conditions.is_urgent) && !header.path(FAILED).exists() {
            let _ = header.start_compiling(compiler, &flags, conditions.is_urgent);
        }
        None
    }

    fn read(entry: Entry) -> Self {
        let list = fs::read(entry.folder.join(INPUTS)).unwrap_or_default();
        let mut inputs = dependencies::listed_in(&list, &entry.folder);
        inputs.retain(|path| !path.starts_with(&entry.folder));
        Self { entry, inputs }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.entry.folder.join(name)
    }

    pub(super) fn flags(&self) -> [String; 2] {
        ["-include".into(), self.path(TEXT).to_string_lossy().into()]
    }

    /// The header's size was noted when it was made, since GCC may crash on one that is cut short.
    fn is_ready(&self) -> bool {
        let Ok(compiled) = self.path(COMPILED).metadata() else { return false };
        let noted =
            fs::read_to_string(self.path("size")).ok().and_then(|text| text.trim().parse().ok());
        let is_current =
            |made| !self.inputs.iter().any(|input| cache::has_changed_since(input, made));
        noted == Some(compiled.len())
            && !self.inputs.is_empty()
            && compiled.modified().is_ok_and(is_current)
    }

    fn start_compiling(
        &self,
        compiler: &Path,
        flags: &[&String],
        is_urgent: bool,
    ) -> std::io::Result<()> {
        // The process keeps the lock as its stdin, so that no second one starts meanwhile.
        let lock = File::open(self.path(TEXT))?;
        lock.try_lock()?;
        log::debug!(
            "compiling {} ahead, since a second build starts with it",
            self.path(TEXT).display()
        );
        let niceness = if is_urgent { 0 } else { 19 };
        let script = format!(
            r#"nice -n {niceness} "$@" -MD -MF {INPUTS} -x c++-header {TEXT} -o unfinished && wc -c <unfinished >size && mv unfinished {COMPILED} || {{ rm -f unfinished; : >{FAILED}; }}"#
        );
        let mut command = Command::new("/bin/sh");
        command
            .args(["-c", &script, "sh"])
            .arg(compiler)
            .args(flags)
            .current_dir(&self.entry.folder)
            .env("TMPDIR", &self.entry.folder);
        let mut child = command
            .process_group(0)
            .stdin(lock)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        std::thread::Builder::new().spawn(move || child.wait()).map(drop)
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
