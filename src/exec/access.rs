//! What a job in the sandbox may reach. `sys/sandbox` has the kernel enforce it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::base::Error;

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
    /// The limit on the total size of the files that the job writes.
    pub most_bytes: u64,
}

pub(super) fn unavailable(cause: &str) -> Error {
    Error::new(
        format!("this system can't confine programs: {cause}"),
        "use Linux 6.12 or later with Landlock turned on, or pass --no-sandbox if you trust the code",
    )
}
