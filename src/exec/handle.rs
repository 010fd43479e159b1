//! The judge's handle on a helper process.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use super::folder::COPYING;
use super::link::{Instruction, Launch, LaunchResult, Link, StartError};
use super::{Job, Outcome, Stop, access, helper, scratch, sys};
use crate::base::{Error, Result};

/// A helper process. Dropping it ends its job, and waits until that is done.
pub(super) struct HelperHandle {
    link: Link,
    process: Child,
    last: Option<Launch>,
}

impl HelperHandle {
    pub(super) fn spawn() -> Result<Self> {
        let spawn = || {
            let _no_copying = COPYING.write();
            let (ours, theirs) = UnixStream::pair()?;
            let mut command = Command::new(sys::own_binary()?);
            // In a group of its own, the helper survives whatever is sent to the judge's group.
            command.arg0("case-runner").arg(helper::ARGUMENT).process_group(0);
            let process = command
                .stdin(OwnedFd::from(theirs))
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()?;
            Ok(Self { link: Link(ours), process, last: None })
        };
        spawn().map_err(|error| Error::io("start a helper process", &error))
    }

    pub(super) fn id(&self) -> i32 {
        self.process.id() as i32
    }

    /// A helper that has run a job keeps that job's limits on files.
    pub(super) fn can_run(&self, job: &Job) -> bool {
        self.last.as_ref().is_none_or(|last| {
            (last.access.is_some(), last.limits_writes)
                == (job.access.is_some(), job.limits_writes())
        })
    }

    pub(super) fn start(&mut self, launch: Launch, stdio: [BorrowedFd<'_>; 3]) -> Result<()> {
        let request = if self.last.as_ref() == Some(&launch) {
            Instruction::Again
        } else {
            Instruction::Start(&launch)
        };
        let sent = self.link.send(&request, &stdio);
        self.last = Some(launch);
        sent.map_err(lost)
    }

    /// A failure to send is ignored here, because [`Self::outcome`] reports a helper that is gone.
    pub(super) fn stop(&self, reason: Stop) {
        let _ = self.link.send(&Instruction::<Launch>::Stop(reason), &[]);
    }

    /// Waits for the end of the job.
    pub(super) fn outcome(&self, job: &Job) -> Result<Outcome> {
        let (reply, _) = self.link.receive::<LaunchResult>().map_err(lost)?;
        if let Some(launch) = &self.last {
            launch.log(
                job.role.name(),
                &match &reply {
                    Ok(outcome) => outcome as &dyn std::fmt::Display,
                    Err(StartError::NoSandbox(cause) | StartError::Other(cause)) => cause,
                },
            );
        }
        let next_step = "check that it is a program for this system, or a script whose #! line names one and ends in LF, not CRLF";
        let hint =
            if job.access.is_some() { ", and that the sandbox lets it read that" } else { "" };
        reply.map_err(|unstarted| match unstarted {
            StartError::NoSandbox(cause) => access::unavailable(&cause),
            StartError::Other(cause) => {
                Error::new(format!("can't start it: {cause}"), format!("{next_step}{hint}"))
                    .at(Path::new(&scratch::resolve(&job.words[0], Path::new(""))))
            }
        })
    }
}

fn lost(error: io::Error) -> Error {
    let cause = format!("the helper process that runs programs has died ({error})");
    Error::new(
        cause,
        "check that the program doesn't kill its parent, and that the machine has memory left",
    )
}

impl AsFd for HelperHandle {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.link.as_fd()
    }
}

impl Drop for HelperHandle {
    fn drop(&mut self) {
        let _ = self.link.send(&Instruction::<Launch>::Quit, &[]);
        let _ = self.link.0.shutdown(std::net::Shutdown::Both);
        let _ = self.process.wait();
    }
}
