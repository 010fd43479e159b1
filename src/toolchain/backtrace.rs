//! Finds the user's line in a native backtrace.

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
        places.text().lines().find_map(|place| {
            let (file, line) = place.split(' ').next()?.rsplit_once(':')?;
            let (_, original) =
                self.aliases.iter().find(|(copy, _)| copy.ends_with(&format!("/{file}")))?;
            line.parse::<u32>()
                .ok()
                .filter(|&line| line > 0)
                .map(|line| format!("{original}:{line}"))
        })
    }
}
