//! The socket between the judge and a helper: messages, with open files attached.

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags};
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Access, Outcome, Stop};
use crate::base::{Limits, text};

/// What a helper needs to know of a job.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Launch {
    pub words: Vec<OsString>,
    pub folder: PathBuf,
    pub access: Option<Access>,
    /// The job writes only in temporary folders. The helper takes that limit on itself, once.
    pub limits_writes: bool,
    pub env: Vec<(String, OsString)>,
    pub limits: Limits,
    pub partner: Option<Partner>,
    /// The job is a server that stays up for many runs. The judge itself checks each run against
    /// the limits.
    pub is_server: bool,
    /// Temporary files, which the helper removes if the judge is killed.
    pub scratch: Option<PathBuf>,
}

impl Launch {
    pub(super) fn log(&self, role: &str, ending: &dyn Display) {
        let words = || Vec::from_iter(self.words.iter().map(text::shell_word)).join(" ");
        log::debug!("ran the {role} `{}` in {}: {ending}", words(), self.folder.display());
    }
}

/// The processes that a job in a dialogue waits for. While they are at work, the job's wall time
/// doesn't count.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Partner {
    /// The other side's helper process, and the judge's thread between the two.
    pub helper: i32,
    pub relay: i32,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Instruction<L = Launch> {
    /// Comes with stdin, stdout and stderr, and gets one reply.
    Start(L),
    /// Like `Start`, but repeats the last launch. Most runs do, and this spares both sides the
    /// encoding.
    Again,
    /// Gets no reply of its own, and is ignored if the job has ended already.
    Stop(Stop),
    /// The judge is done with this helper. A socket that closes without it means that the judge was killed.
    Quit,
}

/// Why a program didn't start.
#[derive(Serialize, Deserialize)]
pub(super) enum StartError {
    NoSandbox(String),
    Other(String),
}

pub(super) type LaunchResult = Result<Outcome, StartError>;

const SPACE: usize = rustix::cmsg_space!(ScmRights(3));

pub(super) struct Link(pub UnixStream);

impl Link {
    pub(super) fn send(
        &self,
        message: &impl Serialize,
        files: &[BorrowedFd<'_>],
    ) -> io::Result<()> {
        let mut frame = Vec::with_capacity(1024);
        frame.extend([0; 4]);
        serde_json::to_writer(&mut frame, message)?;
        let len = (frame.len() - 4) as u32;
        frame[..4].copy_from_slice(&len.to_ne_bytes());

        let mut space = [MaybeUninit::uninit(); SPACE];
        let mut attached = SendAncillaryBuffer::new(&mut space);
        if !files.is_empty() {
            attached.push(SendAncillaryMessage::ScmRights(files));
        }
        let sent = rustix::io::retry_on_intr(|| {
            rustix::net::sendmsg(
                &self.0,
                &[IoSlice::new(&frame)],
                &mut attached,
                SendFlags::empty(),
            )
        })?;
        (&self.0).write_all(&frame[sent..])
    }

    /// Fails once the other side is gone.
    pub(super) fn receive<T: DeserializeOwned>(&self) -> io::Result<(T, Vec<OwnedFd>)> {
        let mut len = [0; 4];
        let mut space = [MaybeUninit::uninit(); SPACE];
        let mut attached = RecvAncillaryBuffer::new(&mut space);
        #[cfg(target_os = "linux")]
        let flags = RecvFlags::CMSG_CLOEXEC;
        #[cfg(not(target_os = "linux"))]
        let flags = RecvFlags::empty();
        let received = rustix::io::retry_on_intr(|| {
            rustix::net::recvmsg(&self.0, &mut [IoSliceMut::new(&mut len)], &mut attached, flags)
        })?;
        let mut files = Vec::new();
        for message in attached.drain() {
            if let RecvAncillaryMessage::ScmRights(received) = message {
                files.extend(received);
            }
        }
        for file in files.iter().filter(|_| flags.is_empty()) {
            rustix::io::fcntl_setfd(file, rustix::io::FdFlags::CLOEXEC)?;
        }
        (&self.0).read_exact(&mut len[received.bytes..])?;
        let mut body = vec![0; u32::from_ne_bytes(len) as usize];
        (&self.0).read_exact(&mut body)?;
        Ok((serde_json::from_slice(&body)?, files))
    }
}

impl AsFd for Link {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
