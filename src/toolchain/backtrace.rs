//! Finds the user's line in a backtrace.

use std::ffi::OsStr;

use super::Program;
use crate::base::Limits;
use crate::base::files::Blob;
use crate::base::text::regex;
use crate::exec::{Folder, Job, Log, Role, Runner};

/// After the signal handler's frame and the kernel's, this one is the faulting instruction itself.
/// The others are return addresses, which lie just past their calls.
const FAULTING_FRAME: usize = 2;

impl Program {
    /// Gives a place such as `mine.cpp:12`, from the lines of glibc's `backtrace_symbols_fd`. It needs
    /// binutils.
    pub(crate) fn source_line(&self, backtrace: &str, runner: &mut dyn Runner) -> Option<String> {
        let offset = regex(r"\(\+0x([0-9a-f]+)\)");
        let frames = backtrace.lines().filter(|line| !line.is_empty()).enumerate();
        let addresses = frames
            .filter(|(_, line)| line.starts_with(&*self.executable.to_string_lossy()))
            .filter_map(|(i, line)| {
                let address = u64::from_str_radix(&offset.captures(line)?[1], 16).ok()?;
                Some(format!("{:x}", address.saturating_sub(u64::from(i != FAULTING_FRAME))).into())
            });
        let tool = crate::base::files::find_executable(OsStr::new("addr2line"), &self.home)?;
        let words = [tool.into(), "-sie".into(), self.executable.clone().into()]
            .into_iter()
            .chain(addresses)
            .collect();
        let job = Job::new(Role::Build, words, Folder::Real(self.home.clone()), Limits::default());
        let job = self.confine(job);
        let mut places = Log::default();
        runner.run(&job, &Blob::default(), &mut places).ok()?;
        self.place_in(&places.text())
    }

    /// The innermost place in the user's files that a stack trace or a report names.
    pub(crate) fn place_in(&self, trace: &str) -> Option<String> {
        // Only file names are compared, since the build's folder had another name while it was
        // compiled.
        let files = self.aliases.iter().filter(|(copy, _)| copy.starts_with('/'));
        let places = files.flat_map(|(copy, original)| {
            let name = regex_lite::escape(copy.rsplit('/').next().unwrap_or(copy));
            let place = format!(r#"(?:^|[\s/("]){name}(?::|:line |", line )([1-9]\d*)"#);
            let lines =
                Vec::from_iter(regex(&place).captures_iter(trace).filter_map(|found| found.get(1)));
            lines
                .into_iter()
                .map(move |line| (line.start(), format!("{original}:{}", line.as_str())))
        });
        let is_innermost_last = trace.contains("(most recent call last)");
        Some(if is_innermost_last { places.max() } else { places.min() }?.1)
    }
}
