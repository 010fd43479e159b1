//! A CSV file as a spreadsheet saved it. Whatever isn't changed is written back byte for byte.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;

use csv_core::{ReadFieldResult, ReaderBuilder};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use crate::base::text::regex;
use crate::base::units::MIB;
use crate::base::{Error, Points, Result, files};

const LARGEST: u64 = 64 * MIB;

/// Without this mark, Excel reads UTF-8 as the system's legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The headings are looked for in this many rows, since a title may stand above them.
pub(super) const TOP_ROWS: usize = 20;

pub(super) struct Spreadsheet {
    pub rows: Vec<Row>,
    /// The line breaks after the last row.
    end: Vec<u8>,
    separator: u8,
    /// What the file's byte-order mark says.
    encoding: Option<&'static Encoding>,
    has_decimal_comma: bool,
}

#[derive(Default)]
pub(super) struct Row {
    /// The line breaks before it.
    start: Vec<u8>,
    cells: Vec<Cell>,
}

#[derive(Clone, Default)]
struct Cell {
    /// The cell as the file has it, with its quotes.
    written: Vec<u8>,
    value: Vec<u8>,
}

/// A cell's number, with a decimal point or a decimal comma.
pub(super) fn number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

impl Row {
    pub(super) fn len(&self) -> usize {
        self.cells.len()
    }

    pub(super) fn bytes(&self, column: usize) -> &[u8] {
        self.cells.get(column).map_or(&[], |cell| cell.value.trim_ascii())
    }

    pub(super) fn text(&self, column: usize) -> Cow<'_, str> {
        String::from_utf8_lossy(self.bytes(column))
    }

    /// The columns in which it has something.
    pub(super) fn filled(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.len()).filter(|&column| !self.bytes(column).is_empty())
    }

    /// The columns that have this heading, in any letter case.
    pub(super) fn headed(&self, heading: &str) -> impl DoubleEndedIterator<Item = usize> {
        let heading = heading.trim().to_lowercase();
        self.filled().filter(move |&column| self.text(column).to_lowercase() == heading)
    }
}

impl Spreadsheet {
    pub(super) fn new() -> Self {
        Self { encoding: Some(encoding_rs::UTF_8), end: b"\r\n".into(), ..Self::parse(b"", b',') }
    }

    /// A file that is missing or blank gives a new sheet.
    pub(super) fn read(path: &Path) -> Result<Self> {
        if !path.is_file() {
            return Ok(Self::new());
        }
        let file = files::open(path, LARGEST)?;
        let encoding = Encoding::for_bom(&file.slice(0, 3)?).map(|(encoding, _)| encoding);
        let content = files::decode_utf16(file)?.to_vec()?;
        let content = content.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(&content);
        let start = &content[..content.len().min(1 << 16)];
        let separator = b"|\t;,".iter().max_by_key(|byte| Self::parse(start, **byte).regularity());
        let mut sheet = Self { encoding, ..Self::parse(content, *separator.unwrap_or(&b',')) };
        let cells = || sheet.rows.iter().flat_map(|row| &row.cells);
        let Some(last) = cells().next_back().filter(|_| !content.trim_ascii().is_empty()) else {
            return Ok(Self::new());
        };
        if last.written.starts_with(b"\"") && !last.written.trim_ascii().ends_with(b"\"") {
            let cause = format!("a cell in row {} has no closing quote", sheet.rows.len());
            return Err(Error::new(cause, "correct it, or save the file again").at(path));
        }
        let has = |pattern| {
            let pattern = regex(pattern);
            cells().any(|cell| pattern.is_match(&String::from_utf8_lossy(&cell.value)))
        };
        sheet.has_decimal_comma =
            !has(r"\A\d+\.\d+\z") && (sheet.separator == b';' || has(r"\A\d+,\d\d?\z"));
        Ok(sheet)
    }

    fn parse(content: &[u8], separator: u8) -> Self {
        let mut reader = ReaderBuilder::new().delimiter(separator).build();
        let (mut rows, mut row, mut breaks) = (Vec::new(), Row::default(), Vec::new());
        let (mut value, mut start, mut end, mut len) = (vec![0; content.len() + 1], 0, 0, 0);
        loop {
            let (result, read, decoded) = reader.read_field(&content[end..], &mut value[len..]);
            (end, len) = (end + read, len + decoded);
            let record_end = match result {
                ReadFieldResult::Field { record_end } => record_end,
                ReadFieldResult::End => break,
                _ => continue,
            };
            // The reader takes a cell with the byte that ends it, and with any blank lines before it.
            let (mut written, ending) = content[start..end].split_at(end - start - read.min(1));
            while let [byte @ (b'\r' | b'\n'), rest @ ..] = written {
                breaks.push(*byte);
                written = rest;
            }
            row.start.append(&mut breaks);
            row.cells.push(Cell { written: written.into(), value: value[..len].into() });
            if record_end {
                rows.push(std::mem::take(&mut row));
                breaks.extend(ending);
            }
            (start, len) = (end, 0);
        }
        breaks.extend(&content[start..]);
        Self { rows, end: breaks, separator, encoding: None, has_decimal_comma: false }
    }

    /// How many rows have the commonest number of columns, and that number.
    fn regularity(&self) -> Option<(usize, usize)> {
        let mut counts: HashMap<usize, usize> = HashMap::new();
        let widths = self.rows.iter().map(Row::len).filter(|&width| width > 1);
        widths.for_each(|width| *counts.entry(width).or_default() += 1);
        counts.into_iter().map(|(width, count)| (count, width)).max()
    }

    /// Adds an empty row at the end, and gives its number.
    pub(super) fn add_row(&mut self) -> usize {
        let breaks = || self.rows.iter().map(|row| &row.start).chain([&self.end]);
        let start = match breaks().find(|bytes| !bytes.is_empty()) {
            _ if self.rows.is_empty() => &b""[..],
            Some(bytes) if bytes.starts_with(b"\n") => b"\n",
            _ => b"\r\n",
        };
        let width = self.rows.last().map_or(0, Row::len);
        self.rows.push(Row { start: start.into(), cells: vec![Cell::default(); width] });
        self.rows.len() - 1
    }

    pub(super) fn set(&mut self, row: usize, column: usize, value: &[u8]) {
        let mut written = value.to_vec();
        if value.iter().any(|byte| *byte == self.separator || b"\"\r\n".contains(byte)) {
            let pieces = Vec::from_iter(value.split(|byte| *byte == b'"'));
            written = [&b"\""[..], &pieces.join(&b"\"\""[..]), b"\""].concat();
        }
        let cells = &mut self.rows[row].cells;
        cells.resize(cells.len().max(column + 1), Cell::default());
        cells[column] = Cell { written, value: value.into() };
    }

    /// The points as this sheet writes numbers.
    pub(super) fn spell(&self, points: Points) -> String {
        points.to_string().replace('.', if self.has_decimal_comma { "," } else { "." })
    }

    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut bytes = Vec::from(if self.encoding.is_some() { BYTE_ORDER_MARK } else { "" });
        for row in &self.rows {
            bytes.extend(&row.start);
            let cells = Vec::from_iter(row.cells.iter().map(|cell| &cell.written[..]));
            bytes.extend(cells.join(&self.separator));
        }
        bytes.extend(&self.end);
        let unit: fn(u16) -> [u8; 2] = match self.encoding {
            Some(encoding) if encoding == UTF_16LE => u16::to_le_bytes,
            Some(encoding) if encoding == UTF_16BE => u16::to_be_bytes,
            _ => return out.write_all(&bytes),
        };
        out.write_all(&Vec::from_iter(
            String::from_utf8_lossy(&bytes).encode_utf16().flat_map(unit),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "slow"]
    fn any_bytes_are_written_back_as_they_were() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let bytes =
                Vec::from_iter((0..rng.usize(..12)).map(|_| b"a ,,\"\r\n\xe9"[rng.usize(..8)]));
            let mut written = Vec::new();
            Spreadsheet::parse(&bytes, b',').write(&mut written).unwrap();
            assert_eq!(written.escape_ascii().to_string(), bytes.escape_ascii().to_string());
        }
    }
}
