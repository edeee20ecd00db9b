//! From the paths on a command line to a stream of texts.

use std::fs::File;
use std::io::{self, Read};
use std::iter::once;
use std::path::{Path, PathBuf};

use super::{Document, FileKind, InputFormat, ReadOptions, Remarks, folder, json_lines, table, workbook};
use crate::engine::limits;
use crate::files::decode::{decode, read_bytes, read_limited};
use crate::{Error, Result};

type Entries = Box<dyn Iterator<Item = Result<Entry>> + Send>;

/// One text of an input. A file is not read until [`Entry::load`], which any thread may call.
#[derive(Debug, Clone)]
pub enum Entry {
    File {
        path: PathBuf,
        /// The folders between the input folder and the file: its class, then its group, in a corpus.
        folders: Vec<String>,
        /// Whether it was named itself, and not found in a folder.
        named: bool,
    },
    Read(Document),
}

impl Entry {
    /// The file that holds this text and nothing else.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File { path, .. } => Some(path),
            Self::Read(_) => None,
        }
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        match self {
            Self::File { .. } => 0,
            Self::Read(document) => document.text.len(),
        }
    }

    /// Reads the text. A file in a subfolder gets that subfolder's name as its label.
    pub fn load(self, options: &ReadOptions) -> Result<Document> {
        match self {
            Self::Read(document) => Ok(document),
            Self::File { path, folders, named } => {
                let document = Document::read(&path, options.encoding)?;
                let markup = options.format.filter(|_| named).and_then(InputFormat::markup).unwrap_or(document.markup);
                let group = folders.get(..2).map(|folders| folders.join("/"));
                Ok(Document { markup, label: folders.into_iter().next(), group, ..document })
            }
        }
    }
}

/// The texts of all `inputs`, lazily and in order. `-` is standard input. An error spoils only its own item.
pub fn entries(inputs: &[PathBuf], options: &ReadOptions) -> impl Iterator<Item = Result<Entry>> + Send + use<> {
    entries_with_remarks(inputs, options, &Remarks::default())
}

/// The same, while `remarks` collects what was passed over or had to be guessed.
pub fn entries_with_remarks(
    inputs: &[PathBuf],
    options: &ReadOptions,
    remarks: &Remarks,
) -> impl Iterator<Item = Result<Entry>> + Send + use<> {
    let (inputs, options, remarks) = (inputs.to_vec(), options.clone(), remarks.clone());
    let failed = |error| -> Entries { Box::new(once(Err(error))) };
    inputs.into_iter().flat_map(move |input| open(&input, &options, &remarks).unwrap_or_else(failed))
}

fn open(input: &Path, options: &ReadOptions, remarks: &Remarks) -> Result<Entries> {
    if input == Path::new("-") {
        return read_stream(
            Box::new(io::stdin()),
            "stdin",
            options.format.unwrap_or(InputFormat::Text),
            options,
            remarks,
        );
    }
    if let Some((file, sheet)) = workbook::split_sheet(input) {
        let bytes = read_bytes(file, limits::TEXT_BYTES)?;
        return read_workbook(&bytes, &file.display().to_string(), Some(sheet), options, remarks);
    }
    if input.metadata().map_err(|cause| Error::io(input, cause))?.is_dir() {
        return Ok(Box::new(folder::texts(input, options.encoding, remarks.clone())));
    }
    let Some(format) = options.table_format(input) else {
        return Ok(Box::new(once(Ok(Entry::File { path: input.into(), folders: Vec::new(), named: true }))));
    };
    let file = File::open(input).map_err(|cause| Error::io(input, cause))?;
    read_stream(Box::new(file), &input.display().to_string(), format, options, remarks)
}

/// The path on disk of an input, which may also name a sheet, as in `essays.xlsx#Spring`.
pub fn file_of(input: &Path) -> &Path {
    workbook::split_sheet(input).map_or(input, |(file, _)| file)
}

impl ReadOptions {
    /// Nothing unless a file that is named is read as a table.
    pub(crate) fn table_format(&self, file: &Path) -> Option<InputFormat> {
        match (self.format, FileKind::of(file_of(file))) {
            (Some(format), _) | (None, FileKind::Table(format)) => {
                Some(format).filter(|format| format.markup().is_none())
            }
            _ => None,
        }
    }
}

fn read_stream(
    source: Box<dyn Read + Send>,
    place: &str,
    format: InputFormat,
    options: &ReadOptions,
    remarks: &Remarks,
) -> Result<Entries> {
    if let Some(markup) = format.markup() {
        let text = decode(read_limited(source, limits::TEXT_BYTES, place)?, options.encoding, place)?;
        return Ok(Box::new(once(Ok(Entry::Read(Document { markup, ..Document::new(place, text) })))));
    }
    if let InputFormat::Xlsx | InputFormat::Ods = format {
        return read_workbook(&read_limited(source, limits::TEXT_BYTES, place)?, place, None, options, remarks);
    }
    // UTF-8 passes through unchecked, so that each row can say where it is not valid.
    let utf8 = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .encoding(Some(options.encoding).filter(|&encoding| encoding != encoding_rs::UTF_8))
        .bom_override(true)
        .utf8_passthru(options.encoding == encoding_rs::UTF_8)
        .strip_bom(true)
        .build(source);
    let entry = |row: Result<Document>| row.map(Entry::Read);
    Ok(match format {
        InputFormat::Jsonl => Box::new(json_lines::rows(utf8, place.into(), options.clone())?.map(entry)),
        _ => Box::new(table::rows(utf8, place.into(), format, options.clone(), remarks.clone())?.map(entry)),
    })
}

fn read_workbook(
    bytes: &[u8],
    place: &str,
    sheet: Option<&str>,
    options: &ReadOptions,
    remarks: &Remarks,
) -> Result<Entries> {
    Ok(Box::new(workbook::rows(bytes, place, sheet, options, remarks)?.map(|row| row.map(Entry::Read))))
}
