//! What can go wrong in finding or running a pretrained model.

use std::io;
use std::path::PathBuf;

pub type Result<T> = std::result::Result<T, Error>;

pub(super) type Cause = Box<dyn std::error::Error + Send + Sync>;

/// Each message holds its cause, so that a front end can show it on one line.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "the model {model} is not in the cache and may not be downloaded from here; \
         run a tots command that needs it in a terminal, or set {variable} to a folder that holds it"
    )]
    NotDownloaded { model: &'static str, variable: &'static str },

    #[error(
        "could not download {url} ({cause}); \
         if this machine is offline, copy the model into a folder and set {variable} to it"
    )]
    Unreachable { url: String, variable: &'static str, cause: Cause },

    #[error("HF_HUB_OFFLINE forbids downloading {url}; unset it, or set {variable} to a folder that holds the model")]
    Offline { url: String, variable: &'static str },

    #[error("{variable} is not the address of a proxy, such as http://host:3128 or socks5://host:1080")]
    BadProxy { variable: &'static str },

    #[error("the hub denied access to {url} (status {status}); {advice}")]
    Denied { url: String, status: u16, advice: &'static str },

    #[error("the hub has had too many requests (status 429) to send {url}; try again later, or set HF_TOKEN")]
    Busy { url: String },

    #[error("the hub answered {status} for {url}; try again later, and check HF_ENDPOINT if it is set")]
    Failed { url: String, status: String },

    #[error("{url} arrived with the wrong checksum and was discarded; try again")]
    CorruptDownload { url: String },

    #[error("{path} is missing or has the wrong checksum; the folder in {variable} needs a copy of {url}")]
    WrongFile { path: PathBuf, variable: &'static str, url: String },

    #[error("this account has no cache folder; set {variable} to a folder that holds the model")]
    NoCache { variable: &'static str },

    #[error("{path}: {cause}")]
    Disk { path: PathBuf, cause: io::Error },

    #[error("{variable} is {name:?}; use rten, or libtorch in a build with the Cargo feature of that name")]
    UnknownRuntime { variable: &'static str, name: String },

    #[error("the pretrained model failed: {0}")]
    Inference(Cause),
}

impl Error {
    pub(super) fn inference(cause: impl Into<Cause>) -> Self {
        Self::Inference(cause.into())
    }
}

impl From<Error> for crate::Error {
    fn from(error: Error) -> Self {
        Self::Embedding(error.to_string())
    }
}
