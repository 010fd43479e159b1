//! Byte strings of any size, held in bounded memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::os::unix::fs::FileExt;

use crate::base::text;

const CHUNK: usize = 128 << 10;
const IN_MEMORY: usize = 2 << 20;

#[derive(Debug)]
pub(crate) enum Blob {
    Memory(Vec<u8>),
    Disk {
        file: File,
        len: u64,
    },
    /// The first `len` bytes of `start`, then `rest`.
    Joined {
        start: Box<Blob>,
        len: u64,
        rest: Box<Blob>,
    },
}

impl Default for Blob {
    fn default() -> Self {
        Self::Memory(Vec::new())
    }
}

impl From<String> for Blob {
    fn from(text: String) -> Self {
        Self::Memory(text.into_bytes())
    }
}

impl Blob {
    pub(crate) fn len(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::Disk { len, .. } => *len,
            Self::Joined { len, rest, .. } => len + rest.len(),
        }
    }

    /// Clones the blob. Bytes on disk are shared rather than copied.
    pub(crate) fn share(&self) -> io::Result<Self> {
        Ok(match self {
            Self::Memory(bytes) => Self::Memory(bytes.clone()),
            Self::Disk { file, len } => Self::Disk { file: file.try_clone()?, len: *len },
            Self::Joined { start, len, rest } => Self::Joined {
                start: Box::new(start.share()?),
                len: *len,
                rest: Box::new(rest.share()?),
            },
        })
    }

    /// An unbuffered reader.
    pub(crate) fn cursor(&self, offset: u64) -> impl Read + '_ {
        Cursor { blob: self, offset }
    }

    /// Readers are independent of each other, and of any child that has the file as its stdin.
    pub(crate) fn reader(&self, offset: u64) -> impl BufRead + '_ {
        let capacity = self.len().saturating_sub(offset).clamp(1, CHUNK as u64);
        BufReader::with_capacity(capacity as usize, self.cursor(offset))
    }

    /// Up to `len` bytes from `offset`.
    pub(crate) fn slice(&self, offset: u64, len: u64) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; len.min(self.len().saturating_sub(offset)) as usize];
        self.cursor(offset).read_exact(&mut bytes)?;
        Ok(bytes)
    }

    pub(crate) fn to_vec(&self) -> io::Result<Vec<u8>> {
        self.slice(0, self.len())
    }

    /// Visits the bytes from `offset` on, a chunk at a time, for as long as `visit` returns true.
    pub(crate) fn scan(
        &self,
        offset: u64,
        mut visit: impl FnMut(&[u8]) -> io::Result<bool>,
    ) -> io::Result<()> {
        let mut reader = self.reader(offset);
        loop {
            let chunk = reader.fill_buf()?;
            let len = chunk.len();
            if len == 0 || !visit(chunk)? {
                return Ok(());
            }
            reader.consume(len);
        }
    }

    /// Copies the bytes to an unnamed file, rewound so that it can be a child's stdin. Small
    /// contents reuse the file in `spare`, which is cheaper than making a new one each time.
    pub(crate) fn to_file(&self, spare: &mut Option<File>) -> io::Result<File> {
        let mut file = match self {
            Self::Memory(bytes) if bytes.len() <= IN_MEMORY => {
                let file = spare.take().map_or_else(memory_file, Ok)?;
                file.write_all_at(bytes, 0)?;
                file.set_len(self.len())?;
                spare.insert(file).try_clone()?
            }
            _ => {
                let mut file = tempfile::tempfile()?;
                io::copy(&mut self.reader(0), &mut file)?;
                file
            }
        };
        file.rewind()?;
        Ok(file)
    }

    /// Copies the bytes to a temporary file, which is removed when the returned path is dropped.
    pub(crate) fn to_temp_path(&self) -> io::Result<tempfile::TempPath> {
        let mut file = tempfile::NamedTempFile::with_prefix("judge-")?;
        io::copy(&mut self.reader(0), &mut file)?;
        Ok(file.into_temp_path())
    }

    pub(crate) fn hash(&self) -> io::Result<blake3::Hash> {
        Ok(blake3::Hasher::new().update_reader(self.reader(0))?.finalize())
    }

    /// The first and last lines, for display.
    pub(crate) fn excerpt(&self, lines: (usize, usize)) -> io::Result<String> {
        const KEPT: u64 = 32 << 10;
        let end = self.len().saturating_sub(KEPT).max(KEPT);
        Ok(text::excerpt(&self.slice(0, KEPT)?, end - KEPT, &self.slice(end, KEPT)?, lines))
    }
}

fn memory_file() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    if let Ok(file) = rustix::fs::memfd_create("input", rustix::fs::MemfdFlags::CLOEXEC) {
        return Ok(file.into());
    }
    tempfile::tempfile()
}

struct Cursor<'a> {
    blob: &'a Blob,
    offset: u64,
}

impl Read for Cursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.blob.len().saturating_sub(self.offset).min(buffer.len() as u64) as usize;
        match self.blob {
            _ if len == 0 => {}
            Blob::Memory(bytes) => {
                buffer[..len].copy_from_slice(&bytes[self.offset as usize..][..len])
            }
            Blob::Disk { file, .. } => file.read_exact_at(&mut buffer[..len], self.offset)?,
            Blob::Joined { start, len: split, rest } => {
                let (first, second) = buffer[..len]
                    .split_at_mut(split.saturating_sub(self.offset).min(len as u64) as usize);
                start.cursor(self.offset).read_exact(first)?;
                rest.cursor(self.offset.saturating_sub(*split)).read_exact(second)?;
            }
        }
        self.offset += len as u64;
        Ok(len)
    }
}

/// Collects written bytes into a [`Blob`]. They stay in memory at first, and move to an unnamed
/// file once they are many.
#[derive(Default)]
pub(crate) struct Spool {
    bytes: Vec<u8>,
    file: Option<BufWriter<File>>,
}

impl Spool {
    pub(crate) fn finish(self) -> io::Result<Blob> {
        let Some(file) = self.file else { return Ok(Blob::Memory(self.bytes)) };
        let mut file = file.into_inner()?;
        Ok(Blob::Disk { len: file.stream_position()?, file })
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.file.is_none() && self.bytes.len() + bytes.len() > IN_MEMORY {
            let file = self.file.insert(BufWriter::with_capacity(CHUNK, tempfile::tempfile()?));
            file.write_all(&std::mem::take(&mut self.bytes))?;
        }
        match &mut self.file {
            Some(file) => file.write(bytes),
            None => self.bytes.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
