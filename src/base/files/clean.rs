//! Repairs text that was saved on another system: marked UTF-16, a byte-order mark, CR in line ends.

use std::io::{self, Write};

use encoding_rs::{DecoderResult, Encoding, UTF_8};

use super::{Blob, Spool};

const BOM: &[u8] = "\u{feff}".as_bytes();

/// Converts UTF-16 that has a byte-order mark to UTF-8. Anything else stays as it is, and so does
/// broken UTF-16.
pub(crate) fn decode_utf16(blob: Blob) -> io::Result<Blob> {
    let encoding = match Encoding::for_bom(&blob.slice(0, 3)?) {
        Some((encoding, _)) if encoding != UTF_8 => encoding,
        _ => return Ok(blob),
    };
    let mut decoder = encoding.new_decoder_with_bom_removal();
    let mut spool = Spool::default();
    let mut decode = |chunk: &[u8], last: bool| {
        let mut text = String::with_capacity(chunk.len() * 2 + 16);
        let (result, _) = decoder.decode_to_string_without_replacement(chunk, &mut text, last);
        spool.write_all(text.as_bytes())?;
        io::Result::Ok(result == DecoderResult::InputEmpty && !text.contains('\0'))
    };
    let mut is_text = true;
    blob.scan(0, |chunk| {
        is_text = decode(chunk, false)?;
        Ok(is_text)
    })?;
    if is_text && decode(b"", true)? { spool.finish() } else { Ok(blob) }
}

/// Converts the text to UTF-8 with LF line ends and no byte-order mark. Data that holds a NUL is
/// binary, and stays unchanged.
pub(crate) fn clean(blob: Blob) -> io::Result<Blob> {
    let (mut is_first, mut is_clean) = (true, true);
    blob.scan(0, |chunk| {
        let is_marked = std::mem::take(&mut is_first) && Encoding::for_bom(chunk).is_some();
        is_clean = !is_marked && memchr::memchr(b'\r', chunk).is_none();
        Ok(is_clean)
    })?;
    if is_clean {
        return Ok(blob);
    }
    let blob = decode_utf16(blob)?;
    let start = if blob.slice(0, 3)? == BOM { 3 } else { 0 };
    let mut spool = Spool::default();
    let (mut is_text, mut after_cr) = (true, false);
    blob.scan(start, |chunk| {
        is_text = memchr::memchr(0, chunk).is_none();
        for piece in chunk.split_inclusive(|&byte| byte == b'\r') {
            let piece = if after_cr { piece.strip_prefix(b"\n").unwrap_or(piece) } else { piece };
            after_cr = piece.ends_with(b"\r");
            spool.write_all(&piece[..piece.len() - usize::from(after_cr)])?;
            if after_cr {
                spool.write_all(b"\n")?;
            }
        }
        Ok(is_text)
    })?;
    if is_text { spool.finish() } else { Ok(blob) }
}

pub(crate) fn clean_bytes(bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    match clean(Blob::Memory(bytes))? {
        Blob::Memory(bytes) => Ok(bytes),
        spilled => spilled.to_vec(),
    }
}

/// Decodes as UTF-8, unless a byte-order mark names another encoding. An invalid byte becomes
/// U+FFFD.
pub(crate) fn decode_text(bytes: Vec<u8>) -> String {
    UTF_8.decode(&bytes).0.into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_repaired_and_data_is_not() {
        let cleaned = |bytes: &[u8]| clean_bytes(bytes.to_vec()).unwrap();
        assert_eq!(cleaned(b"\xef\xbb\xbfa\r\n\r\nb\rc\n"), b"a\n\nb\nc\n");
        assert_eq!(cleaned(b"\xff\xfe\x5c\xd5\r\0\n\0"), "한\n".as_bytes());
        assert_eq!(cleaned(b"\xfe\xff\0a\0\r\0\n"), b"a\n");
        for data in [&b"\0\r\n"[..], b"\xff\xfe\0\0\r\n", b"\xff\xfea"] {
            assert_eq!(cleaned(data), data);
        }
    }

    #[test]
    fn a_line_end_may_straddle_chunks() {
        let cleaned = clean_bytes(b"a\r\n".repeat(1 << 20)).unwrap();
        assert!(cleaned == b"a\n".repeat(1 << 20));
    }
}
