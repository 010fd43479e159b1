//! What a job in the sandbox may reach. `sys/sandbox` has the kernel enforce it.

use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::base::Error;
use crate::base::files::{self, Walk};

pub(crate) const MOST_PROCESSES: usize = 256;
pub(crate) const MOST_THREADS: usize = 4096;
pub(crate) const MOST_FILES: usize = 20_000;

/// Each path stands for a file, or for a folder with all that is in it. A path that doesn't exist
/// is ignored.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Access {
    pub readable: Vec<PathBuf>,
    /// The runner adds a job's private folder, and the folder of the files that it hands to the job.
    pub writable: Vec<PathBuf>,
    /// The one of those in which a solution runs.
    pub working_folder: Option<PathBuf>,
    /// The limit on the total size of the files that the job writes.
    pub most_bytes: u64,
}

impl Access {
    /// Makes the programs that the job wrote executable. Without a supervisor, the job's own
    /// changes of modes have no effect, so its linker couldn't.
    pub(super) fn mark_programs(&self) {
        let is_program = |path: &PathBuf| match files::first_bytes(path, 17)[..] {
            // The 17th byte tells an executable from an object file.
            [0x7f, b'E', b'L', b'F', .., 2 | 3] | [b'#', b'!', ..] => true,
            _ => false,
        };
        let entries =
            self.writable.iter().flat_map(|folder| Walk::new(folder).keeping_links().entries());
        let plain =
            entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path());
        for path in plain.filter(is_program) {
            let _ = std::fs::set_permissions(path, PermissionsExt::from_mode(0o755));
        }
    }
}

pub(super) fn unavailable(cause: &str) -> Error {
    Error::new(
        format!("this system can't confine programs: {cause}"),
        "use Linux 5.15 or later with Landlock turned on, or pass --no-sandbox if you trust the code",
    )
}
