//! Sentence-BERT vectors for steps and, on libtorch, a transformer's sentiment.

mod batch;
mod cache;
mod catalogue;
mod embedder;
mod error;
#[cfg(feature = "libtorch")]
mod libtorch;
mod onnx;
#[cfg(feature = "libtorch")]
mod sentiment;
mod store;
mod workers;

pub use embedder::{DIMENSIONS, Embedder, Runtime};
pub use error::{Error, Result};
#[cfg(feature = "libtorch")]
pub use sentiment::SentimentClassifier;
pub use store::{Download, Progress};
