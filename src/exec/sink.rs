//! Reads a program's output from its pipes, and keeps it in bounded memory.

use std::io::{self, PipeReader, Read, Write};
use std::time::Duration;

use super::sys;
use crate::base::files::{Blob, Spool};
use crate::base::text;

pub(crate) trait Sink {
    /// Returns false once the output limit is passed.
    fn take(&mut self, bytes: &[u8]) -> io::Result<bool>;
}

/// Text that marks a sanitizer's report, which must be kept wherever it stands in a stream.
const SANITIZER_MARKS: [&[u8]; 3] = [b": runtime error: ", b"Sanitizer: ", b"WARNING: DATA RACE"];

/// Keeps the start and the end of a stream of any length, and the first lines of sanitizers between
/// them.
#[derive(Debug, Default)]
pub(crate) struct Log {
    start: Vec<u8>,
    dropped: u64,
    end: Vec<u8>,
}

impl Log {
    /// A stream of up to this many bytes is always kept whole.
    pub(crate) const KEPT: usize = 16 << 10;

    /// The length of the whole stream, including the bytes that were dropped.
    pub(crate) fn total(&self) -> u64 {
        (self.start.len() + self.end.len()) as u64 + self.dropped
    }

    pub(crate) fn push(&mut self, bytes: &[u8]) {
        let (first, rest) =
            bytes.split_at(bytes.len().min(Self::KEPT.saturating_sub(self.start.len())));
        self.start.extend(first);
        self.end.extend(rest);
        if self.end.len() > 2 * Self::KEPT {
            let cut = self.end.len() - Self::KEPT;
            let saved = self.save_sanitizer_line(cut);
            self.dropped += self.end.drain(..cut).len().saturating_sub(saved) as u64;
        }
    }

    /// Saves a sanitizer's line that would be lost when `end` is cut there, by copying it to
    /// `start`. Returns its length.
    fn save_sanitizer_line(&mut self, cut: usize) -> usize {
        let Some(at) =
            SANITIZER_MARKS.iter().filter_map(|mark| memchr::memmem::find(&self.end, mark)).min()
        else {
            return 0;
        };
        let from = memchr::memrchr(b'\n', &self.end[..at]).map_or(0, |at| at + 1);
        let to =
            memchr::memchr(b'\n', &self.end[at..]).map_or(self.end.len(), |offset| at + offset);
        if from >= cut || self.start.len() + (to - from) > 2 * Self::KEPT {
            return 0;
        }
        let line = [b"\n", &self.end[from..to], b"\n"].concat();
        self.start.extend(&line);
        line.len()
    }

    /// The first and last lines, for display.
    pub(crate) fn excerpt(&self, lines: (usize, usize)) -> String {
        text::excerpt(&self.start, self.dropped, &self.end, lines)
    }

    /// A copy in which the first text of each pair is replaced by the second. It takes one pass,
    /// and earlier pairs win.
    pub(crate) fn replacing(&self, pairs: &[(String, String)]) -> Self {
        let replace = |mut rest: &[u8]| {
            let mut replaced = Vec::new();
            while let Some(&byte) = rest.first() {
                match pairs
                    .iter()
                    .find(|(old, _)| !old.is_empty() && rest.starts_with(old.as_bytes()))
                {
                    Some((old, new)) => {
                        replaced.extend(new.as_bytes());
                        rest = &rest[old.len()..];
                    }
                    None => {
                        replaced.push(byte);
                        rest = &rest[1..];
                    }
                }
            }
            replaced
        };
        Self { start: replace(&self.start), dropped: self.dropped, end: replace(&self.end) }
    }

    /// What was kept, as text.
    pub(crate) fn text(&self) -> String {
        String::from_utf8_lossy(&[&self.start[..], &self.end].concat()).into_owned()
    }
}

impl Sink for Log {
    fn take(&mut self, bytes: &[u8]) -> io::Result<bool> {
        self.push(bytes);
        Ok(true)
    }
}

/// Keeps a whole stream, up to a limit. While it equals the likely output, nothing is stored, so a
/// right answer of any size costs one pass and no space.
pub(crate) struct Capture<'a> {
    room: u64,
    likely: Option<&'a Blob>,
    matched: u64,
    rest: Option<Spool>,
    window: Vec<u8>,
}

impl<'a> Capture<'a> {
    pub(crate) fn new(limit: u64, likely: Option<&'a Blob>) -> Self {
        Self { room: limit, likely, matched: 0, rest: None, window: Vec::new() }
    }

    /// Whether the stream equals the likely output, byte for byte.
    pub(crate) fn is_as_likely(&self) -> bool {
        self.rest.is_none() && self.likely.is_some_and(|likely| likely.len() == self.matched)
    }

    pub(crate) fn finish(self) -> io::Result<Blob> {
        let rest = self.rest.unwrap_or_default().finish()?;
        let Some(likely) = self.likely.filter(|_| self.matched > 0) else { return Ok(rest) };
        Ok(Blob::Joined {
            start: Box::new(likely.share()?),
            len: self.matched,
            rest: Box::new(rest),
        })
    }
}

impl Sink for Capture<'_> {
    fn take(&mut self, bytes: &[u8]) -> io::Result<bool> {
        let fits = bytes.len() as u64 <= self.room;
        let bytes = if fits { bytes } else { &bytes[..self.room as usize] };
        self.room -= bytes.len() as u64;
        if let (None, Some(likely)) = (&self.rest, self.likely) {
            self.window.resize(bytes.len(), 0);
            if likely.cursor(self.matched).read_exact(&mut self.window).is_ok()
                && self.window == bytes
            {
                self.matched += bytes.len() as u64;
                return Ok(fits);
            }
        }
        self.rest.get_or_insert_default().write_all(bytes)?;
        Ok(fits)
    }
}

/// For this long the judge waits only for the end of a run. A short run then wakes the judge once, and
/// its output waits in the pipe.
pub(super) const HEAD_START: Duration = Duration::from_millis(2);

/// What a pipe holds by default.
const PIPE_SIZE: usize = 64 << 10;

/// Reads pipes through one reusable buffer. Each method returns false once the sink is full.
pub(super) struct Drain {
    buffer: Vec<u8>,
}

impl Default for Drain {
    fn default() -> Self {
        Self { buffer: vec![0; PIPE_SIZE] }
    }
}

impl Drain {
    /// Reads once from a pipe that is ready.
    pub(super) fn once(&mut self, pipe: &PipeReader, sink: &mut dyn Sink) -> io::Result<bool> {
        self.at_least(1, pipe, sink)
    }

    /// Reads all that the pipe holds now.
    pub(super) fn all(&mut self, pipe: &PipeReader, sink: &mut dyn Sink) -> io::Result<bool> {
        self.at_least(rustix::io::ioctl_fionread(pipe)? as usize, pipe, sink)
    }

    fn at_least(
        &mut self,
        mut left: usize,
        mut pipe: &PipeReader,
        sink: &mut dyn Sink,
    ) -> io::Result<bool> {
        let mut fits = true;
        while left > 0 {
            let len = pipe.read(&mut self.buffer)?;
            fits &= sink.take(&self.buffer[..len])?;
            left = left.saturating_sub(len.max(1));
            if len == PIPE_SIZE {
                sys::widen_pipe(pipe);
                self.buffer.resize(4 * PIPE_SIZE, 0);
            }
        }
        Ok(fits)
    }
}
