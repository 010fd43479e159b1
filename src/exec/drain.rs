//! Moves a program's output from its pipes to sinks.

use std::io::{self, PipeReader, Read};
use std::time::Duration;

use super::{Sink, sys};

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
