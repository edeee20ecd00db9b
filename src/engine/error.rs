//! Every way that the library fails. A message names the cause and what to do about it.

use std::io;
use std::path::Path;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure, worded for the person who has to mend it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written.
    #[error("{place}: {}", advise(.cause))]
    Io { place: String, cause: io::Error },
    /// A text, table, word list, settings file or model is not what it should be.
    #[error("{place}: {problem}")]
    Input { place: String, problem: String },
    /// The corpus cannot be learned from.
    #[error("{0}")]
    Corpus(String),
    /// The options ask for something impossible.
    #[error("{0}")]
    Options(String),
    /// A pretrained model is missing or failed.
    #[error("{0}")]
    Embedding(String),
}

impl Error {
    pub fn io(path: &Path, cause: io::Error) -> Self {
        Self::Io { place: path.display().to_string(), cause }
    }

    pub fn input(place: impl ToString, problem: impl ToString) -> Self {
        Self::Input { place: place.to_string(), problem: problem.to_string() }
    }

    /// Names the text that the error arose in, where it names no place yet.
    pub fn at(self, place: &str) -> Self {
        if let Self::Options(problem) = self { Self::input(place, problem) } else { self }
    }
}

fn advise(cause: &io::Error) -> String {
    match cause.kind() {
        io::ErrorKind::NotFound => "no such file or folder; check the path".into(),
        io::ErrorKind::PermissionDenied => "permission denied; check who may use it".into(),
        io::ErrorKind::IsADirectory => "a folder, where a file is needed".into(),
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
            "no room to write it; free some space, or choose another disk".into()
        }
        _ => cause.to_string(),
    }
}
