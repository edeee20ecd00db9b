//! Sentence-BERT vectors for steps and, on libtorch, a transformer's sentiment.

mod batch;
mod cache;
mod catalogue;
mod embedder;
mod error;
mod hub;
#[cfg(feature = "libtorch")]
mod libtorch;
mod onnx;
mod provider;
#[cfg(feature = "libtorch")]
mod sentiment;
mod store;
mod wordpiece;
mod workers;

pub use embedder::{Embedder, Runtime};
pub use error::{Error, Result};
pub use provider::open;
pub(super) use provider::open_on_demand;
#[cfg(feature = "libtorch")]
pub use sentiment::SentimentClassifier;
pub use store::{Download, Progress};
