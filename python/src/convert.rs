//! Texts, arrays and errors, between Python and the library.

use std::io;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyString;
use tots::limits::{TEXT_BYTES, megabytes};
use tots::{Document, Error, Markup, named};

pub fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Io { cause, .. } => io::Error::new(cause.kind(), message).into(),
        Error::Embedding(_) => PyRuntimeError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

pub fn document(id: String, text: &Bound<PyString>, markup: &str) -> PyResult<Document> {
    let refusal = |problem: &str| exception(Error::input(&id, problem));
    let text = text.to_str().map_err(|_| refusal("holds a lone surrogate; read it again with its true encoding"))?;
    if text.len() > TEXT_BYTES {
        return Err(refusal(&format!("larger than the limit of {}; split the text up", megabytes(TEXT_BYTES))));
    }
    // A string is read as a table's cell is.
    let markup = match named::markup(markup).map_err(exception)? {
        Markup::Plain => Markup::of_cell(text),
        named => named,
    };
    Ok(Document { markup, ..Document::new(id, text) })
}

/// Each is named by its row, counted from 0.
pub fn documents(texts: &[Bound<PyString>], markup: &str) -> PyResult<Vec<Document>> {
    texts.iter().enumerate().map(|(row, text)| document(format!("row {row}"), text, markup)).collect()
}

/// As `numpy.frombuffer` reads them by default.
pub fn float_bytes(values: impl IntoIterator<Item = f64>) -> Vec<u8> {
    values.into_iter().flat_map(f64::to_ne_bytes).collect()
}
