//! Reads a text as gaps of white space and words.

use std::io::{self, BufRead, Read};

use crate::base::files::Blob;
use crate::base::{Comparison, Mode};

/// Longer words come in pieces, and longer gaps as a digest.
const LONGEST: usize = 64 << 10;

/// As C's `isspace`; Rust's `is_ascii_whitespace` leaves out the vertical tab.
pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

#[derive(Default, PartialEq)]
pub(super) struct Gap {
    /// Zero in exact mode, where line ends are blanks like any other.
    pub line_ends: u64,
    /// What follows the last line end.
    blanks: Vec<u8>,
}

pub(super) struct Scanner<'a> {
    pub blob: &'a Blob,
    reader: Box<dyn BufRead + 'a>,
    offset: u64,
    mode: Mode,
    pub gap: Gap,
    pub gap_start: u64,
    /// Empty at the end of the text.
    pub word: Vec<u8>,
    pub word_start: u64,
    follows_piece: bool,
}

impl<'a> Scanner<'a> {
    pub(super) fn new(blob: &'a Blob, rules: &Comparison) -> io::Result<Self> {
        let mode = rules.mode;
        let offset =
            if !rules.is_verbatim() && blob.slice(0, 3)? == "\u{feff}".as_bytes() { 3 } else { 0 };
        let reader = Box::new(blob.reader(offset));
        let (gap, word) = Default::default();
        Ok(Self {
            blob,
            reader,
            offset,
            mode,
            gap,
            gap_start: 0,
            word,
            word_start: 0,
            follows_piece: false,
        })
    }

    /// Reads the next gap and word.
    pub(super) fn advance(&mut self) -> io::Result<()> {
        self.follows_piece = self.word.len() == LONGEST;
        self.gap_start = self.offset;
        self.read_gap()?;
        self.word_start = self.offset;
        self.word.clear();
        loop {
            let chunk = self.reader.fill_buf()?;
            let room = &chunk[..chunk.len().min(LONGEST - self.word.len())];
            let len = room.iter().position(|&byte| is_space(byte)).unwrap_or(room.len());
            self.word.extend_from_slice(&room[..len]);
            let is_done = len == 0 || len < chunk.len();
            self.consume(len);
            if is_done {
                return Ok(());
            }
        }
    }

    fn read_gap(&mut self) -> io::Result<()> {
        self.gap.line_ends = 0;
        self.gap.blanks.clear();
        let mut after_cr = false;
        loop {
            let chunk = self.reader.fill_buf()?;
            let len = chunk.iter().position(|&byte| !is_space(byte)).unwrap_or(chunk.len());
            for &byte in &chunk[..len] {
                if self.mode != Mode::Exact && matches!(byte, b'\n' | b'\r') {
                    self.gap.line_ends += u64::from(!(after_cr && byte == b'\n'));
                    self.gap.blanks.clear();
                } else {
                    self.gap.blanks.push(byte);
                }
                if self.gap.blanks.len() == LONGEST {
                    self.gap.blanks = blake3::hash(&self.gap.blanks).as_bytes().to_vec();
                }
                after_cr = byte == b'\r';
            }
            let is_done = len == 0 || len < chunk.len();
            self.consume(len);
            if is_done {
                return Ok(());
            }
        }
    }

    fn consume(&mut self, len: usize) {
        self.reader.consume(len);
        self.offset += len as u64;
    }

    pub(super) fn continues_word(&self) -> bool {
        self.follows_piece && self.gap_start == self.word_start
    }

    pub(super) fn is_piece(&self) -> bool {
        self.continues_word() || self.word.len() == LONGEST
    }

    /// The offset just past this many of the gap's line ends.
    pub(super) fn after_line_ends(&self, mut count: u64) -> io::Result<u64> {
        let mut offset = self.gap_start;
        let mut bytes = self.blob.reader(offset).bytes().map_while(Result::ok).peekable();
        while count > 0 {
            let Some(byte) = bytes.next() else { break };
            offset += 1;
            count -= u64::from(byte == b'\n' || (byte == b'\r' && bytes.peek() != Some(&b'\n')));
        }
        Ok(offset)
    }

    /// Passes over what both sides have next byte for byte, up to the end of its last whole word.
    pub(super) fn skip_common(left: &mut Self, right: &mut Self) -> io::Result<()> {
        const BLOCK: usize = 64;
        let (a, b) = (left.reader.fill_buf()?, right.reader.fill_buf()?);
        let blocks = a.as_chunks::<BLOCK>().0.iter().zip(b.as_chunks::<BLOCK>().0);
        let common = &a[..blocks.take_while(|(a, b)| a == b).count() * BLOCK];
        if let Some(last) =
            common.windows(2).rposition(|pair| !is_space(pair[0]) && is_space(pair[1]))
        {
            for side in [left, right] {
                side.consume(last + 1);
                side.word.clear();
            }
        }
        Ok(())
    }
}
