//! Patterns for what runtimes write to stderr as they fail. They hold for sources and for commands
//! alike.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::base::text;
use crate::exec::Log;

pub(super) struct Pattern(LazyLock<Regex>);

fn any_of(patterns: &[&str]) -> Regex {
    Regex::new(&format!("(?m){}", patterns.join("|"))).expect("the patterns are valid")
}

impl Pattern {
    /// The first line that matches.
    pub(super) fn find(&self, stderr: &Log) -> Option<String> {
        let text = Some(stderr.text()).filter(|text| !text.is_empty())?;
        let found = self.0.captures(&text)?;
        let at = found.iter().flatten().last()?.start();
        let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
        Some(text::brief(text::first_line(&text[start..]).trim(), 300))
    }
}

/// An allocation was refused, by the system or by a runtime that knows the memory limit.
pub(super) static OUT_OF_MEMORY: Pattern = Pattern(LazyLock::new(|| {
    any_of(&[
        r"^(?:terminate called|libc\+\+abi).*std::bad_alloc",
        r"^[\w.]*MemoryError\b.*\s*\z",
        r"^memory allocation of \d+ bytes failed",
        r"^fatal error: (?:runtime: )?(?:out of memory|cannot allocate memory)",
        r"java\.lang\.OutOfMemoryError(?:$|: [^u])",
        r"JavaScript heap out of memory|RangeError: Array buffer allocation failed",
        r"^Out of memory\.|System\.OutOfMemoryException",
    ])
}));

/// Another thread than the main one has died, which leaves the exit code at 0.
pub(super) static DEAD_THREAD: Pattern = Pattern(LazyLock::new(|| {
    any_of(&[
        r#"^Exception in thread ""#,
        r"^Exception in thread .*:\nTraceback .*\n(?:[ \t].*\n)*(.)",
        r"^thread '.*' (?:\(\d+\) )?panicked at",
    ])
}));

/// A run-time check has found a fault. Some let the program go on, and exit with 0.
pub(super) static SANITIZER: Pattern = Pattern(LazyLock::new(|| {
    any_of(&[
        r"^\S.*:\d+:\d+: runtime error: ",
        r"^(?:==\d+== ?ERROR|(?:==\d+==)?WARNING): (?:Address|Leak|Memory|Thread|UndefinedBehavior)Sanitizer: ",
        r"^WARNING: DATA RACE$",
    ])
}));

/// A sanitizer has run out of room, or couldn't start, which says nothing of the program.
pub(super) static SANITIZER_GAVE_UP: Pattern = Pattern(LazyLock::new(|| {
    any_of(&[
        r"Sanitizer:? (?:stack-overflow|out.of.memory|allocator is out|requested allocation size|failed to|CHECK failed)",
        r"^==\d+==(?:Shadow memory range|ReserveShadowMemoryRange|ASan runtime)",
    ])
}));

pub(super) static NEEDS_PYPY: Pattern = Pattern(LazyLock::new(|| {
    any_of(&[r"^ModuleNotFoundError: No module named '(?:pypyjit|__pypy__)'"])
}));

/// A program has crashed in a runtime that then exits with 1 or 2, as a checker does to reject.
pub(super) static CRASH: Pattern = Pattern(LazyLock::new(|| {
    any_of(&[
        r"^Traceback \(most recent call",
        r"^(?:Syntax|Indentation|Tab)Error: ",
        r"^\S+: can't open file",
        "^Exception in thread ",
        "^Error: Could not find or load",
        r"^Node\.js v\d",
        "^panic: ",
        "^Unhandled [Ee]xception",
    ])
}));

/// The runtime never got to the program's own code, or the machine refused it what any program needs.
pub(super) static BROKEN_RUNTIME: Pattern = Pattern(LazyLock::new(|| {
    any_of(&[
        r"error while loading shared libraries",
        r"version `(?:GLIBC|GLIBCXX|CXXABI)_.*' not found",
        r"^Error occurred during initialization of (?:VM|boot layer)",
        r"^Error: Could not create the Java Virtual Machine",
        r"java\.lang\.UnsupportedClassVersionError",
        r"^Fatal Python error: (?:init_|Py_Initialize|Failed to import encodings)",
        r"^\S*node: (?:bad option|.* is not allowed in NODE_OPTIONS)",
        r"^Failed to create CoreCLR|^You must install or update \.NET",
    ])
}));

/// The JVM has found a `main`, but not one that it can start.
pub(super) static UNFIT_MAIN: Pattern = Pattern(LazyLock::new(|| {
    any_of(&[
        r"^Error: (?:Main method (?:not found|is not static|must return)|no non-private zero argument constructor)",
    ])
}));

/// The machine lacks what the program may fairly have counted on.
pub(super) static MACHINE_FAULT: Pattern = Pattern(LazyLock::new(|| {
    any_of(&[
        r"^ModuleNotFoundError: No module named",
        r"^Error(?: \[ERR_MODULE_NOT_FOUND\])?: Cannot find (?:module|package) '[^./]",
        r"unable to create (?:new )?native thread|can't start new thread|failed to create new OS thread",
        r"No space left on device|Disk quota exceeded",
    ])
}));

/// The system has refused something, with one of the errors that the sandbox gives.
pub(super) static DENIAL: Pattern = Pattern(LazyLock::new(|| any_of(&[DENIED])));

pub(crate) const DENIED: &str = r"(?i:permission denied|operation not (?:permitted|supported)|cross-device link|function not implemented)|AccessDenied|\bEACCES\b|\bEPERM\b";
