//! Cuts a table into rows and cells.
//!
//! The `csv` crate takes every opening quote on trust, so one stray quote makes it join rows without a word. Here a
//! quote opens a cell only where another one closes that cell properly, and is part of the text otherwise.

use std::io::{self, Read};

use crate::engine::limits::{self, megabytes};

const CHUNK_BYTES: usize = 1 << 16;

pub(super) struct Record {
    /// The line that it starts on.
    pub line: usize,
    pub cells: Vec<Vec<u8>>,
    /// Whether a cell starts with a quote that was taken as text.
    pub stray_quote: bool,
}

impl Record {
    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| cell.trim_ascii().is_empty())
    }
}

pub(super) struct Records<R> {
    /// Nothing after its end, or a failure.
    source: Option<R>,
    /// A table of one column has none.
    separator: Option<u8>,
    buffer: Vec<u8>,
    /// Where the current row starts in `buffer`. Other offsets count from here.
    start: usize,
    line: usize,
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

impl<R: Read> Records<R> {
    pub fn new(source: R, separator: Option<u8>) -> Self {
        Self { source: Some(source), separator, buffer: Vec::new(), start: 0, line: 1 }
    }

    /// The line that the next row starts on.
    pub fn line(&self) -> usize {
        self.line
    }

    fn row(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    /// Reads on, and says whether there was more.
    fn fill(&mut self) -> io::Result<bool> {
        let Some(source) = &mut self.source else { return Ok(false) };
        self.buffer.drain(..std::mem::take(&mut self.start));
        let known = self.buffer.len();
        if known > limits::TEXT_BYTES {
            let limit = megabytes(limits::TEXT_BYTES);
            return Err(io::Error::other(format!("the row is longer than the limit of {limit}; split its text up")));
        }
        self.buffer.resize(known + CHUNK_BYTES, 0);
        let length = source.read(&mut self.buffer[known..])?;
        self.buffer.truncate(known + length);
        if length == 0 {
            self.source = None;
        }
        Ok(length > 0)
    }

    /// The first place at or after `from` that `search` accepts, or the end of the table; and the byte there.
    fn find(&mut self, mut from: usize, search: impl Fn(&[u8]) -> Option<usize>) -> io::Result<(usize, Option<u8>)> {
        loop {
            if let Some(at) = search(&self.row()[from..]) {
                return Ok((from + at, Some(self.row()[from + at])));
            }
            from = self.row().len();
            if !self.fill()? {
                return Ok((from, None));
            }
        }
    }

    fn after_spaces(&mut self, from: usize) -> io::Result<(usize, Option<u8>)> {
        self.find(from, |bytes| bytes.iter().position(|&byte| byte != b' '))
    }

    /// The content and the end of a cell whose opening quote lies before `from`, if it is properly closed.
    fn quoted(&mut self, mut from: usize) -> io::Result<Option<(Vec<u8>, usize)>> {
        let mut cell = Vec::new();
        loop {
            let (quote, Some(_)) = self.find(from, |bytes| memchr::memchr(b'"', bytes))? else { return Ok(None) };
            cell.extend_from_slice(&self.row()[from..quote]);
            match self.after_spaces(quote + 1)? {
                (next, Some(b'"')) if next == quote + 1 => cell.push(b'"'),
                (_, Some(byte)) if !is_line_end(byte) && Some(byte) != self.separator => return Ok(None),
                (end, _) => return Ok(Some((cell, end))),
            }
            from = quote + 2;
        }
    }

    /// Adds the cell at `from` to `record`, and gives its end.
    fn cell(&mut self, from: usize, record: &mut Record) -> io::Result<usize> {
        if let (quote, Some(b'"')) = self.after_spaces(from)? {
            if let Some((cell, end)) = self.quoted(quote + 1)? {
                record.cells.push(cell);
                return Ok(end);
            }
            record.stray_quote = true;
        }
        let separator = self.separator.unwrap_or(b'\n');
        let (end, _) = self.find(from, |bytes| memchr::memchr3(separator, b'\n', b'\r', bytes))?;
        record.cells.push(self.row()[from..end].to_vec());
        Ok(end)
    }

    fn record(&mut self) -> io::Result<Option<Record>> {
        if self.row().is_empty() && !self.fill()? {
            return Ok(None);
        }
        let mut record = Record { line: self.line, cells: Vec::new(), stray_quote: false };
        let mut end = self.cell(0, &mut record)?;
        while self.row().get(end).is_some_and(|&byte| !is_line_end(byte)) {
            if record.cells.len() >= limits::COLUMNS {
                let problem = format!("the row has more than the limit of {} cells", limits::COLUMNS);
                return Err(io::Error::other(problem));
            }
            end = self.cell(end + 1, &mut record)?;
        }
        if self.row()[end..] == *b"\r" {
            self.fill()?;
        }
        end += if self.row()[end..].starts_with(b"\r\n") { 2 } else { self.row()[end..].len().min(1) };
        self.line += crate::engine::text::line_ends(&self.row()[..end]).count();
        self.start += end;
        Ok(Some(record))
    }
}

impl<R: Read> Iterator for Records<R> {
    type Item = io::Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        let record = self.record();
        if record.is_err() {
            (self.source, self.buffer, self.start) = (None, Vec::new(), 0);
        }
        record.transpose()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Gives a byte at a time, so that every place is once the end of the buffer.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }

    fn cells(source: impl Read) -> Vec<Vec<String>> {
        let texts = |record: Record| record.cells.into_iter().map(|cell| String::from_utf8(cell).unwrap()).collect();
        Records::new(source, Some(b',')).map(|record| texts(record.unwrap())).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

        #[test]
        fn what_a_csv_writer_wrote_is_read_back(
            rows in prop::collection::vec(prop::collection::vec("[a \",\r\né]{0,6}", 2), 0..5),
        ) {
            let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
            rows.iter().for_each(|row| writer.write_record(row).unwrap());
            prop_assert_eq!(cells(Trickle(&writer.into_inner().unwrap())), rows);
        }

        #[test]
        fn no_letter_of_a_malformed_table_is_lost(table in "[ab \",\r\n]{0,30}") {
            let letters = |text: &str| text.replace(|c: char| !c.is_alphabetic(), "");
            prop_assert_eq!(letters(&cells(table.as_bytes()).concat().concat()), letters(&table));
        }
    }
}
