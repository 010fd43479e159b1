//! A process that stays up, and answers each line with a line.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use super::cancel::PATIENCE;
use super::handle::HelperHandle;
use super::link::Launch;
use super::{caught_signal, sys};
use crate::model::{Limits, Result};

/// The job's memory limit applies for as long as the process lives. Dropping this ends the process.
pub(super) struct Resident {
    pub env: Vec<(String, OsString)>,
    _helper: HelperHandle,
    requests: PipeWriter,
    replies: PipeReader,
}

impl Resident {
    pub(super) fn start(launch: Launch) -> Result<Self> {
        const FOR_EVER: Duration = Duration::from_secs(365 * 86_400);
        let launch = Launch { limits: Limits { time: FOR_EVER, ..launch.limits }, ..launch };
        let env = launch.env.clone();
        let mut helper = HelperHandle::spawn()?;
        let ((stdin, requests), (replies, stdout)) = (io::pipe()?, io::pipe()?);
        helper.start(
            launch,
            [stdin.as_fd(), stdout.as_fd(), File::options().write(true).open("/dev/null")?.as_fd()],
        )?;
        Ok(Self { env, _helper: helper, requests, replies })
    }

    /// `None` if it has died or takes too long, after which it is of no more use.
    pub(super) fn ask(&mut self, request: &str, patience: Duration) -> Option<String> {
        self.requests.write_all(format!("{request}\n").as_bytes()).ok()?;
        let deadline = Instant::now() + patience;
        // Not cancelled with the work at hand, since that would cost a new start.
        while caught_signal().is_none() {
            let left = deadline.checked_duration_since(Instant::now())?;
            if sys::readable([self.replies.as_fd()], left.min(PATIENCE)).ok()? == [true] {
                let mut reply = [0; 256];
                let len = self.replies.read(&mut reply).ok()?;
                return Some(str::from_utf8(&reply[..len]).ok()?.strip_suffix('\n')?.into());
            }
        }
        None
    }
}
